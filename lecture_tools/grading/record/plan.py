"""Deciding what a download may change. Nothing is written here: `Ledger.apply` carries the decisions out.

A download is for the sheets that --sheet names, or else for its only sheet. Those alone may replace a
mark, and only with a sheet that can be graded and that is not older work. Without --sheet, whatever has no
mark yet is graded too, unless nobody has touched that sheet.
"""

import dataclasses
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from lecture_tools.notebook.files import read_notebook

from ..assignments import Assignment, grade_id, has_points, is_test
from ..cell_text import digest
from ..intake.collect import Student
from ..intake.handed_in import Copy, Found, Problem
from ..intake.rebuild_sheet import with_present_tests
from ..intake.senders import Sender
from ..intake.student_cells import own_work
from .ledger import Amend, Forget, Ledger, MoveSource, Put, Update
from .people import People
from .rows import OTHER_WORK, UNKNOWN_WORK, Row, work_digest

UPGRADE = "the course's checks may have changed"
OTHER_TESTS = "your tests have changed"
STOPPED_CELL = re.compile(r"(\S+|an ungraded cell) (was stopped after|used over|killed the kernel)")  # a note
UNCONFINED = "it was run without the sandbox"
REASONS = {"work": OTHER_WORK, "tests": OTHER_TESTS, "seed": "the seed has changed"}


@dataclass
class Job:
    """A sheet that has to be run, and the row that will hold its marks."""

    row: Row
    copy: Copy
    reason: str


class LeftAlone(NamedTuple):
    """A sheet that differs from what was graded, but that this download may not regrade."""

    sheet: str
    reason: str
    code_only: bool


