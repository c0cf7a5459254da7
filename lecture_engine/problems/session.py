"""One sitting of practice, without its widgets: which problem comes next, and what an answer earns."""

import html
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from lecture_engine.markdown_to_html import phrase

from .description import Choice, Number, Problem, Written
from .drawing import Kind
from .typed_answer import read_number

RETURNS_AFTER = 2  # A kind that went wrong comes back after so many other problems.
WORDS = {
    "right": "is right.",
    "wrong": "is not right.",
    "unknown cause": "Check your steps, or look at the solution.",
    "no choice": "Choose one of the options.",
    "write": "Write your answer on paper. Then press Check, and mark it yourself.",
    "mark": "Select each line of the rubric that your own answer earns. Then press Check again.",
    "all points": "Your answer earns all the points.",
    "some points": "Your answer earns {earned} of {points} points.",
}


class Verdict(NamedTuple):
    """A "hint" says that there was no answer to judge. It does not count as wrong."""

    state: Literal["right", "wrong", "hint"]
    message: str  # HTML


def judge_number(part: Number, typed: str) -> Verdict:
    try:
        value = read_number(typed)
    except ValueError as hint:
        return Verdict("hint", html.escape(str(hint)))
    causes = [cause for cause, wrong in part.mistakes.items() if part.band(wrong).holds(value)]
    return _verdict(html.escape(typed.strip()), part.band(part.answer).holds(value), causes)


def judge_choice(part: Choice, index: int | None) -> Verdict:
    if index is None:
        return Verdict("hint", WORDS["no choice"])
    option = part.options[index]
    causes = [cause for cause, wrong in part.mistakes.items() if wrong == option]
    return _verdict(f"“{phrase(option)}”", option == part.answer, causes)


def judge_written(part: Written, selected: Sequence[bool]) -> Verdict:
    """`selected` says which lines of the rubric the learner has awarded to their own answer."""
    earned = sum(line.points for line, is_earned in zip(part.rubric, selected, strict=True) if is_earned)
    if earned == part.points:
        return Verdict("right", WORDS["all points"])
    return Verdict("wrong", WORDS["some points"].format(earned=earned, points=part.points))


def _verdict(given: str, is_right: bool, causes: list[str]) -> Verdict:
    """The message repeats the answer, so that it stays true when the learner types another."""
    if is_right:
        return Verdict("right", f"{given} {WORDS['right']}")
    cause = phrase(causes[0]) if causes else WORDS["unknown cause"]
    return Verdict("wrong", f"{given} {WORDS['wrong']} {cause}")


class Session:
    """Goes through the kinds in random order, again and again."""

    kind: Kind
    problem: Problem

    def __init__(self, kinds: Sequence[Kind], seed: int | None = None) -> None:
        self.kinds, self.rng = list(kinds), np.random.default_rng(seed)
        self.waiting: list[Kind] = []
        self.repeated: set[Kind] = set()
        self.tried = self.solved = 0  # `solved` counts only problems with no wrong answer and no help.
        self.outcome: Literal["open", "solved", "missed"] = "open"
        self._draw()

    def another(self) -> None:
        if self.kind in self.repeated:  # Only once in a row, or three hard kinds would keep out all others.
            self.repeated.remove(self.kind)
        elif self.outcome == "missed" and self.kind not in self.waiting[: RETURNS_AFTER + 1]:
            self.waiting.insert(RETURNS_AFTER, self.kind)
            self.repeated.add(self.kind)
        self._draw()

    def record(self, verdicts: Sequence[Verdict]) -> None:
        """Note what a check of all the parts gave."""
        states = {verdict.state for verdict in verdicts}
        if "wrong" in states:
            self.miss()
        elif states == {"right"} and self.outcome == "open":
            self.outcome = "solved"
            self.tried += 1
            self.solved += 1

    def miss(self) -> None:
        """Note a wrong answer, or a look at the solution. After the problem is solved, neither counts."""
        if self.outcome == "open":
            self.outcome = "missed"
            self.tried += 1

    def _draw(self) -> None:
        while len(self.waiting) <= RETURNS_AFTER:
            self._add_round()
        self.kind, self.outcome = self.waiting.pop(0), "open"
        self.problem = self.kind.draw(int(self.rng.integers(2**63)))

    def _add_round(self) -> None:
        kinds = [self.kinds[i] for i in self.rng.permutation(len(self.kinds))]
        if self.waiting and kinds[0] == self.waiting[-1]:
            kinds.reverse()
        self.waiting += kinds
