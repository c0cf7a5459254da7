"""The cells of a submitted notebook, as grading sees them. Stored outputs are never looked at."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from ..notebook.online_marks import added_cell_id, with_course_links
from ..notebook.saved_notebook import is_text, parse_saved

MOST_CELLS = 1000
MOST_CHARACTERS = 1_000_000
HANDED_OUT = "handed_out"  # in a cell's metadata: the digest of the text that `lecture assign` gave it
# The checks that a teacher's sheet carries. They are no student's work, whichever edition they are from.
PACKED_CHECKS = re.compile(
    r"(# Run this cell: it holds the checks.*\n)?(from lecture_lib.checks import carry\s+)?"
    r'carry\("""[^"]*"""\)'
)


@dataclass(eq=False)
class Cell:
    is_code: bool
    source: str
    grade_id: str = ""
    id: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)
    is_as_handed_out: bool = False  # known only for the sheets of `lecture assign`


def squeezed(source: str) -> str:
    """The text without the line endings and spaces that editors change."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def read_cells(content: bytes) -> list[Cell]:
    """The cells without what publishing has added to them, which is no student's work."""
    cells = [read_cell(cell) for cell in parse_saved(content)["cells"]]
    cells = [cell for cell in cells if cell.id != added_cell_id(cell.source)]
    if len(cells) > MOST_CELLS or sum(len(cell.source) for cell in cells if cell.is_code) > MOST_CHARACTERS:
        raise ValueError(f"it has more than {MOST_CELLS} cells or {MOST_CHARACTERS} characters of code")
    return cells


def read_cell(cell: dict[str, Any]) -> Cell:
    metadata = table(cell.get("metadata"))
    source = text(cell["source"]).replace("\r\n", "\n")
    attachments = {}
    for name, bundle in table(cell.get("attachments")).items():
        attachments[text(name)] = pictures(table(bundle))
    return Cell(
        is_code=cell.get("cell_type") == "code",
        source=with_course_links(PACKED_CHECKS.sub("", source)),
        grade_id=str(table(metadata.get("nbgrader")).get("grade_id", "")),
        id=str(cell.get("id") or metadata.get("id", "")),  # Colab moves it into the metadata
        attachments=attachments,
        is_as_handed_out=metadata.get(HANDED_OUT) == digest(squeezed(source)),
    )


def pictures(bundle: dict[str, Any]) -> dict[str, str]:
    return {kind: text(data) for kind, data in bundle.items() if kind.startswith("image/") and is_text(data)}


def table(value: object) -> dict[str, Any]:
    """A JSON object as it is, and an empty one in place of anything else."""
    return value if isinstance(value, dict) else {}


def text(lines: str | list[str]) -> str:
    """A notebook's text, which is stored whole or line by line, as a string that can be encoded."""
    return "".join(lines).encode(errors="replace").decode()
