"""The commands and environment variables that make a submission run alike on every machine."""

import os
import sys
from pathlib import Path

from lecture_tools.notebook.execute import PERSONAL

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
SAME_EVERYWHERE = ONE_THREAD | {
    "PYTHONHASHSEED": "0",
    "NBGRADER_EXECUTION": "autograde",
    "LECTURE_DATASET": "fashion",
    # Without stored bytecode, each process would spend most of its time compiling the same libraries.
    "PYTHONDONTWRITEBYTECODE": "",
}
FOR_THE_STUDENT = SAME_EVERYWHERE | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
# The first line saves time: Python would search for garbage again and again while the libraries load.
STUDENTS_PROGRAM = (
    f"import gc; gc.set_threshold(50_000); from {__package__}.student_process import main; main()"
)


def python() -> Path:
    """This interpreter, by a path without "..". Its last part may be a link that selects an environment."""
    return Path(sys.executable).parent.resolve() / Path(sys.executable).name


def students_command() -> list[str]:
    return [str(python()), "-P", "-c", STUDENTS_PROGRAM]


def teachers_variables() -> dict[str, str]:
    """The teacher's own environment, without what would change how cells run."""
    return {name: value for name, value in os.environ.items() if name not in (*PERSONAL, "LECTURE_SEED")}


def judges_variables() -> dict[str, str]:
    return teachers_variables() | SAME_EVERYWHERE | {"MPLBACKEND": "agg"}
