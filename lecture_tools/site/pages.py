"""The sources from which Sphinx builds the site."""

import copy
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lecture_engine import resources

from ..notebook import files
from ..notebook.make_sheet import without_secrets
from . import cells, plain_notebook, practice_page
from .addresses import Addresses
from .web_templates import WEB, render

DOCS = ["glossary.md", "classifiers.md"]
LINK = re.compile(r"\[([^\]]+)\]\(([^):#]+)(#[^)]*)?\)")
TERM = re.compile(r"(?m)(?<=^\| )\*\*(.+?)\*\*")  # in the first column of the glossary
FORMULA = re.compile(r"(?m)^\$\$([^$]+)\$\$$")


def write_sources(
    source: Path, lessons: dict[Path, NotebookNode], solutions: bool, addresses: Addresses | None
) -> None:
    """Write all that Sphinx reads into the folder `source`."""

    def write(name: str, text: str) -> None:
        files.write_file(source / name, text.encode())

    folders = ["exercises", "solutions"] if solutions else ["exercises"]
    folders = [folder for folder in folders if files.course_notebooks(folder)]
    for folder in folders:
        write(f"{folder}/index.md", render("contents.md", folder=folder))
        for path in files.course_notebooks(folder):
            sheet = plain_notebook.completed(files.read_notebook(path), path.stem)
            if addresses:
                # Under the title, since a sheet's opening fills the screen of a phone.
                title, _, opening = sheet.cells[0].source.partition("\n")
                row = row_of_links(addresses.links_to_run(f"{folder}/{path.name}"))
                sheet.cells[0].source = f"{title}\n\n{row}\n\n{opening}"
            files.write_notebook(page(sheet, solutions), source / folder / path.name)

    kinds = practice_page.kinds_of(lessons)
    lessons_with_problems = {kind.lesson for kind in kinds}
    if kinds:
        links = []
        if addresses and (files.course_folder() / files.PRACTICE).exists():
            links = addresses.links_to_run(files.PRACTICE)
        write("practice.md", practice_page.markdown(lessons, kinds, links))

    rows = []
    for path, lesson in lessons.items():
        has_problems = path.name.partition("_")[0] in lessons_with_problems
        links = companion_links(path.stem, folders, has_problems)
        if addresses:
            links = addresses.links_to_run(path.name) + links
        rows.append(front_page_row(lesson, path.stem, links))
        files.write_notebook(page(with_links(lesson, path.stem, links), solutions), source / path.name)

    front = render(
        "index.md",
        course=files.course_title(),
        lessons=rows,
        folders=folders,
        practice=bool(kinds),
        addresses=addresses,
    )
    write("index.md", front)
    write("library.rst", (WEB / "library.rst").read_text(encoding="utf-8"))
    texts = {
        "glossary.md": files.course_folder() / "glossary.md",
        "classifiers.md": files.course_folder().with_name("docs") / "classifiers.md",
        "credits.md": resources.bundled("data") / "LICENSES.md",
    }
    for name, path in texts.items():
        text = relink(path.read_text(encoding="utf-8"), solutions)
        write(name, TERM.sub(anchor_term, text) if name == "glossary.md" else text)
    for file in files.companions():  # Sphinx publishes only those that a page shows or links to.
        if file.suffix not in (".md", ".rst"):  # It would make pages of these.
            files.write_file(source / file, (files.course_folder() / file).read_bytes())


def companion_links(name: str, folders: list[str], has_problems: bool) -> list[str]:
    """Links to a lesson's slides, and to its sheet, solutions and problems if it has them."""
    addresses = {"slides": quote(f"slides/{name}.html")}
    for folder in folders:
        if (files.course_folder() / folder / f"{name}_{folder}.ipynb").exists():
            addresses[folder] = quote(f"{folder}/{name}_{folder}.html")
    if has_problems:
        addresses["problems"] = practice_page.address(name)
    return [f'<a href="{address}">{label}</a>' for label, address in addresses.items()]


