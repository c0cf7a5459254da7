"""Experiments on the code: does a small change to a copy of the answer make it right?

A change is named only if the copy is then right on every case, or is left with a mistake that has a name.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np

from .accidental_repairs import explanation, only_work_together
from .change_kinds import COMMON, KINDS, RARE, REMOVALS
from .changed_answer import ChangedAnswer, Runaway
from .compare_results import as_array
from .easier_inputs import easier_input
from .evidence import is_finite, is_guessable, is_telling, unused_inputs
from .exercise import Wrong, fingerprint
from .repair_trials import FEW_TURNS, Candidate, Mistake, Numbers, Trials
from .runner import Failure, Outcome, find_fault

MOST_PLACES = 3
MOST_PARTIAL_REPAIRS = 3
MOST_ALIKE = 2  # Of the changes that give the same result, so many are tried in pairs.
LEAST_CURES = 3
RUNS_TO_CHOOSE_WORDS = 200
RAREST_PAIR = RARE + COMMON  # Two rare changes could fit together by chance, and undo some other mistake.


def one_repair(trials: Trials) -> str:
    """The mistake that one change undoes. If it can be undone in several lines, they are all given."""
    for _, candidates in groupby(trials.candidates, key=lambda candidate: candidate.kind):
        repairs = [each for each in candidates if trials.fits_all(each.numbers)]
        explanations = {repair: explanation(trials, repair) for repair in repairs}
        repairs = [repair for repair in repairs if explanations[repair]]
        if repairs and (removal := explanations[repairs[0]]) and removal.kind in REMOVALS:
            return describe(trials, removal.kind, removal.numbers)
        if singles := [repair for repair in repairs if len(repair.numbers) == 1]:
            by_line: dict[tuple[str, int], int] = {}
            for repair in singles:
                place = trials.places[repair.numbers[0]]
                by_line.setdefault((place.function, place.line), repair.numbers[0])
            return describe(trials, repairs[0].kind, tuple(by_line.values())[:MOST_PLACES], "or")
        if repairs:
            return describe_needed(trials, repairs[0])
    return ""


def describe(trials: Trials, kind: str, numbers: Numbers, joint: str = "and") -> str:
    """The first sentence is the same for all who made this mistake, so that a class report can count it."""
    wheres = []
    for place in (trials.places[number] for number in numbers):
        function = "" if place.function == trials.exercise.name else f" of `{place.function}`"
        wheres.append(f"`{place.code}` in line {place.line}{function}")
    return f"{KINDS[kind].words} Look at {f', {joint} at '.join(dict.fromkeys(wheres))}."


def describe_needed(
    trials: Trials, repair: Candidate, others: Numbers = (), mistake: Mistake | None = None
) -> str:
    """A change in several places may include some that were right already."""
    needed = repair.numbers
    for number in repair.numbers:
        fewer = tuple(other for other in needed if other != number)
        if fewer and trials.fits_all(fewer + others, mistake):
            needed = fewer
    return describe(trials, repair.kind, needed)


def repair_and_listed(trials: Trials) -> list[str]:
    """A change after which the copy does exactly what a listed mistake does."""
    with_result = [each for each in trials.candidates if trials.outcome(each.numbers, 0).result is not None]
    by_result: dict[Any, list[Candidate]] = {}
    for candidate in with_result:
        by_result.setdefault(fingerprint(trials.outcome(candidate.numbers, 0).result), []).append(candidate)
    found = {}
    for message, mistake in trials.exercise.mistakes:
        near = [group for group in by_result.values() if trials.fits(group[0].numbers, 0, mistake)]
        if not near or not can_be_part(trials, mistake) or trials.fits_all((), mistake):
            continue
        repairs = [each for group in near for each in group if trials.fits_all(each.numbers, mistake)]
        # If switching a step off leads to this mistake, then the change made it, and not the learner.
        if repairs and not any(repair.kind in REMOVALS for repair in repairs):
            repair = min(repairs, key=trials.candidates.index)
            if KINDS[repair.kind].is_drastic or ignores_more(trials, mistake):
                continue
            is_explained = explanation(trials, repair, mistake=mistake) == repair
            if is_explained and not is_made_by(trials, mistake, repair):
                found[message] = repair, mistake
    if len(found) != 1:
        return []
    ((message, (repair, mistake)),) = found.items()
    return [message, describe_needed(trials, repair, mistake=mistake)]


def is_made_by(trials: Trials, mistake: Mistake, repair: Candidate) -> bool:
    """Whether another change to the same code avoids this mistake, as rounding up does for rounding down.

    The change has then exchanged the learner's mistake for the listed one.
    """
    spoiled = spoiled_by(trials, mistake)
    place = trials.places[repair.numbers[0]]
    for rival in trials.candidates:
        is_at_same_place = trials.places[rival.numbers[0]] == place
        if is_at_same_place and spoiled and all(trials.fits(rival.numbers, position) for position in spoiled):
            return True
    return False


def spoiled_by(trials: Trials, mistake: Mistake) -> list[int]:
    """The positions of the tried cases on which a listed mistake is wrong."""
    spoiled = []
    for position, case in enumerate(trials.cases[: trials.tried]):
        if find_fault(trials.exercise, case, trials.outcome_of(mistake, position)):
            spoiled.append(position)
    return spoiled


def can_be_part(trials: Trials, mistake: Mistake) -> bool:
    """Whether the answer fails where this mistake does, and the mistake gives more than zeros or nan."""
    values, spoiled = set(), spoiled_by(trials, mistake)
    for position in range(trials.tried):
        outcome = trials.outcome_of(mistake, position)
        if is_finite(outcome.result):
            first_part = outcome.result[0] if trials.exercise.parts else outcome.result
            with suppress(Wrong):
                values.update(np.unique(as_array(first_part)).tolist())
    passed = [position for position in spoiled if position >= len(trials.failures)]
    return len(values) >= 3 and len(passed) <= len(spoiled) / 2  # Two mistakes can cancel now and then.


def ignores_more(trials: Trials, mistake: Mistake) -> bool:
    """Whether the mistake ignores an input that the answer uses. The answer cannot hold it then."""
    exercise = trials.exercise
    ignored = unused_inputs(exercise, mistake, trials.cases)
    if not ignored or all(trials.outcome((), position).error for position in range(min(4, trials.tried))):
        return False  # An answer that raises an error does not show which inputs it uses.
    return bool(ignored - unused_inputs(exercise, trials.answer, trials.cases, exercise.use))


def two_repairs(trials: Trials) -> list[str]:
    """Two changes that together make the copy right. If they are of one kind, they are one mistake."""
    for first, second, position in pairs_to_try(trials):
        if trials.runs_left <= 0:
            break
        both = first.numbers + second.numbers
        if trials.fits(both, position) and trials.fits_all(both):
            if trials.places[first.numbers[0]] == trials.places[second.numbers[0]]:
                continue  # Two changes to one piece of code write it anew. That shows no two mistakes.
            trials.runs_left += RUNS_TO_CHOOSE_WORDS
            first_named = explanation(trials, best_named(trials, first, second), second.numbers)
            if first_named is None:
                return []
            second_named = explanation(trials, best_named(trials, second, first_named), first_named.numbers)
            if second_named is None or only_work_together(trials, first_named, second_named):
                return []
            first, second = first_named, second_named
            if first.kind == second.kind:
                return [describe_needed(trials, Candidate(first.kind, first.numbers + second.numbers))]
            return [
                describe_needed(trials, first, second.numbers),
                describe_needed(trials, second, first.numbers),
            ]
    return []


def best_named(trials: Trials, repair: Candidate, partner: Candidate) -> Candidate:
    """Of the changes that do the same as this one, that of the preferred kind."""
    for candidate in trials.candidates[: trials.candidates.index(repair)]:
        is_alike = mark(trials, candidate.numbers) == mark(trials, repair.numbers)
        if is_alike and trials.fits_all(candidate.numbers + partner.numbers):
            return candidate
    return repair


def pairs_to_try(trials: Trials) -> Iterator[tuple[Candidate, Candidate, int]]:
    """Two candidates and the case on which to try them first. There are too many, so the likeliest lead."""
    candidates = [each for each in trials.candidates if not is_runaway(trials.outcome(each.numbers, 0))]
    before = trials.closeness(())
    moving = []  # Those that give the first case a result of their own, which is no further from the goal.
    seen = Counter({mark(trials, ()): MOST_ALIKE})
    for candidate in sorted(candidates, key=lambda each: (rarity(each), each.kind not in REMOVALS)):
        if (
            trials.closeness(candidate.numbers) >= before
            and seen[mark(trials, candidate.numbers)] < MOST_ALIKE
        ):
            seen[mark(trials, candidate.numbers)] += 1
            moving.append(candidate)
    # While there is an error, a change to a later line shows no effect.
    without_effect = [each for each in candidates if mark(trials, each.numbers) == mark(trials, ())]
    harmless = [each for each in candidates if trials.closeness(each.numbers) >= before]

    pairs = []
    for rank, first in enumerate(partial_repairs(trials)):
        position = trials.streak(first.numbers)
        pairs += [(rank + rarity(second) / 2, first, second, position) for second in candidates]
    for number, first in enumerate(moving):
        if trials.closeness(first.numbers) > before:
            seconds = harmless if before else without_effect + moving
            pairs += [(rarity(first) + rarity(second) - 1, first, second, 0) for second in seconds]
        elif before:
            pairs += [(rarity(first) + rarity(second), first, second, 0) for second in moving[number + 1 :]]
        else:  # It leads to another error.
            pairs += [(rarity(first) + rarity(second) + 1, first, second, 0) for second in without_effect]
    tried = set()
    # The same mistake in two places is nearly as likely as in one.
    pairs = [
        (min(cost, rarity(a) + 1) if a.kind == b.kind else cost, a, b, case) for cost, a, b, case in pairs
    ]
    for cost, first, second, position in sorted(pairs, key=lambda pair: pair[0]):
        pair = frozenset([first, second])
        if cost <= RAREST_PAIR and pair not in tried and set(first.numbers).isdisjoint(second.numbers):
            tried.add(pair)
            yield first, second, position


def rarity(candidate: Candidate) -> int:
    return KINDS[candidate.kind].rarity


def is_runaway(outcome: Outcome) -> bool:
    # By name, since an error from the grader's sandbox has a class of its own.
    return type(outcome.error).__name__ == Runaway.__name__


def mark(trials: Trials, numbers: Numbers) -> Any:
    """Something that is equal for copies that behave alike. A small count needs more cases to show that."""
    outcome = trials.outcome(numbers, 0)
    if outcome.error is not None:
        return type(outcome.error).__name__, str(outcome.error)
    positions = range(min(3, len(trials.cases))) if is_guessable(outcome.result) else [0]
    return fingerprint([trials.outcome(numbers, position).result for position in positions])


def partial_repairs(trials: Trials) -> list[Candidate]:
    """The changes that make the first case right, but not all. Those that get furthest lead."""
    curing = [each for each in trials.candidates if 0 < trials.streak(each.numbers) < len(trials.cases)]
    curing.sort(key=lambda each: -trials.streak(each.numbers))
    return curing[:MOST_PARTIAL_REPAIRS]


def repair_and_easier_input(trials: Trials) -> list[str]:
    """A change that cures some failures, and all the others once their inputs are easier."""
    exercise = trials.exercise
    for repair in partial_repairs(trials):
        if KINDS[repair.kind].is_drastic or len(repair.numbers) > 1:
            continue
        copy = ChangedAnswer(trials.answer, repair.numbers, FEW_TURNS)
        rest = []
        cured = set()  # Results, since the hard inputs often repeat a case in another form.
        for position, case in enumerate(trials.cases[: trials.tried]):
            outcome = copy.run(case, exercise.use)
            if fault := find_fault(exercise, case, outcome):
                rest.append(Failure(case, outcome, fault))
            elif position < len(trials.failures) and is_telling(outcome.result):
                cured.add(fingerprint(outcome.result))
        if len(cured) >= LEAST_CURES and rest and (second := easier_input(exercise, copy, rest)):
            return [describe(trials, repair.kind, repair.numbers), f"apart from that, {second}"]
    return []
