"""Counting how the class did on each exercise, and which mistakes it made. No result names a student."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from lecture_engine.checks.runner import NOT_ATTEMPTED
from lecture_engine.checks.short_cause import UNKNOWN

from ..record.ledger import Ledger
from ..record.model_answers import model_answers
from ..record.rows import RecordedMark, Row
from .hide_names import NameHider, without_prose
from .leaderboard import Leaderboard, leaderboard

Answer = tuple[Row, RecordedMark]


@dataclass
class Cause:
    text: str  # empty for the wrong answers whose cause is not known
    count: int
    example: str


@dataclass
class ExerciseResult:
    name: str
    heading: str
    is_written: bool
    max_score: float
    right: int = 0  # with full marks
    wrong: int = 0
    waiting: int = 0
    blank: int = 0
    scores: list[float] = field(default_factory=list)  # of the answers that were attempted and marked
    lowered: int = 0  # of the wrong ones: they pass their test, and have lost marks by hand
    causes: list[Cause] = field(default_factory=list)  # the commonest first

    @property
    def students(self) -> int:
        return self.right + self.wrong + self.waiting + self.blank


@dataclass
class SheetResult:
    name: str
    rows: int  # of students with marks
    not_graded: int
    exercises: list[ExerciseResult]
    leaderboard: Leaderboard | None = None


def class_results(ledger: Ledger) -> list[SheetResult]:
    models = model_answers(ledger)
    results = []
    for sheet in sorted({row.assignment for row in ledger.rows.values() if row.marks}):
        teachers_text = " ".join(f"{m.question} {m.answer} {m.given}" for m in models.get(sheet, []))
        rows = [row for row in ledger.rows.values() if row.assignment == sheet]
        results.append(sheet_result(sheet, rows, NameHider(teachers_text)))
        results[-1].leaderboard = leaderboard(ledger, rows)
    return results


def sheet_result(sheet: str, rows: list[Row], hider: NameHider) -> SheetResult:
    answers_by_cell = defaultdict(list)
    for row in rows:
        for mark in row.counted:
            answers_by_cell[mark.cell].append((row, mark))
    graded = sum(bool(row.marks) for row in rows)
    exercises = [exercise_result(answers, hider) for answers in answers_by_cell.values()]
    return SheetResult(sheet, graded, len(rows) - graded, exercises)


def exercise_result(answers: list[Answer], hider: NameHider) -> ExerciseResult:
    _, first = answers[0]
    result = ExerciseResult(first.exercise, first.heading, first.is_written, first.max_score)
    wrong = []
    for row, mark in answers:
        if mark.score is None:
            result.waiting += 1
        elif not mark.score and (not mark.work or mark.cause == NOT_ATTEMPTED):
            result.blank += 1
        else:
            result.scores.append(mark.score)
            if mark.score < mark.max_score:
                wrong.append((row, mark))
    result.wrong, result.right = len(wrong), len(result.scores) - len(wrong)
    if not result.is_written:
        failed = [(row, mark) for row, mark in wrong if mark.auto != mark.max_score]
        result.causes, result.lowered = causes_of(failed, hider), len(wrong) - len(failed)
    return result


def with_faulty_helpers(row: Row, mark: RecordedMark) -> str:
    """An answer's code, after the student's earlier wrong answers that it uses. The mistake may lie there."""
    code = code_of(mark)
    for earlier in reversed(row.marks[: row.marks.index(mark)]):
        has_failed = not earlier.is_written and earlier.auto != earlier.max_score
        is_used = earlier.exercise in re.findall(r"\w+", without_prose(code))
        if has_failed and is_used and code_of(earlier) not in code:
            code = f"{code_of(earlier)}\n{code}"
    return code


def code_of(mark: RecordedMark) -> str:
    return "\n".join(cell["source"] for cell in mark.work if cell["cell_type"] == "code")


def causes_of(wrong: list[Answer], hider: NameHider) -> list[Cause]:
    answers_by_cause = defaultdict(list)
    for row, mark in wrong:
        code = with_faulty_helpers(row, mark)
        all_code = "\n".join(map(code_of, row.marks))
        text = "" if mark.cause == UNKNOWN else hider.message(mark.cause, all_code)
        has_no_mistake = "score" in mark.contest  # It works, and only classifies less well.
        answers_by_cause[text].append("" if has_no_mistake else without_prose(code))
    causes = []
    for text, answers in answers_by_cause.items():
        # The shortest answer has the least in it to distract from the mistake.
        example = min(sorted(filter(None, answers)), key=len, default="")
        causes.append(Cause(text, len(answers), hider.code(example)))
    return sorted(causes, key=lambda cause: (not cause.text, -cause.count, cause.text))
