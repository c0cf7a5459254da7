"""A contest's solution notebook, from templates/sheet.jinja."""

import json
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecture_tools.notebook.execute import tidy

SECONDS = 60  # of the processor's time, to train and to predict
WRITTEN_POINTS = 4
CELL_HEADER = re.compile(r"(?m)^=== (\w+) ([\w-]+)\n")  # the kind of cell, and its id

TEMPLATES = Environment(loader=PackageLoader(__package__), trim_blocks=True, undefined=StrictUndefined)
TEMPLATES.filters["python"] = lambda value: json.dumps(value, ensure_ascii=False)  # for texts and their lists


def render(template: str, values: dict[str, Any]) -> str:
    return TEMPLATES.get_template(template).render(values)


def solution_notebook(values: dict[str, Any]) -> NotebookNode:
    points = max(level.points for level in values["levels"])
    values = values | {"seconds": SECONDS, "points": points, "written_points": WRITTEN_POINTS}
    _, *parts = CELL_HEADER.split(render("sheet.jinja", values))
    cells = []
    for kind, name, source in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        new_cell = new_code_cell if kind in ("code", "answer", "test") else new_markdown_cell
        cell = new_cell(source.strip(), id=name)
        if kind in ("answer", "test", "written"):
            roles = {"grade": kind != "answer", "solution": kind != "test", "locked": kind == "test"}
            cell.metadata.nbgrader = from_dict({"schema_version": 3, "grade_id": name, "task": False} | roles)
        if kind == "test":
            cell.metadata.nbgrader.points, cell.metadata.seconds = points, SECONDS
        elif kind == "written":
            cell.metadata.nbgrader.points = WRITTEN_POINTS
        elif kind == "private":
            cell.metadata.tags = ["solution-only"]
        cells.append(cell)
    notebook = new_notebook(cells=cells)
    tidy(notebook)
    return notebook