def front_page_row(lesson: NotebookNode, name: str, links: list[str]) -> dict[str, Any]:
    """A vertical bar is escaped, since it would end the table's cell."""
    return {
        "name": name,
        "title": cells.title(lesson).replace("|", r"\|"),
        "question": cells.question(lesson).replace("|", r"\|"),
        "links": links,
    }


def with_links(lesson: NotebookNode, name: str, links: list[str]) -> NotebookNode:
    """A copy of the lesson with `links` under its opening, and with links to its own problems."""
    lesson = copy.deepcopy(lesson)
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            cell.source = practice_page.link_to_own_problems(cell.source, name)
    lesson.cells.insert(1, new_markdown_cell(row_of_links(links)))
    return lesson


def row_of_links(links: list[str]) -> str:
    return f'<p class="companions">{" ".join(links)}</p>'


def anchor_term(term: re.Match[str]) -> str:
    anchor = re.sub(r"\W+", "-", term[1].lower())
    return f'<strong class="term" id="term-{anchor}">{term[1]}</strong>'


def page(notebook: NotebookNode, solutions: bool) -> NotebookNode:
    """Change the notebook into what its page shows, and return it."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in notebook.cells:
        cell.source = re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", without_secrets(cell.source))
        if cell.cell_type == "markdown":
            cell.source = FORMULA.sub(stackable, relink(cell.source, solutions))
        elif cell in code[:1] and cells.is_hidden(cell) and not cell.outputs:
            cell.metadata.tags = ["remove-cell"]  # It checks the kernel.
        else:
            fold(cell)
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data = {"text/html": cells.figure(cell, output)}
    return notebook


def stackable(formula: re.Match[str]) -> str:
    """Cut a row of formulas at its wide spaces, since MathJax 3 breaks no lines."""
    pieces = [piece.strip() for piece in re.split(r"(?:\\qquad\s*)+", formula[1])]
    if len(pieces) == 1 or not all(map(is_whole_formula, pieces)):
        return formula[0]
    return "\n\n".join(['\n<div class="formulas">', *(f"$${piece}$$" for piece in pieces), "</div>\n"])


def is_whole_formula(tex: str) -> bool:
    """Whether it is not empty, and closes every bracket and environment that it opens."""
    pairs = [("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end")]
    return bool(tex) and all(tex.count(opens) == tex.count(closes) for opens, closes in pairs)


def fold(cell: NotebookNode) -> None:
    """Have myst-nb fold an answer, or hidden code under its first comment, as JupyterLab does."""
    if cells.is_answer(cell):
        tags = ["hide-output", "remove-input"] if cells.is_hidden(cell) else ["hide-output"]
        cell.metadata.mystnb = {"code_prompt_show": "Show the result", "code_prompt_hide": "Hide the result"}
    elif cells.is_hidden(cell):
        tags = ["hide-input"]
        comment = re.match(r"# (.*)", cell.source)
        subject = f": {comment[1]}" if comment else ""  # myst-nb escapes it.
        cell.metadata.mystnb = {
            "code_prompt_show": f"Show the code{subject}",
            "code_prompt_hide": f"Hide the code{subject}",
        }
    else:
        return
    cell.metadata.tags = [*cell.metadata.get("tags", []), *tags]


def relink(text: str, solutions: bool) -> str:
    """Point links at the site's pages. A link to a file that the site leaves out keeps only its words."""

    def replace(link: re.Match[str]) -> str:
        words, target, anchor = link.groups("")
        target = target.removeprefix("../notebooks/").replace("../docs/", "", 1)
        if Path(target).name == files.PRACTICE:  # On the site, it is a page and no notebook.
            target = target.removesuffix(".ipynb") + ".md"
            return f"[{words}]({target})"
        manual = target.endswith((".md", ".py")) and Path(target).name not in DOCS
        left_out = manual or ("solutions/" in target and not solutions)
        return words if left_out else f"[{words}]({target}{anchor})"

    return LINK.sub(replace, text)