class Plan:
    def __init__(
        self,
        ledger: Ledger,
        found: dict[Student, Found],
        assignments: list[Assignment],
        wanted: list[Assignment],
        seed: int | None,
        code_only: bool,
        student: Student | None,
        confined: bool,
    ) -> None:
        """`wanted` holds the sheets that --sheet names, and `student` is the one that --student names."""
        self.ledger, self.found, self.wanted = ledger, found, wanted
        self.seed, self.code_only, self.force = seed, code_only, student is not None
        self.students, self.confined = [student] if student else list(found), confined

        seen = {sheet for handed_in in found.values() for sheet in handed_in.sheets}
        self.present = [assignment for assignment in assignments if assignment in seen]
        likely = wanted or self.present or assignments
        self.only = likely[0] if len(likely) == 1 else None  # what a nameless, damaged file was meant to be
        self.has_unknown_sheet = any(handed_in.has_unknown_sheet for handed_in in found.values())
        self.sheets = wanted  # those that the download is for
        if not wanted and self.only and not self.has_unknown_sheet:
            self.sheets = [self.only]
        self.attempted = {sheet for chosen in self.students for sheet in found[chosen].attempted}
        for assignment in wanted:
            self.require_handed_in(assignment)

        self.people = People(ledger.rows.values(), ledger.emails)
        self.senders_per_person = Counter(other.sender.person for other in found)
        marked = [row for row in ledger.rows.values() if row.marks]
        self.by_person = {(row.sender.person, row.assignment): row for row in marked}
        self.by_identity = {(self.people.identity(row.sender), row.assignment): row for row in marked}

        # The decisions.
        self.updates: list[Update] = []
        self.jobs: list[Job] = []
        self.left_alone: dict[LeftAlone, list[str]] = defaultdict(list)  # with the students' labels
        self.older_work: list[tuple[str, str]] = []  # the student's label and the sheet
        self.refused: dict[str, list[Row]] = defaultdict(list)  # by label: why files could not be graded
        self.remarks: list[str] = []
        for assignment in wanted or self.present:
            self.follow_source(assignment)
        self.is_code_only = {sheet: self.decide_on_code_only(sheet) for sheet in assignments}
        for chosen in self.students:
            self.decide_on_student(chosen)
        for assignment in self.sheets:
            self.decide_on_the_other_rows(assignment)

    def require_handed_in(self, assignment: Assignment) -> None:
        """Refuse a mistyped --sheet. It would add a sheet to every total, or export another week's marks."""
        held = {sheet for student in self.students for sheet in self.found[student].sheets}
        if assignment in self.attempted or (assignment in held and not self.attempted):
            return
        if not held and not self.has_unknown_sheet and self.rows_of(assignment):
            return  # No file can be read, so nothing speaks against a sheet that has been graded here.
        who = f"{self.students[0].sender.label} has not" if self.force else "nobody has"
        others = ", ".join(sorted(sheet.name for sheet in self.attempted or held))
        if others:
            advice = f"The download holds work on {others}"
        elif self.has_unknown_sheet:
            advice = "For sheets of your own, name their solutions' folder with --source"
        else:
            advice = "Leave out --sheet, and grades.csv will say what is wrong with each file"
        raise ValueError(f"{who} handed in work on {assignment.name}, so nothing was graded. {advice}")

    def rows_of(self, assignment: Assignment) -> list[Row]:
        return [row for row in self.ledger.rows.values() if row.assignment == assignment.name]

    def decide_on_code_only(self, assignment: Assignment) -> bool:
        """Whether the sheet's written answers are left out. That is the same for the whole class."""
        rows = [row for row in self.rows_of(assignment) if row.marks]
        graded_now = {self.as_recorded(student.sender, assignment.name).label for student in self.students}
        others = [row for row in rows if row.sender.label not in graded_now]
        if not rows or (assignment in self.sheets and not others):
            return self.code_only
        so_far = statistics.mode(row.code_only for row in others or rows)
        if assignment not in self.sheets:
            return so_far
        if not self.force:  # A download with a few late sheets does not bring the written answers back.
            return self.code_only or (so_far and 2 * len(others) >= len(rows))
        if self.code_only and not so_far:
            raise ValueError(
                f"the class's written answers to {assignment.name} count, so --code-only cannot hold for one "
                "student. Leave out either --code-only or --student"
            )
        return so_far

    def decide_on_the_other_rows(self, assignment: Assignment) -> None:
        """Keep a sheet's marks comparable, also those of students whose work this download does not bring."""
        code_only = self.is_code_only[assignment]
        option = "with --code-only" if code_only else "without --code-only"
        taken = {job.row.key for job in self.jobs} | {u.key for u in self.updates if isinstance(u, Forget)}
        for row in self.rows_of(assignment):
            if row.key in taken:
                continue
            fields: dict[str, Any] = {"code_only": code_only}
            if not row.marks:
                fields["points"] = most_points(assignment, code_only)
            self.updates.append(Amend(row.key, option, fields))
            if row.marks and self.force:
                self.require_same_points(row, assignment)
            elif row.marks and self.ledger.has_notebook(row):
                self.rerun_if_outdated(row, assignment)

    def require_same_points(self, row: Row, assignment: Assignment) -> None:
        points = {grade_id(c): c.metadata.nbgrader.points for c in assignment.sheet.cells if has_points(c)}
        if any(points.get(mark.cell, mark.max_score) != mark.max_score for mark in row.marks):
            raise ValueError(
                f"the points of {assignment.name} have changed since the class was graded. First grade that "
                "sheet without --student"
            )

    def rerun_if_outdated(self, old: Row, assignment: Assignment) -> None:
        """Run the work on record again, if its marks come from other tests or from outside the sandbox."""
        row = dataclasses.replace(
            old, marks=[], code_only=self.is_code_only[assignment], confined=self.confined
        )
        row.basis = self.basis_of(old.basis["work"], assignment)
        row.notes = [note for note in old.notes if not STOPPED_CELL.match(note)]
        for update in self.updates:  # What this download says about the row holds for the new one too.
            if isinstance(update, Amend) and update.key == old.key:
                row = dataclasses.replace(row, **update.fields)
        reason = self.reason_to_regrade(old, row)
        if reason == OTHER_TESTS or (self.confined and not old.confined):
            graded = read_notebook(self.ledger.folder.path / self.ledger.notebook_name("autograded", old))
            self.jobs.append(
                Job(row, Copy("", assignment, with_present_tests(graded, assignment), False), reason)
            )

    def basis_of(self, work: str, assignment: Assignment) -> dict[str, str]:
        seed = str(self.seed_of(assignment))
        return {
            "work": work,
            "seed": seed,
            "tests": assignment.tests_digest,
            "course": assignment.course_digest,
        }

    def stays_dropped(self, row: Row, assignment: Assignment | None) -> bool:
        """Work that `lecture drop` has taken out returns only when it is asked for, or when it changes."""
        dropped = self.ledger.dropped(row.key)
        if dropped is None or self.force or row.basis["work"] not in dropped[1].all_work:
            return False
        option = dropped[0]
        if option == "--sheet" and assignment in self.wanted:
            return False
        name = row.assignment if option == "--sheet" else row.sender.label
        remark = f"Left out: {name}, which you have dropped. To bring it back, name it with {option}."
        if remark not in self.remarks:
            self.remarks.append(remark)
        return True

    def follow_source(self, assignment: Assignment) -> None:
        """A sheet's folder may move. But another sheet of the same name must not take over its marks."""
        old = self.ledger.sheets.get(assignment.name)
        if old is None or old["source"] == assignment.source:
            return
        is_recorded = old["tests"] or old["source"] == ""
        if is_recorded and old["tests"] != assignment.tests_digest and not self.wanted:
            raise ValueError(
                f"{assignment.name} was graded here from {old['source'] or 'the course'}, with other tests. "
                f"If {assignment.path} is another sheet, rename it; if not, add --sheet {assignment.name}"
            )
        self.updates.append(MoveSource(assignment.name, assignment.source))

    def seed_of(self, assignment: Assignment) -> int:
        remembered = self.ledger.sheets.get(assignment.name, self.ledger.settings)["seed"]
        return remembered if self.seed is None else self.seed

    def decide_on_student(self, student: Student) -> None:
        copies, problems = self.due(self.found[student])
        troubles: dict[Assignment | None, list[Problem]] = defaultdict(list)
        for problem in sorted(problems, key=lambda problem: problem.status):
            if problem.status == "wrong_notebook":  # its name says little about what was due
                troubles[self.only or problem.assignment].append(problem)
            else:
                troubles[problem.assignment or self.only].append(problem)

        if None not in troubles:
            self.updates.append(Forget((student.sender.label, ""), "a later file could be placed"))
        for copy in copies:
            if copy.assignment in troubles and not own_work(copy.notebook):
                continue  # beside a damaged file, an untouched sheet would look like an earned 0
            notes = copy.notes + [problem.reason for problem in troubles.pop(copy.assignment, [])]
            self.decide_on_sheet(student.sender, copy, notes)
        for assignment, group in troubles.items():
            self.refuse(student.sender, assignment, group)

    def due(self, found: Found) -> tuple[list[Copy], list[Problem]]:
        """A student's sheets and faulty files, without those that --sheet leaves out."""
        if not self.wanted:  # A zipped course folder also brings the sheets of the weeks to come.
            due = self.attempted or set(self.present)
            copies = [copy for copy in found.copies if copy.assignment in due]
            return copies or found.copies, found.problems
        copies, problems = [copy for copy in found.copies if copy.assignment in self.wanted], found.problems
        if found.sheets:
            problems = [problem for problem in problems if problem.assignment in (None, *self.wanted)]
        if not copies and not problems:
            others = ", ".join(sorted(sheet.name for sheet in found.sheets))
            problems = [Problem("wrong_notebook", f"only {others[:200]} was handed in")]
        return copies, problems

    def as_recorded(self, sender: Sender, sheet: str) -> Sender:
        """The sender under the name that their row has, in case it was corrected since they handed in."""
        old = self.by_identity.get((self.people.identity(sender), sheet))
        if (sender.label, sheet) in self.ledger.rows or old is None:
            return sender
        if (old.sender.platform, old.sender.platform_id) != (sender.platform, sender.platform_id):
            return sender
        return dataclasses.replace(sender, name=old.sender.name)

    def refuse(self, sender: Sender, assignment: Assignment | None, problems: list[Problem]) -> None:
        """Record that no sheet of the student's can be graded, unless they already have marks for it."""
        name = assignment.name if assignment else ""
        reasons = [problem.reason for problem in problems]
        row = Row(self.as_recorded(sender, name), name, problems[0].status, reasons)
        if assignment:
            row.code_only = self.is_code_only[assignment]
            row.points = most_points(assignment, row.code_only)
        row.basis = {"work": digest(reasons)}
        if self.stays_dropped(row, assignment):
            return
        self.refused[sender.label].append(row)
        old = self.ledger.rows.get(row.key)
        if not old or not old.marks:
            row.replaced = list(dict.fromkeys(old.all_work)) if old else []
            self.updates.append(Put(row, "could not be graded"))
            return
        self.remarks.append(f"Left alone: {name} of {sender.label}, since {reasons[0]}.")
        came_earlier = row.basis["work"] in old.replaced or sender.came_before(old.sender)
        if assignment in self.sheets and not came_earlier:
            why = f"These marks are for an earlier file, since {reasons[0]}"
            self.updates.append(Amend(row.key, why, {"refused": why}))

    def decide_on_sheet(self, sender: Sender, copy: Copy, notes: list[str]) -> None:
        assignment = copy.assignment
        row = Row(self.as_recorded(sender, assignment.name), assignment.name, notes=notes)
        row.code_only, row.confined = self.is_code_only[assignment], self.confined
        row.basis = self.basis_of(work_digest(copy.notebook), assignment)
        if self.stays_dropped(row, assignment):
            return
        old = self.ledger.rows.get(row.key) or self.under_another_number(row, assignment)
        if old:
            row.replaced = [work for work in dict.fromkeys(old.all_work) if work != row.basis["work"]]
        if not old or not old.marks:
            self.jobs.append(Job(row, copy, "graded"))
            return

        reason = self.reason_to_regrade(old, row)
        is_older = not self.force and is_older_work(row, old)
        if assignment not in self.sheets:
            if not is_older and (reason or (self.code_only and not old.code_only)):
                self.leave_alone(row, reason or "--code-only is new", self.code_only or old.code_only)
            return

        if is_older:
            self.older_work.append((sender.label, assignment.name))
            return
        if reason == UPGRADE and not (self.wanted or self.force):
            self.leave_alone(row, reason, row.code_only)
        elif reason or not self.ledger.has_notebook(old):
            self.jobs.append(Job(row, copy, reason or "its notebook was missing"))
            return
        if not sender.came_before(old.sender):
            self.updates.append(Amend(row.key, "the download says so", {"sender": row.sender, "refused": ""}))

    def reason_to_regrade(self, old: Row, new: Row) -> str:
        """Why the sheet may now earn other marks. It is empty if nothing has changed."""
        then = {"tests": new.basis["tests"]} | old.basis  # the first release did not record the tests
        for name, reason in REASONS.items():
            if then.get(name) != new.basis[name]:
                return reason
        if new.confined and not old.confined:
            return UNCONFINED
        if old.status == "crashed":
            return "it had crashed"
        if then.get("course") != new.basis["course"]:
            return UPGRADE
        if self.force:
            return "--student asks for it"
        return ""

    def under_another_number(self, row: Row, assignment: Assignment) -> Row | None:
        """The student's row for this sheet from another Moodle assignment, if the new one must give way.

        Moodle numbers students anew for each assignment. It may be a namesake, so no work is replaced.
        """
        sender = row.sender
        old = self.by_identity.get((self.people.identity(sender), row.assignment))
        if old is None and not self.people.email(sender) and self.senders_per_person[sender.person] == 1:
            old = self.by_person.get((sender.person, row.assignment))
        if old is None or (not self.people.email(sender) and self.senders_per_person[sender.person] > 1):
            return None
        if assignment not in self.sheets:
            return old
        if not any(mark.work or mark.by_hand for mark in old.marks):
            self.updates.append(Forget(old.key, f"it was untouched, and is now handed in as {sender.label}"))
        return None

    def leave_alone(self, row: Row, reason: str, code_only: bool) -> None:
        self.left_alone[LeftAlone(row.assignment, reason, code_only)].append(row.sender.label)

    def row_keys(self, student: Student) -> list[tuple[str, str]]:
        """Where the ledger holds the student's results on the sheets that the download is for."""
        return [(self.as_recorded(student.sender, sheet.name).label, sheet.name) for sheet in self.sheets]


def is_older_work(new: Row, old: Row) -> bool:
    """Whether a download brings back work that was handed in before the work on record."""
    if new.basis["work"] == old.basis.get("work"):
        return False
    if new.basis["work"] in old.replaced or new.sender.came_before(old.sender):
        return True
    return UNKNOWN_WORK in old.replaced and not old.sender.came_before(new.sender)


def most_points(assignment: Assignment, code_only: bool) -> float:
    if code_only:
        return sum(cell.metadata.nbgrader.points for cell in assignment.sheet.cells if is_test(cell))
    return assignment.max_score
