"""Trying changed copies of an answer on an exercise's cases, within a fixed number of runs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .change_kinds import KINDS, REMOVALS
from .changed_answer import ChangedAnswer, list_changes
from .compare_results import agree, as_array, as_parts
from .evidence import is_guessable, same_outcome
from .exercise import LARGEST_TO_HARDEN, Case, Exercise, Named, Wrong, fingerprint
from .runner import Failure, Outcome, find_fault, run

MOST_RUNS = 2000
MOST_CANDIDATES = 1000  # Of single mistakes. The runs that are left go to pairs.
FEW_TURNS, MANY_TURNS = 1000, 100_000  # Of its loops. A copy gets many once it has done well on some cases.
CASES_TO_EARN_TRUST = 4
LONGEST_CODE = 70

Numbers = tuple[int, ...]  # The changes that a copy has.
Mistake = Callable[..., Any]


@dataclass(frozen=True)
class Place:
    """Where a change applies."""

    function: str
    line: int
    code: str


@dataclass(frozen=True)
class Candidate:
    """What would undo one mistake: a change, or the same change in several places."""

    kind: str
    numbers: Numbers


class Trials:
    """The cases begin with the failed ones, and with the one among those that chance fits least."""

    def __init__(self, exercise: Exercise, answer: Any, failures: list[Failure], passes: list[Case]) -> None:
        self.exercise, self.answer, self.runs_left = exercise, answer, MOST_RUNS
        self.failures = sorted(failures, key=self.weakness)
        cases = [failure.case for failure in self.failures] + passes + exercise.further_cases()
        self.cases = list({fingerprint(case.inputs): case for case in cases}.values())
        self.tried = len(failures) + len(passes)  # So many of the cases the answer itself has met.
        self.outcomes: dict[tuple[Numbers | Mistake, int], Outcome] = {}
        self.places: list[Place] = []
        self.candidates: list[Candidate] = []
        if self.cases[0].size <= LARGEST_TO_HARDEN:
            self.find_candidates()

    def weakness(self, failure: Failure) -> tuple[bool, ...]:
        is_large = failure.case.size > LARGEST_TO_HARDEN
        is_guessed_easily = is_guessable(run(self.exercise.reference, failure.case).result)
        is_stopped = isinstance(failure.outcome.error, Named)
        is_worked_example = not failure.case.note  # Its numbers are often too regular.
        return is_large, is_stopped, is_guessed_easily, is_worked_example

    def find_candidates(self) -> None:
        listed = run(self.answer, Case("", {}, ()), list_changes).result
        if not isinstance(listed, list):
            return
        # If the unchanged copy behaves otherwise, the source that was found is not the answer's.
        if not is_same(self.exercise, self.outcome((), 0), self.failures[0].outcome):
            return
        candidates, alike = [], defaultdict(list)
        for number, entry in enumerate(listed):
            match entry:
                case str(kind), str(template), str(function), int(line), str(code) if kind in KINDS:
                    self.places.append(Place(shortened(function), line, shortened(code)))
                case _:  # In the grader, this list comes from the student's process.
                    return
            candidates.append(Candidate(kind, (number,)))
            if KINDS[kind].repeats:
                alike[kind, template, ""].append(number)
                alike[kind, template, code].append(number)
        candidates += [
            Candidate(key[0], tuple(group)) for key, group in alike.items() if 2 <= len(group) <= 4
        ]
        likeliest = sorted(dict.fromkeys(candidates), key=lambda candidate: KINDS[candidate.kind].rarity)
        # Removals are never left out, since they show when another change only switches a step off.
        removals = [each for each in likeliest[MOST_CANDIDATES:] if each.kind in REMOVALS]
        order = list(KINDS)
        self.candidates = sorted(
            likeliest[:MOST_CANDIDATES] + removals, key=lambda each: order.index(each.kind)
        )

    def outcome(self, numbers: Numbers, position: int, most_turns: int = FEW_TURNS) -> Outcome:
        """What the copy with these changes does on the case at this position."""
        if (numbers, position) not in self.outcomes:
            if self.runs_left <= 0:
                return Outcome()
            self.runs_left -= 1
            copy = ChangedAnswer(self.answer, numbers, most_turns)
            self.outcomes[numbers, position] = copy.run(self.cases[position], self.exercise.use)
        return self.outcomes[numbers, position]

    def outcome_of(self, function: Mistake, position: int) -> Outcome:
        """What the reference or a listed mistake does."""
        if (function, position) not in self.outcomes:
            self.outcomes[function, position] = run(function, self.cases[position])
        return self.outcomes[function, position]

    def fits(self, numbers: Numbers, position: int, mistake: Mistake | None = None, streak: int = 0) -> bool:
        """Whether the copy is right on this case, or else does just what the given mistake does."""
        outcome = self.outcome(numbers, position, MANY_TURNS if streak >= CASES_TO_EARN_TRUST else FEW_TURNS)
        if mistake is not None:
            return same_outcome(self.exercise, outcome, self.outcome_of(mistake, position))
        if outcome.result is None or outcome.changed:
            return False
        if self.exercise.judge:
            return find_fault(self.exercise, self.cases[position], outcome) is None
        return same_outcome(self.exercise, outcome, self.outcome_of(self.exercise.reference, position))

    def streak(self, numbers: Numbers, mistake: Mistake | None = None) -> int:
        """How many cases the copy fits, from the first one on."""
        for position in range(len(self.cases)):
            if not self.fits(numbers, position, mistake, streak=position):
                return position
        return len(self.cases)

    def fits_all(self, numbers: Numbers, mistake: Mistake | None = None) -> bool:
        return self.streak(numbers, mistake) == len(self.cases)

    def closeness(self, numbers: Numbers) -> int:
        """On the first case: 0 for no result, 1 for a result, and more for each right shape or right part."""
        result, parts = self.outcome(numbers, 0).result, self.exercise.parts
        if result is None:
            return 0
        expected = self.outcome_of(self.exercise.reference, 0).result
        try:
            yours: Sequence[Any] = as_parts(result, parts) if parts else [result]
            pairs = list(zip(map(as_array, yours), expected if parts else [expected], strict=True))
            return 1 + sum((part.shape == as_array(ours).shape) + agree(part, ours) for part, ours in pairs)
        except Wrong:
            return 1


def is_same(exercise: Exercise, first: Outcome, second: Outcome) -> bool:
    """Also for results that no comparison accepts, such as None or parts of different lengths."""
    if (
        first.error is None
        and second.error is None
        and fingerprint(first.result) == fingerprint(second.result)
    ):
        return True
    return same_outcome(exercise, first, second)


def shortened(code: str) -> str:
    code = " ".join(code.split())
    return code if len(code) <= LONGEST_CODE else f"{code[: LONGEST_CODE - 4]} ..."
