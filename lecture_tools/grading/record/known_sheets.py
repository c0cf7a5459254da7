"""Which sheets a run knows. Each remembers the folder of its solution."""

from pathlib import Path

from lecture_tools.notebook.files import course_folder

from ..assignments import Assignment, read_assignments
from .ledger import Ledger


def known_sheets(ledger: Ledger, given: list[Assignment] | None) -> list[Assignment]:
    """Those of --source, or else the course's and those of every source used here before."""
    found = given or remembered(ledger)
    for assignment in found:
        assignment.known_cells |= set(ledger.sheets.get(assignment.name, {}).get("cells", []))
    return found


def remembered(ledger: Ledger) -> list[Assignment]:
    """The sheets of the course and of earlier sources. Of two with one name, it is the one graded here."""
    sources = {name: sheet["source"] for name, sheet in ledger.sheets.items() if sheet["source"] is not None}
    found = {}
    for source in dict.fromkeys(["", *sources.values()]):
        try:
            assignments = read_assignments(Path(source or course_folder() / "solutions"))
        except (ValueError, OSError) as error:  # an earlier week's folder must not hold up this week
            print(f"Left out the sheets of {source or 'the course'}: {error}")
            continue
        for assignment in assignments:
            if sources.get(assignment.name, source) == source:
                found[assignment.name] = assignment
    return list(found.values())


def named(wanted: str, assignments: list[Assignment]) -> Assignment:
    by_name = {assignment.name: assignment for assignment in assignments}
    return by_name[sheet_called(wanted, list(by_name), ", or give --source")]


def sheet_called(wanted: str, names: list[str], advice: str = "") -> str:
    """The sheet that --sheet means: by its name, its file's name, its number or the start of its name."""
    stem = Path(wanted).name.removesuffix(".ipynb").removesuffix("_exercises").removesuffix("_solutions")
    start = f"{int(stem):02}_" if stem.isdecimal() else stem
    found = [stem] if stem in names else [name for name in names if name.startswith(start)]
    if len(found) != 1:
        choices = ", ".join(found or names)
        raise ValueError(f"--sheet {wanted} fits {len(found) or 'no'} sheets; name one of {choices}{advice}")
    return found[0]
