"""Telling a change that undoes a mistake from one that only helps by accident.

The words of an accidental repair would be a false cause, although the copy is right on every case.
"""

from contextlib import suppress

import numpy as np

from .change_kinds import REMOVALS
from .compare_results import as_array
from .evidence import is_finite
from .exercise import Case, Wrong
from .repair_trials import Candidate, Mistake, Numbers, Trials

PLAIN_RESIZING = ("no root", "no square", "no abs", "no log", "factor of 2")
RESIZING = (
    *("no root", "no square", "no log", "factor of 2", "not centered", "not normalized", "not unit"),
    *("no count", "no factor", "no divisor", "no term"),
)
# The kinds that say that a formula is wrong.
ARITHMETIC = (
    *RESIZING,
    *("sign", "no minus", "parentheses", "times or divided", "plus or times", "swapped", "exponent"),
    *("spare root", "spare square", "number", "variable", "mean for sum", "sum for mean", "size"),
)
# Between the rounding of float64, which is far smaller, and the error that a verdict allows.
EXACT = 1e-8
RUNS_TO_EXPLAIN = 400


def explanation(
    trials: Trials, repair: Candidate, others: Numbers = (), mistake: Mistake | None = None
) -> Candidate | None:
    """The change whose words are true: `repair` itself, another one, or none.

    Together with the changes `others`, `repair` makes the copy right, or makes it do what `mistake` does.
    """
    # These experiments must not fail because the search has used up its runs.
    trials.runs_left = max(trials.runs_left, RUNS_TO_EXPLAIN)
    if repair.kind in ARITHMETIC + REMOVALS and fails_only_by_overflow(trials, others, mistake):
        return None
    if removal := removal_in_place_of(trials, repair, others, mistake):
        return removal
    if repair.kind in RESIZING and only_makes_smaller(trials, repair, others, mistake):
        return None
    return repair


def only_work_together(trials: Trials, first: Candidate, second: Candidate) -> bool:
    """Whether one of two changes alone spoils most of the cases that the answer passes.

    Together they are then another way to calculate, and do not undo one mistake each.
    """
    if first.kind == second.kind:  # One mistake in two places can cancel itself on some cases.
        return False
    passed = range(len(trials.failures), trials.tried)
    for change in first, second:
        spoiled = [case for case in passed if not trials.fits(change.numbers, case, streak=trials.tried)]
        if len(spoiled) > len(passed) / 2:
            return True
    return False


def removal_in_place_of(
    trials: Trials, repair: Candidate, others: Numbers, mistake: Mistake | None
) -> Candidate | None:
    """A change may help only because it makes a step harmless. The mistake is then the step itself."""
    place = trials.places[repair.numbers[0]]
    for candidate in trials.candidates:
        outer = trials.places[candidate.numbers[0]]
        is_around = (outer.function, outer.line) == (place.function, place.line) and place.code in outer.code
        if candidate.kind in REMOVALS and is_around and trials.fits_all(candidate.numbers + others, mistake):
            return candidate
    return None


def only_makes_smaller(trials: Trials, repair: Candidate, others: Numbers, mistake: Mistake | None) -> bool:
    """Whether a small error remains, or another kind of change helps too, as a root and a logarithm may."""
    expected = trials.outcome_of(mistake or trials.exercise.reference, 0).result
    if not trials.exercise.judge and is_only_near(
        trials.outcome(repair.numbers + others, 0).result, expected
    ):
        return True
    place = trials.places[repair.numbers[0]]
    for rival in trials.candidates:
        is_rival = rival.kind in PLAIN_RESIZING and rival.kind != repair.kind
        is_at_same_place = trials.places[rival.numbers[0]] == place
        if is_rival and is_at_same_place and trials.fits_all(rival.numbers + others, mistake):
            return True
    return False


def is_only_near(result: object, expected: object) -> bool:
    with suppress(Wrong):
        yours, ours = as_array(result), as_array(expected)
        if yours.dtype == ours.dtype == float and yours.shape == ours.shape:
            return bool(np.abs(yours - ours).max(initial=0) > EXACT * np.abs(ours).max(initial=1))
    return False


def fails_only_by_overflow(trials: Trials, others: Numbers, mistake: Mistake | None) -> bool:
    """Whether the formula is right without the repair, and fails only where its numbers do not fit.

    A change to such a formula may avoid the overflow, as dividing before multiplying does.
    """
    passed = 0
    for position, case in enumerate(trials.cases):
        if trials.fits(others, position, mistake, streak=passed):
            passed += 1
            continue
        outcome = trials.outcome(others, position)
        if not has_small_integers(case) and (outcome.error or is_finite(outcome.result)):
            return False
    return passed > len(trials.cases) / 2


def has_small_integers(case: Case) -> bool:
    for value in case.inputs.values():
        if isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.itemsize < 4:
            return True
    return False
