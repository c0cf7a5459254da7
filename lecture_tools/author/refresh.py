"""`lecture refresh`: execute notebooks in place and regenerate sheets, or check that nothing is stale."""

import base64
import copy
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from nbformat import NotebookNode
from PIL import Image

from ..notebook.execute import execute, name_cell
from ..notebook.files import course_folder, course_notebooks, lessons, read_notebook, write_notebook
from ..notebook.make_sheet import make_sheet, sheet_name
from ..notebook.needed_weights import lacks_weights, say_so
from .dead_links import dead_links

# Root mean square, in levels of 255. Rounding on another CPU stays below it; a moved line does not.
PIXEL_TOLERANCE = 0.5


def refresh(notebooks: list[Path], check: bool) -> None:
    problems: list[str] = []
    for path in notebooks or every_source():
        try:
            stored = read_notebook(path)
            if path.parent.name == "exercises":
                raise ValueError(f"{path.name} is generated; edit and refresh its solution notebook instead")
            if path.parent.name == "solutions":
                problems += refresh_sheet(stored, path, check)
            if lacks_weights(stored):
                say_so(path, "keeps its stored outputs")
                continue
            fresh = copy.deepcopy(stored)
            execute(fresh, path, "fashion")
            refuse_stderr(fresh, path)
        except (ValueError, OSError) as error:
            problems.append(str(error))
            continue
        if check:
            problems += [f"{what}; run `lecture refresh`" for what in stale(stored, fresh, path)]
        else:
            write_notebook(fresh, path)
    if not notebooks:
        problems += [f"{sheet.name} has no solution notebook; delete the sheet" for sheet in orphans()]
    links = []
    for path in files_with_links(notebooks):
        links += dead_links(path)
    if check:
        problems += links
    elif links:
        print("These links lead nowhere. Remove them, or bring their files back:", *links, sep="\n")
    if problems:
        raise ValueError("\n".join(problems))


def files_with_links(notebooks: list[Path]) -> list[Path]:
    """Where to look for dead links. For a notebook of the course that is the whole course, which is quick."""
    course = course_folder()
    if notebooks and not any(path.is_relative_to(course) for path in notebooks):
        return notebooks
    pages = [*course.parent.glob("README.md"), *course.parent.glob("docs/*.md"), *course.glob("*.md")]
    return course_notebooks() + course_notebooks("solutions") + sorted(pages)


def every_source() -> list[Path]:
    """The notebooks that are written by hand: the lessons, the practice notebook and the solutions."""
    return sorted({*lessons(), *course_notebooks()}) + course_notebooks("solutions")


def refresh_sheet(solution: NotebookNode, path: Path, check: bool) -> list[str]:
    sheet, target = make_sheet(solution, path), path.parent.parent / "exercises" / sheet_name(path)
    if not check:
        write_notebook(sheet, target)
    elif not target.exists():
        return [f"{target.name} is missing; run `lecture refresh`"]
    elif read_notebook(target) != sheet:
        return [f"{target.name} is stale; run `lecture refresh`"]
    return []


def orphans() -> list[Path]:
    generated = {sheet_name(path) for path in course_notebooks("solutions")}
    return [sheet for sheet in course_notebooks("exercises") if sheet.name not in generated]


def refuse_stderr(notebook: NotebookNode, path: Path) -> None:
    for number, cell in enumerate(notebook.cells, 1):
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise ValueError(
                    f"{name_cell(path, number, cell)} wrote to stderr, which is never stored; "
                    f"remove the cause: {output.text.strip()[:500]}"
                )


def stale(stored: NotebookNode, fresh: NotebookNode, path: Path) -> Iterator[str]:
    if stored.metadata != fresh.metadata:
        yield f"{path.name}: the notebook's metadata is stale"
    for number, (old, new) in enumerate(zip(stored.cells, fresh.cells, strict=True), 1):
        if old.cell_type != "code":
            continue
        where = name_cell(path, number, old)
        timed = "nbval-ignore-output" in old.metadata.get("tags", [])
        if not timed and texts(old) != texts(new):
            yield f"{where}: the stored output is stale"
        elif (old.execution_count, old.metadata) != (new.execution_count, new.metadata):
            yield f"{where}: the execution count or metadata is stale"
        elif not timed and figures_differ(old, new, where):
            yield f"{where}: the stored figure is stale"


def texts(cell: NotebookNode) -> list[object]:
    """A cell's outputs, with a placeholder for the pixels of each figure."""
    return [
        {kind: kind == "image/png" or value for kind, value in output.data.items()}
        if "data" in output
        else (output.get("name"), output.get("text"), output.get("evalue"))
        for output in cell.outputs
    ]


def figures(cell: NotebookNode) -> list[Image.Image]:
    encoded = [output.get("data", {}).get("image/png") for output in cell.outputs]
    return [Image.open(io.BytesIO(base64.b64decode(png))) for png in encoded if png]


def figures_differ(old: NotebookNode, new: NotebookNode, where: str) -> bool:
    for stored, fresh in zip(figures(old), figures(new), strict=True):
        then, now = drawn_by(stored), drawn_by(fresh)
        if then != now:  # each Matplotlib release moves text and ticks a little
            print(f"  {where}: pixels not compared (stored by {then}, drawn by {now})")
        elif pixels_differ(stored, fresh):
            return True
    return False


def drawn_by(figure: Image.Image) -> str:
    return str(figure.info.get("Software")).partition(",")[0]


def pixels_differ(stored: Image.Image, fresh: Image.Image) -> bool:
    if stored.size != fresh.size:
        return True
    before, after = (np.asarray(image.convert("RGB"), dtype=float) for image in (stored, fresh))
    return bool(np.sqrt(np.mean((before - after) ** 2)) > PIXEL_TOLERANCE)
