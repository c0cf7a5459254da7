"""What the grader and a judge tell each other."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Setup:
    folder: Path  # the judge's own, which holds a copy of each data file
    file_names: list[str]
    variables: dict[str, str]
    command: list[str]  # starts the student's process
    is_confined: bool
    student_folder: Path
    student_variables: dict[str, str]
    student_files: dict[str, bytes]
    data_origins: set[str]  # where the solution gives plain data; see handles.Remote
    watch: Path | None  # the teacher's folder, if both processes are to report which files they open


@dataclass
class Outside:
    """A cell of the teacher's notebook, as the judge runs it."""

    source: str
    students_names: set[str]
    given_names: set[str] = field(default_factory=set)  # those of earlier given cells that it uses
    defines: set[str] = field(default_factory=set)
    # Such a given cell runs only here, since a second run would, for example, train a model twice.
    # The student's process then gets the cell's names from the judge.
    works_an_answer: bool = False


@dataclass
class Findings:
    """What came of running one cell."""

    outputs: list[Any]
    errors: list[tuple[type[BaseException], str]]  # all that were raised, also those that a test caught
    cause: str = ""  # why `verify` failed
    doubt: str = ""  # why a teacher has to look at a right result
    is_inexact: bool = False  # a result of a library's type reached the test as something else
    # The given data that differs in the student's process, and whether it is still the same object there.
    changed_data: dict[str, bool] = field(default_factory=dict)
    gave_handle: dict[str, bool] = field(default_factory=dict)  # for each origin of a result so far
    opened_inside: set[str] = field(default_factory=set)
    opened_outside: set[str] = field(default_factory=set)
