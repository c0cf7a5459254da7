"""Reading a notebook that a learner has saved or handed in, with whichever editor.

It is not held to nbformat's schema: editors add keys of their own, and JupyterLab opens such files.
The result is plain JSON, since importing nbformat takes longer than reading the whole course.
"""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]
NO_NOTEBOOK = "it is not a Jupyter notebook"


def parse_saved(content: bytes) -> Json:
    """The notebook, with each cell's source as one string. A ValueError says why it has no readable cells.

    Nothing else is required of it, so that an answer can be graded whatever has happened to the rest.
    """
    if not content.strip():
        raise ValueError("the file is empty")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is damaged or cut short (not valid JSON)") from error
    if not isinstance(notebook, dict) or not is_list_of(dict, notebook.get("cells")):
        raise ValueError(NO_NOTEBOOK)
    for cell in notebook["cells"]:
        source = cell.get("source") or ""
        if not is_text(source):
            raise ValueError(NO_NOTEBOOK)
        cell["source"] = "".join(source)
    return notebook


def read_saved(path: Path) -> Json:
    """The notebook at `path`, which must also have all that JupyterLab needs to open it."""
    notebook = parse_saved(path.read_bytes())
    if not isinstance(notebook.get("metadata"), dict) or not all(map(is_whole_cell, notebook["cells"])):
        raise ValueError("it is damaged (a part that every notebook needs is missing)")
    return notebook


def is_whole_cell(cell: Json) -> bool:
    outputs, attachments = cell.get("outputs", []), cell.get("attachments", {})
    return (
        isinstance(cell.get("cell_type"), str)
        and isinstance(cell.get("id", ""), str)
        and isinstance(cell.get("metadata"), dict)
        and isinstance(attachments, dict)
        and is_list_of(dict, list(attachments.values()))
        and is_list_of(dict, outputs)
        and all(map(is_whole_output, outputs))
    )


def is_whole_output(output: Json) -> bool:
    return isinstance(output.get("data", {}), dict) and is_text(output.get("text", ""))


def is_text(value: object) -> bool:
    """A notebook stores a text whole, or line by line."""
    return isinstance(value, str) or is_list_of(str, value)


def is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)
