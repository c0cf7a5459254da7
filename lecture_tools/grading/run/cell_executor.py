"""Running one cell at a time with nbgrader's executor, and keeping only a modest amount of its output."""

import contextlib
import logging
import time
from typing import Any

from nbclient.exceptions import CellExecutionComplete, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, ValidationError, validate
from nbformat.v4 import new_code_cell
from nbgrader.preprocessors import Execute

OUTPUTS_PER_CELL = 50
CHARACTERS_PER_OUTPUT = 1_000_000
CHARACTERS_PER_ERROR = 1000
SILENT = logging.Logger("grading")
SILENT.disabled = True


class Executor(Execute):
    deadline = 0.0

    def __init__(self, timeout: int) -> None:
        super().__init__(
            timeout=timeout,
            iopub_timeout=timeout,
            interrupt_on_timeout=False,
            record_timing=False,
            log=SILENT,
        )

    def run(self, source: str) -> NotebookNode:
        """A new cell with this code and its outputs. Raises CellTimeoutError or DeadKernelError."""
        self.deadline = time.monotonic() + self.timeout
        self.nb.cells = [cell := new_code_cell(source)]
        try:
            self.execute_cell(cell, 0, execution_count=self.code_cells_executed + 1)
            validate(cell, "code_cell", version=4)
        except (CellTimeoutError, DeadKernelError):
            raise
        except Exception as error:  # A submission can make its kernel send anything. The class must go on.
            raise DeadKernelError("the kernel's messages make no sense") from error
        return cell

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        kind, content = msg["msg_type"], msg["content"]
        if time.monotonic() > self.deadline + self.timeout:  # a flood of messages can starve nbclient's timer
            raise CellExecutionComplete
        if kind not in ("status", "error", "stream", "display_data", "execute_result"):
            return None
        if kind == "stream":
            content["name"] = "stdout"  # nbgrader fails a test that prints a warning
        is_surplus = len(cell.outputs) >= OUTPUTS_PER_CELL or len(str(content)) > CHARACTERS_PER_OUTPUT
        if is_surplus and kind == "error" and not error_in(cell):  # the first error decides the mark
            name, text = (content[key][:CHARACTERS_PER_ERROR] for key in ("ename", "evalue"))
            content.update(ename=name, evalue=text, traceback=[name])
        elif is_surplus and kind != "status":
            return None
        content.pop("transient", None)
        with contextlib.suppress(ValidationError):  # a malformed display is dropped
            return super().process_message(msg, cell, cell_index)
        return None


def error_in(cell: NotebookNode) -> str:
    """The cell's first error, as in "NameError: name 'x' is not defined", or an empty string."""
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            return f"{output.ename}: {output.evalue[:CHARACTERS_PER_ERROR]}".removesuffix(": ")
    return ""
