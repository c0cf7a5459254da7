"""The notebooks of a published site. Each works alone, on Colab or anywhere else, and installs the course."""

import posixpath
import re
from pathlib import Path
from urllib.parse import quote, unquote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..notebook import files, online_marks
from ..notebook.make_sheet import without_secrets
from . import cells
from .addresses import NOTEBOOKS, Addresses
from .online_wheel import WHEEL, wheel
from .web_templates import render

LOCAL_LINK = re.compile(r"\]\(([^\s):#\"]+)(#[^\s)\"]*)?\)")
CODE_IN_TEXT = re.compile(r"(```.*?```|`[^`\n]*`)", re.DOTALL)


def write_online_edition(built: Path, addresses: Addresses, solutions: bool, has_practice: bool) -> None:
    """Add the wheel, the notebooks and the files that go with them to the site in `built`."""
    files.write_file(built / WHEEL, wheel(solutions))
    paths = files.course_notebooks() + files.course_notebooks("exercises")
    companions = [file.as_posix() for file in files.companions()]
    if solutions:
        paths += files.course_notebooks("solutions")
    else:
        companions = [name for name in companions if not name.startswith("solutions/")]
    notebooks = [path.relative_to(files.course_folder()).as_posix() for path in paths]
    if not has_practice and files.PRACTICE in notebooks:
        notebooks.remove(files.PRACTICE)

    destinations = link_destinations(notebooks, companions, addresses)
    for name in notebooks:
        notebook = files.read_notebook(files.course_folder() / name)
        online = online_notebook(notebook, name, addresses, destinations, companions)
        files.write_notebook(online, built / NOTEBOOKS / name)
    for name in companions:
        files.write_file(built / NOTEBOOKS / name, (files.course_folder() / name).read_bytes())
    if addresses.repository:  # GitHub shows this file on the branch, to which the project's README leads.
        page = render(
            "branch_readme.md",
            course=files.course_title(),
            addresses=addresses,
            first_lesson=files.lessons()[0].name,
            wheel=WHEEL,
        )
        files.write_file(built / "README.md", page.encode())


def link_destinations(notebooks: list[str], companions: list[str], addresses: Addresses) -> dict[str, str]:
    """For each published file of the course, the address to which a link to it should lead."""
    destinations = {name: addresses.download(name) for name in companions}
    destinations["glossary.md"] = addresses.on_site("glossary.html")
    for name in notebooks:
        destinations[name] = addresses.notebook_pattern().format(quote(name.removesuffix(".ipynb")))
    return destinations


def online_notebook(
    notebook: NotebookNode,
    name: str,
    addresses: Addresses,
    destinations: dict[str, str],
    companions: list[str],
) -> NotebookNode:
    """Stored outputs are left out. Colab might not fold them, and they answer the Predict questions."""
    notebook = files.without_outputs(notebook)
    folder = posixpath.dirname(name)
    is_sheet = folder == "exercises"
    for position, cell in enumerate(notebook.cells):
        cell.source = without_secrets(cell.source)
        if only_checks_the_install(cell):  # Its advice is for a notebook that cannot install the course.
            notebook.cells[position] = added_code(render("online_guard.py.jinja"))
        elif cell.cell_type == "markdown":
            cell.source = with_online_links(cell.source, folder, destinations)
        elif cells.is_hidden(cell) and not is_sheet:  # The grader compares a sheet's code with the course's.
            fold_in_colab(cell)

    install = render(
        "install_cell.py.jinja",
        wheel=WHEEL,
        wheel_address=addresses.on_site(WHEEL),
        lesson_address=addresses.notebook_pattern(),
        needed=needed_files(notebook, folder, companions, addresses),
    )
    advice = render("online_advice.md", is_sheet=is_sheet, is_practice=name == files.PRACTICE)
    notebook.cells.insert(0, added_code(install))
    notebook.cells.insert(1, added(new_markdown_cell(advice.strip())))
    if is_sheet:
        notebook.cells.append(added(new_markdown_cell(render("online_hand_in.md").strip())))

    notebook.nbformat_minor = 5  # The first format in which cells have ids.
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number}")
        cell.metadata.id = cell.id  # Colab keeps a cell's id here.
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return notebook


def added(cell: NotebookNode) -> NotebookNode:
    cell.id = online_marks.added_cell_id(cell.source)
    cell.metadata.slideshow = {"slide_type": "skip"}
    return cell


def added_code(source: str) -> NotebookNode:
    """A code cell that is folded, in Colab and in JupyterLab."""
    return added(
        new_code_cell(source.strip(), metadata={"cellView": "form", "jupyter": {"source_hidden": True}})
    )


def only_checks_the_install(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and "only checks that the course is installed" in cell.source


def fold_in_colab(cell: NotebookNode) -> None:
    """Colab folds a cell that it shows as a form. A first line with @title gives the form its label."""
    if cell.source.startswith("%%"):  # A cell magic must stay on the first line.
        return
    if cell.source.startswith("# "):
        cell.source = cell.source.replace("# ", "# @title ", 1)
    else:
        cell.source = f"# @title Run this cell.\n{cell.source}"
    cell.metadata.cellView = "form"


def with_online_links(text: str, folder: str, destinations: dict[str, str]) -> str:
    """A notebook on Colab has no neighbors, so each link to a file of the course gets a full address."""

    def replace(link: re.Match[str]) -> str:
        target, anchor = link.groups("")
        name = posixpath.normpath(posixpath.join(folder, unquote(target)))
        if name not in destinations:
            return link[0]
        return online_marks.online_link(destinations[name] + anchor, target + anchor)

    pieces = CODE_IN_TEXT.split(text)  # Every second piece is code.
    pieces[::2] = [LOCAL_LINK.sub(replace, piece) for piece in pieces[::2]]
    return "".join(pieces)


def needed_files(
    notebook: NotebookNode, folder: str, companions: list[str], addresses: Addresses
) -> dict[str, str]:
    """The addresses of the tables and pictures that the code names, by the paths at which it reads them.

    Code that names a folder, in quotes, gets all the files in it.
    """
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    quoted = {posixpath.normpath(text) for text in re.findall(r"""(?<=["'])[^"'\n]+(?=["'])""", code)}
    needed = {}
    for name in companions:
        path = posixpath.relpath(name, folder or ".")
        if any(path == text or path.startswith(f"{text}/") for text in quoted):
            needed[path] = addresses.download(name)
    return needed
