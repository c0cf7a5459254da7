"""An experiment with the table's mistakes: does one of them give the same wrong results as the answer?"""

from .evidence import is_telling, same_outcome
from .exercise import Case, Exercise
from .runner import Failure, find_fault, run


def listed_mistake(exercise: Exercise, failures: list[Failure], passes: list[Case]) -> tuple[str, int]:
    """The message of the mistake that explains the first failure and the most others, and their number.

    If two different mistakes explain equally many, the cases cannot tell them apart, and neither is named.
    """
    counts: dict[str, int] = {}
    for message, mistake in exercise.mistakes:
        if not same_outcome(exercise, failures[0].outcome, run(mistake, failures[0].case)):
            continue
        explained = [f for f in failures if same_outcome(exercise, f.outcome, run(mistake, f.case))]
        if len(explained) <= counts.get(message, 0) or not is_convincing(explained, failures):
            continue
        # The answer cannot hold a mistake that would have spoiled a case that it passed.
        if not any(find_fault(exercise, case, run(mistake, case)) for case in passes):
            counts[message] = len(explained)
    best = [(message, count) for message, count in counts.items() if count == max(counts.values())]
    return best[0] if len(best) == 1 else ("", 0)


def is_convincing(explained: list[Failure], failures: list[Failure]) -> bool:
    """A mistake must explain every failure, or three quarters with results that chance would not give."""
    if len(explained) == len(failures):
        return True
    telling = [failure for failure in explained if is_telling(failure.outcome.result)]
    return len(telling) >= 2 and len(explained) >= 0.75 * len(failures)
