"""What running a sheet leaves in its cells.

These are their outputs, and in their metadata the `feedback` for the student, whether a test
`passes_visible`, the `cause` of a lost mark, and any `doubt` that a teacher has to settle. A contest's
test also leaves its details there, as `contest`.
"""

import contextlib
import json
from typing import Any

from nbformat import NotebookNode, ValidationError, from_dict, validate
from nbformat.v4 import new_output
from nbgrader.utils import determine_grade

from lecture_engine.checks.short_cause import UNKNOWN

NOTED = ("feedback", "passes_visible", "cause", "doubt", "contest")
MOST_OUTPUTS = 60
CHARACTERS_PER_OUTPUT = 1_000_000
CHARACTERS_PER_ERROR = 1000


def set_outputs(cell: NotebookNode, outputs: list[Any]) -> None:
    """A submission can make its process send anything, so an output that is malformed or huge is dropped."""
    cell.outputs = []
    for output in outputs[:MOST_OUTPUTS]:
        text = json.dumps(output, ensure_ascii=False).encode(errors="replace")
        if len(text) > CHARACTERS_PER_OUTPUT:
            continue
        with contextlib.suppress(ValidationError, AttributeError, KeyError, TypeError):
            output = from_dict(json.loads(text))
            validate(output, output["output_type"], version=4)
            if output.output_type == "stream":
                output.update(name="stdout", text="".join(output.text))  # nbgrader fails a test for a warning
            if output.output_type in ("stream", "error", "display_data", "execute_result"):
                cell.outputs.append(output)


def error_in(cell: NotebookNode) -> str:
    """The cell's first error, as in "NameError: name 'x' is not defined", or an empty string."""
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            return f"{output.ename}: {output.evalue[:CHARACTERS_PER_ERROR]}".removesuffix(": ")
    return ""


def settle_mark(test: NotebookNode) -> None:
    """nbgrader takes a test's last value as its mark, and gives full marks for a negative one."""
    values = [output for output in test.outputs if output.output_type == "execute_result"]
    if error_in(test):
        test.outputs = [output for output in test.outputs if output not in values]
    elif values and not is_mark(values[0].data.get("text/plain"), test.metadata.nbgrader.points):
        fail(test, "ends with a number that is taken as its mark, but is not from 0 to its points", UNKNOWN)


def note_contest(test: NotebookNode) -> None:
    """Move the details of a contest from the test's value to its metadata."""
    for output in test.outputs:
        if output.output_type == "execute_result" and (details := output.metadata.pop("contest", None)):
            test.metadata.contest = details
            if has_lost_marks(test):
                level = (
                    f"reaches only the level “{details['level']}”"
                    if details.get("level")
                    else "reaches no level"
                )
                test.metadata.cause = details.get("reason", level)


def is_mark(text: Any, points: float) -> bool:
    try:
        return 0 <= float(text) <= points
    except (ValueError, TypeError):
        return False


def has_lost_marks(test: NotebookNode) -> bool:
    score, most = determine_grade(test)
    return bool(score < most)


def fail(cell: NotebookNode, reason: str, cause: str) -> None:
    message = f"This cell {reason}."
    cell.metadata.update(feedback=message, cause=cause)
    cell.outputs = [new_output("error", ename="Stopped", evalue=message, traceback=[message])]
