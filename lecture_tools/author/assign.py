"""`lecture assign`: make exercise sheets from a teacher's own solution notebooks."""

import copy
import re
import secrets
from pathlib import Path

from nbformat.v4 import new_notebook

from ..grading import data_files
from ..grading.assignments import Assignment, grade_id, is_test, read_assignments
from ..grading.intake.earlier_editions import stamped
from ..grading.run.sandbox import Sandbox
from ..grading.run.verify_solution import verified_runner
from ..notebook import files
from ..notebook.embed_checks import without_hidden_inputs
from ..notebook.make_sheet import without_secrets

NAMES_SHOWN = 3


def assign(source: Path, out: Path, timeout: int) -> None:
    assignments = read_assignments(source)
    files.refuse_foreign(out, "assign")
    # Only the teacher's own code runs here, and sheets are often made on a computer that does not grade.
    has_sandbox = not Sandbox().obstacle
    public: dict[str, bytes] = {}
    for assignment in assignments:
        require_secrets_kept(assignment)
        print(f"Trying the tests of {assignment.path.name}")
        public |= verified_runner(assignment, secrets.randbelow(10**9), timeout, has_sandbox).public_files

    sheets = [assignment.file_name for assignment in assignments]
    files.claim_output(out, "assign", sheets + [name.partition("/")[0] for name in public])
    for assignment in assignments:
        files.write_notebook(stamped(assignment.sheet), out / assignment.file_name)
        print(f"Wrote {assignment.file_name} ({assignment.max_score:g} points)")
    for name, content in public.items():
        files.write_file(out / name, content)
    if public:
        print(f"Copied what a sheet names: {listed(sorted(public))}")
    private = sorted({name for assignment in assignments for name in assignment.grader_files} - public.keys())
    for name in private:
        if (out / name).is_file():
            (out / name).unlink()
            print(f"Removed {name} from {out}, since it is private. An earlier run had copied it there.")
    if private:
        print(f"Kept private: {listed(private)}. To hand out a file, let the sheet name it.")
    print(f"Hand out what is in {out}")


def require_secrets_kept(assignment: Assignment) -> None:
    """Refuse a sheet from which a student could copy what earns the points."""
    for cell in assignment.sheet.cells:
        if (
            cell.id.endswith("-rubric")
            or grade_id(cell).endswith("-rubric")
            or cell.source.startswith("**Rubric.**")
        ):
            raise ValueError(
                f"{assignment.path.name}: the sheet would show a rubric. Give that cell the tag "
                "`solution-only`. If the students are to see it, neither begin it with **Rubric.** nor end "
                "its id with -rubric"
            )
    if unclear := named_only_in_passing(assignment):
        raise ValueError(
            f"{assignment.path.name}: the text names {unclear[0]} in quotes, which would hand it out, but "
            "only the hidden tests use that file. To keep it private, write its name in backticks or not at "
            "all. To hand it out, link to it in the text or name it in the sheet's code"
        )
    if assignment.checks and (names := without_hidden_inputs(assignment.checks)):
        raise ValueError(
            f"{assignment.checks}: no case of {names[0]} is drawn from `rng`, so the sheet holds every "
            "result that is graded. Add a case whose inputs come from `rng`, or test this exercise with "
            "`assert`"
        )


def named_only_in_passing(assignment: Assignment) -> list[str]:
    """The files that hidden tests name, and that only a quotation in the text would hand out."""
    shown = copy.deepcopy(assignment.solution)
    hidden = new_notebook(cells=[cell for cell in assignment.solution.cells if is_test(cell)])
    for cell in shown.cells:
        cell.source = without_secrets(cell.source)
        if cell.cell_type != "code":
            cell.source = re.sub(r"""(?<!=)["']""", "", cell.source)  # Links remain, also those in HTML.
    in_text, in_tests, in_use = (
        data_files.mentions(notebook) for notebook in (assignment.sheet, hidden, shown)
    )
    found = []
    for name in map(Path, assignment.grader_files):
        is_quoted = data_files.is_named(name, in_text) and not data_files.is_named(name, in_use)
        if is_quoted and data_files.is_named(name, in_tests):
            found.append(name.as_posix())
    return found


def listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more
