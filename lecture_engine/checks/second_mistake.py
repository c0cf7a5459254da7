"""Experiments on an answer that makes one of the table's mistakes, and a second one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, update_wrapper
from typing import Any

from .easier_inputs import arrays_of, easier_input, lists_as_arrays
from .evidence import is_telling, same_outcome, unused_inputs
from .exercise import Case, Exercise
from .listed_mistakes import listed_mistake
from .mistake_pairs import mistake_pairs
from .result_relations import relation
from .runner import Failure, Outcome, find_fault, run
from .wording import as_two_mistakes


def listed_pair(
    exercise: Exercise, failures: list[Failure], passes: list[Case], must_explain_all: bool = True
) -> list[str]:
    """The two listed mistakes that together give the answer's wrong results."""
    cases = [failure.case for failure in failures]
    pairs, messages = [], {}
    for both, function in mistake_pairs(exercise):
        is_near = same_outcome(exercise, failures[0].outcome, run(function, cases[0]))
        if is_near and needs_both(exercise, both, function, cases):
            messages[as_two_mistakes(*both)] = list(both)
            pairs.append((as_two_mistakes(*both), function))
    message, explained = listed_mistake(replace(exercise, mistakes=pairs), failures, passes)
    if must_explain_all and explained < len(failures):
        return []
    return messages.get(message, [])


def needs_both(
    exercise: Exercise, both: tuple[str, str], pair: Callable[..., Any], cases: list[Case]
) -> bool:
    """One mistake can hide the other. The pair then gives the results of a single mistake."""
    singles = [mistake for message, mistake in exercise.mistakes if message in both]
    if any(gives_same_results(exercise, pair, single, cases) for single in singles):
        return False
    # A pair that loses an input which both mistakes use has not kept the meaning of each.
    lost = unused_inputs(exercise, pair, cases)
    for function in [exercise.reference, *singles]:
        if lost:
            lost -= unused_inputs(exercise, function, cases)
    return not lost


def gives_same_results(exercise: Exercise, pair: Any, other: Any, cases: list[Case]) -> bool:
    """Cases on which the pair raises an error say nothing."""
    for case in cases:
        outcome = run(pair, case)
        if outcome.error is None and not same_outcome(exercise, outcome, run(other, case)):
            return False
    return True


def distinct_pairs(exercise: Exercise, cases: list[Case]) -> list[tuple[str, Callable[..., Any]]]:
    """As further listed mistakes: the pairs that these cases tell from the right and the listed results."""
    known = [exercise.reference, *(mistake for _, mistake in exercise.mistakes)]
    pairs: list[tuple[str, Callable[..., Any]]] = []
    for both, function in mistake_pairs(exercise):
        message = as_two_mistakes(*both)
        other_order = [earlier for text, earlier in pairs if text == message]
        if not any(gives_same_results(exercise, function, other, cases) for other in known + other_order):
            pairs.append((message, function))
    return pairs


def apart_from(
    exercise: Exercise, mistake: Callable[..., Any], tried: list[tuple[Case, Outcome]]
) -> tuple[Exercise, list[Failure], list[Case]]:
    """The exercise as if this mistake were right, and the answer's failures and passes in it."""
    pretended = replace(exercise, reference=update_wrapper(partial(mistake), exercise.reference), mistakes=())
    failures, passes = [], []
    for case, outcome in tried:
        theirs = run(mistake, case)
        if theirs.result is None or find_fault(pretended, case, Outcome(theirs.result)):
            continue  # The mistake has no result here with which to compare.
        if fault := find_fault(pretended, case, outcome):
            failures.append(Failure(case, outcome, fault))
        else:
            passes.append(case)
    return pretended, failures, passes


def possible_mistakes(exercise: Exercise, passes: list[Case]) -> list[tuple[str, Any]]:
    """The answer cannot hold a mistake that would have spoiled a case that it passed."""
    if exercise.judge:
        return []
    return [
        (message, mistake)
        for message, mistake in exercise.mistakes
        if not any(find_fault(exercise, case, run(mistake, case)) for case in passes)
    ]


def listed_and_easier_input(
    exercise: Exercise, answer: Any, failures: list[Failure], passes: list[Case]
) -> list[str]:
    """A listed mistake that explains some failures, and all the others once their inputs are easier."""
    found = []
    for message, mistake in possible_mistakes(exercise, passes):
        pretended, rest, explained = apart_from(exercise, mistake, [(f.case, f.outcome) for f in failures])
        telling = [case for case in explained if is_telling(run(mistake, case).result)]
        is_evident = len(telling) >= 2 and len(explained) >= len(rest)
        if all(has_text(failure.case) for failure in rest):
            continue  # Text may only make the same mistake raise an error, as in taking its maximum.
        if is_evident and (finding := easier_input(pretended, answer, rest)):
            found.append([message, f"apart from that, {finding}"])
    return found[0] if len(found) == 1 else []


def has_text(case: Case) -> bool:
    arrays = arrays_of(case) | lists_as_arrays(case)
    return any(array.dtype.kind == "U" for array in arrays.values())


def listed_and_relation(exercise: Exercise, failures: list[Failure], passes: list[Case]) -> list[str]:
    """A listed mistake whose results differ from the answer's in one simple way, such as a factor."""
    if exercise.parts:  # A relation is one of a single part, and says nothing about the others.
        return []
    tried = [(failure.case, failure.outcome) for failure in failures]
    tried += [(case, run(exercise.reference, case)) for case in passes]
    found = {}
    for message, mistake in possible_mistakes(exercise, passes):
        pretended, rest, explained = apart_from(exercise, mistake, tried)
        has_all_results = len(rest) + len(explained) == len(tried)
        if rest and has_all_results and (description := relation(pretended, rest, explained)):
            found[message] = [message, f"apart from that, {description.removeprefix('each time, ')}"]
    return next(iter(found.values())) if len(found) == 1 else []
