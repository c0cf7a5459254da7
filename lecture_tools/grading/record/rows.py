"""What the term's record holds for each student and sheet: automatic marks, and those given by hand."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from nbformat import NotebookNode

from ..assignments import grade_id
from ..cell_text import digest
from ..code_comments import without_comments
from ..intake.senders import Sender
from ..intake.student_cells import is_own
from ..run.marks import Mark, content

WITHOUT_SCORE = ("unreadable", "wrong_notebook", "ambiguous")
OTHER_WORK = "other answers were handed in"  # a reason in the history
TYPED, FORMGRADER, POINTS = "typed into marks.csv", "marked in Formgrader", "its points have changed"
UNKNOWN_WORK = "unknown"  # in `Row.replaced`: earlier releases kept no digest of the work that they replaced


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):g}"


@dataclass
class Hand:
    """What a teacher has given to one answer."""

    score: float | None = None
    extra: float | None = None
    comments: dict[str, str] = field(default_factory=dict)  # by the id of the cell

    @property
    def is_mark(self) -> bool:
        return self.score is not None or self.extra is not None

    @property
    def comment(self) -> str:
        return "\n\n".join(self.comments.values())


class HandChange(NamedTuple):
    """One change of a score or comment. With these, a row of marks.csv can be told from an outdated one."""

    answer: str
    column: str  # "score" or "comment"
    source: str  # TYPED, FORMGRADER or POINTS


@dataclass
class RecordedMark(Mark):
    """An automatic mark, together with what the teacher gave to this answer and to earlier ones.

    Answers that differ only in comments and blank lines count as one, and share the `answer` of the first.
    A score that was given when the exercise had other points is kept as "ANSWER of POINTS" in `by_hand`.
    """

    by_hand: dict[str, Hand] = field(default_factory=dict)  # for each answer ever marked, the latest last
    answers: dict[str, str] = field(default_factory=dict)  # each answer so far, by its `substance`
    accepted: str = ""  # a changed answer whose automatic mark an earlier release had made final
    changes: list[HandChange] = field(default_factory=list)

    @classmethod
    def following(cls, mark: Mark, earlier: "RecordedMark | None") -> "RecordedMark":
        """The record of a new automatic mark. It takes over what was given by hand to `earlier`."""
        new = cls(**vars(mark))
        if earlier:
            new.by_hand, new.accepted = dict(earlier.by_hand), earlier.accepted
            new.answers = earlier.answers | {substance(earlier): earlier.answer}
            new.changes = list(earlier.changes)
            if earlier.max_score != new.max_score:
                new.set_scores_aside(earlier.max_score)
        new.answer = new.answers.setdefault(substance(mark), mark.answer)
        return new

    def set_scores_aside(self, old_points: float) -> None:
        """Only the teacher knows what 3 of 4 is worth out of 2. A score returns if the old points do."""
        for answer in dict.fromkeys(self.answers.values()):
            hand = self.by_hand.get(answer, Hand())
            back = self.by_hand.pop(f"{answer} of {number(self.max_score)}", Hand())
            if hand.score:  # A 0 is the same on every scale.
                self.give(f"{answer} of {number(old_points)}", Hand(hand.score, hand.extra))
                hand = Hand(comments=hand.comments)
            if not hand.is_mark:
                self.give(answer, replace(back, comments=hand.comments))
            self.changes.append(HandChange(answer, "score", POINTS))

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "RecordedMark":
        mark = cls(**stored)
        mark.by_hand = {answer: Hand(**hand) for answer, hand in stored["by_hand"].items()}
        mark.changes = [HandChange(*change) for change in mark.changes]
        if "changes" not in stored and (withdrawn := mark.withdrawn):
            # Up to the third release, a comment alone made no answer wait. Up to the second, nor did these.
            passed_or_blank = "accepted" not in stored and (mark.auto == mark.max_score or not mark.work)
            if passed_or_blank or not mark.by_hand[withdrawn].is_mark:
                mark.accepted = mark.answer
        return mark

    @property
    def hand(self) -> Hand:
        return self.by_hand.get(self.answer, Hand())

    def give(self, answer: str, hand: Hand, source: str = "") -> None:
        old = self.by_hand.pop(answer, Hand())
        if hand != Hand():
            self.by_hand[answer] = hand
        if source and (old.score, old.extra) != (hand.score, hand.extra):
            self.changes.append(HandChange(answer, "score", source))
        if source and old.comments != hand.comments:
            self.changes.append(HandChange(answer, "comment", source))

    @property
    def withdrawn(self) -> str:
        """The key in `by_hand` of what an earlier answer was given, until this one has been looked at."""
        if self.hand.is_mark:
            return ""
        earlier = [key for key, hand in self.by_hand.items() if hand.is_mark]
        if not earlier and not self.hand.comments:
            earlier = list(self.by_hand)  # These hold only comments.
        return earlier[-1] if earlier else ""

    @property
    def is_above_maximum(self) -> bool:
        return self.hand.score is not None and self.hand.score > self.max_score

    @property
    def score(self) -> float | None:
        """None while the answer waits for the teacher."""
        is_accepted = self.answer == self.accepted and " of " not in self.withdrawn
        if (self.withdrawn and not is_accepted) or self.is_above_maximum:
            return None
        score = self.auto if self.hand.score is None else self.hand.score
        return None if score is None else score + (self.hand.extra or 0)

    @property
    def comment(self) -> str:
        return self.hand.comment

    @property
    def note(self) -> str:
        notes = []
        if self.doubt and self.score is None:
            notes.append(f"{self.exercise}: {self.doubt}")
        if self.is_above_maximum:
            notes.append(
                f"{self.exercise} was given {number(self.hand.score)}, which is more than its points"
            )
        if self.withdrawn:
            note = self.what_was_withdrawn()
            if self.score is None and self.auto is not None and not self.is_written:
                note += f" (its test now gives {number(self.auto)})"
            notes.append(note)
        return "; ".join(notes)

    def what_was_withdrawn(self) -> str:
        hand = self.by_hand[self.withdrawn]
        answer, _, old_points = self.withdrawn.partition(" of ")
        if not hand.is_mark:
            return f'{self.exercise} has changed since your comment "{hand.comment}"'
        extra = hand.extra or 0
        given = f"{number(extra)} extra" if hand.score is None else number(hand.score + extra)
        if old_points:
            given += f" of {old_points}"
        if answer == self.answer:
            return f"{self.exercise} was given {given}, and is now worth {number(self.max_score)}"
        return f"{self.exercise} has changed since it was given {given}"


def substance(mark: Mark) -> str:
    """A digest of an answer that stays the same when only its comments or blank lines change."""
    cells = []
    for cell in mark.work:
        code = without_comments(cell["source"]) if cell["cell_type"] == "code" else ""
        if code:
            cells.append(cell | {"source": code})
        elif cell["cell_type"] != "code" or mark.is_written:  # a written answer may be typed as comments
            cells.append(cell | {"source": [line for line in cell["source"].splitlines() if line]})
    return digest(cells)


@dataclass
class Row:
    """One student's result on one sheet."""

    sender: Sender
    assignment: str  # empty if nothing tells which sheet was meant
    status: str = "graded"  # see `state`
    notes: list[str] = field(default_factory=list)
    marks: list[RecordedMark] = field(default_factory=list)
    points: float | None = None  # the maximum, where there are no marks to add up
    code_only: bool = False
    basis: dict[str, str] = field(default_factory=dict)  # digests of all that the automatic marks depend on
    refused: str = ""  # why a later file did not replace these marks
    replaced: list[str] = field(default_factory=list)  # digests of the work that was here before
    confined: bool = False  # whether the sheet was run in the sandbox; earlier releases did not record it

    @property
    def key(self) -> tuple[str, str]:
        return self.sender.label, self.assignment

    @property
    def counted(self) -> list[RecordedMark]:
        return [mark for mark in self.marks if not (self.code_only and mark.is_written)]

    @property
    def waiting(self) -> list[str]:
        return [mark.exercise for mark in self.counted if mark.score is None]

    @property
    def score(self) -> float | None:
        return sum(mark.score or 0 for mark in self.counted) if self.marks else None

    @property
    def max_score(self) -> float | None:
        return sum(mark.max_score for mark in self.counted) if self.marks else self.points

    @property
    def state(self) -> str:
        return "needs_marking" if self.waiting and self.status == "graded" else self.status

    @property
    def is_final(self) -> bool:
        return bool(self.marks) and not self.waiting

    @property
    def note(self) -> str:
        notes = [*self.notes, self.refused, *(mark.note for mark in self.counted)]
        if self.waiting:
            notes.append(f"to mark: {', '.join(self.waiting)}")
        return "; ".join(filter(None, notes))

    @property
    def all_work(self) -> list[str]:
        """Digests of the work that this row is for, and of all that came before it."""
        return [*self.replaced, self.basis["work"]] if "work" in self.basis else self.replaced

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Row":
        row = cls(**stored)
        row.sender = Sender(**stored["sender"])
        row.marks = [RecordedMark.restored(mark) for mark in stored["marks"]]
        return row


def work_digest(notebook: NotebookNode) -> str:
    return digest([(grade_id(cell), content(cell)) for cell in notebook.cells if is_own(cell)])
