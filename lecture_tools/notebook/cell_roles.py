"""What nbgrader's metadata says about a cell, and what an unanswered question holds."""

from .saved_notebook import Json

TEXT_STUB = ["YOUR ANSWER HERE"]


def role(cell: Json, name: str) -> bool:
    """Whether nbgrader knows the cell as a "solution", a "grade", a "task" or as "locked"."""
    return bool(cell["metadata"].get("nbgrader", {}).get(name))
