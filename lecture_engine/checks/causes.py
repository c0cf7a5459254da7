"""Finding out why an answer is wrong. A false cause is worse than none, so each needs an experiment.

The experiments compare its results with those of the table's mistakes and with the right ones, give it easier
inputs, and make small changes to a copy of its code. The answer itself is never changed.
"""

import warnings
from typing import Any

import numpy as np

from .change_kinds import KINDS
from .compare_results import as_array, as_parts
from .easier_inputs import easier_input, lists_for_arrays
from .evidence import is_guessable, is_telling, same_outcome
from .exercise import Case, Exercise, Wrong, fingerprint
from .listed_mistakes import listed_mistake
from .repair_trials import Trials
from .repairs import one_repair, repair_and_easier_input, repair_and_listed, two_repairs
from .result_relations import only_wrong_part, relation
from .runner import Failure, find_fault, run
from .second_mistake import listed_and_easier_input, listed_and_relation, listed_pair
from .wording import as_two_mistakes, paragraph

UNSTEADY = (
    "your code gives different results when it is called twice with the same input. Look for something that "
    "lasts from one call to the next (a variable outside the function, or a list as a default value), for "
    "random numbers, or for an array from np.empty that is not filled."
)


@np.errstate(all="ignore")
def find_cause(exercise: Exercise, answer: Any, failures: list[Failure], passes: list[Case]) -> str:
    """A paragraph on the cause of the first failure, or an empty string. The strongest evidence wins."""
    if is_unsteady(exercise, answer, failures[0]):  # No other experiment could be trusted.
        return paragraph(f"Likely cause: {UNSTEADY}")
    if is_guessable(failures[0].outcome.result):
        failures, passes = with_further_cases(exercise, answer, failures, passes)
    with warnings.catch_warnings(action="ignore"):  # Those of the listed mistakes are not the learner's.
        causes = find_mistakes(exercise, answer, failures, passes)
    if len(causes) == 2:
        causes = [as_two_mistakes(*causes)]
    if causes:
        return "\n\n".join(map(paragraph, f"Likely cause: {causes[0]}".split("\n\n")))
    return paragraph(only_wrong_part(exercise, failures))


def find_mistakes(exercise: Exercise, answer: Any, failures: list[Failure], passes: list[Case]) -> list[str]:
    """The words for one mistake, for two, or for none. One mistake that explains everything comes first."""
    listed, explained = listed_mistake(exercise, failures, passes)
    if explained == len(failures):
        return [listed]
    if lists := lists_for_arrays(exercise, answer, failures):
        return [lists]
    comparable = [failure for failure in failures if is_comparable(failure, failures[0])]
    listed, _ = listed_mistake(exercise, comparable, passes)
    if not listed:
        listed, _ = listed_mistake(exercise, without_slips_of_shape(exercise, comparable), passes)
    symptom = (
        listed
        or relation(exercise, comparable, passes)
        or easier_input(exercise, answer, failures)
        or ignored_input(exercise, answer, comparable, passes)
    )
    trials = Trials(exercise, answer, failures, passes)
    if repair := one_repair(trials):
        # A listed mistake has its own words, and a symptom of integers says all. Only the place is added.
        if listed or (symptom and repair.startswith(KINDS["integers"].words)):
            return [f"{symptom} {repair[repair.index('Look at `') :]}"]
        return [after_symptom(symptom, repair)]
    two = (
        listed_pair(exercise, failures, passes)
        or repair_and_listed(trials)
        or listed_and_easier_input(exercise, answer, failures, passes)
    )
    if two or listed:
        return two or [listed]
    repairs = two_repairs(trials)
    if len(repairs) == 1:  # It is one mistake in two places.
        return [after_symptom(symptom, repairs[0])]
    two = repairs or listed_pair(exercise, comparable, passes, must_explain_all=False)
    if two or symptom:
        return two or [symptom]
    return listed_and_relation(exercise, comparable, passes) or repair_and_easier_input(trials)


def after_symptom(symptom: str, repair: str) -> str:
    return f"{symptom} {repair[0].upper()}{repair[1:]}" if symptom else repair


def is_unsteady(exercise: Exercise, answer: Any, failure: Failure) -> bool:
    """Whether the same input gives another result the second time, although only one result is right."""
    if exercise.judge or failure.outcome.result is None:
        return False
    again = run(answer, failure.case, exercise.use)
    return same_outcome(exercise, again, again) and not same_outcome(exercise, failure.outcome, again)


def with_further_cases(
    exercise: Exercise, answer: Any, failures: list[Failure], passes: list[Case]
) -> tuple[list[Failure], list[Case]]:
    """The failures and passes, together with those on some new inputs."""
    failures, passes = list(failures), list(passes)
    tried = {fingerprint(case.inputs) for case in passes + [failure.case for failure in failures]}
    for case in exercise.further_cases():
        if fingerprint(case.inputs) in tried:
            continue
        outcome = run(answer, case, exercise.use)
        if fault := find_fault(exercise, case, outcome):
            failures.append(Failure(case, outcome, fault))
        else:
            passes.append(case)
    return failures, passes


def is_comparable(failure: Failure, first: Failure) -> bool:
    """Bytes and errors often come from a second mistake, which should not hide the first."""

    def has_bytes(case: Case) -> bool:
        return any(getattr(value, "dtype", None) == np.uint8 for value in case.inputs.values())

    if failure.outcome.result is None and first.outcome.result is not None:
        return False
    return has_bytes(first.case) or not has_bytes(failure.case)


def without_slips_of_shape(exercise: Exercise, failures: list[Failure]) -> list[Failure]:
    """Leave out results of a wrong shape, if the first has the right shape and values that prove much.

    An axis that is lost only on some inputs, such as those with one feature, is a second mistake.
    """

    def has_right_shape(failure: Failure) -> bool:
        expected = run(exercise.reference, failure.case).result
        return shapes(failure.outcome.result, exercise.parts) == shapes(expected, exercise.parts)

    if not is_telling(failures[0].outcome.result) or not has_right_shape(failures[0]):
        return failures
    kept = [failure for failure in failures if has_right_shape(failure)]
    return kept if len(kept) >= 2 else failures


def shapes(result: Any, parts: tuple[str, ...]) -> list[tuple[int, ...]]:
    """The shape of each part of a result, or nothing if it is not made of arrays."""
    try:
        return [as_array(part).shape for part in (as_parts(result, parts) if parts else [result])]
    except Wrong:
        return []


def ignored_input(exercise: Exercise, answer: Any, failures: list[Failure], passes: list[Case]) -> str:
    """Name the input that changes the right result, but never the answer's."""
    if exercise.judge and not exercise.alike:
        return ""
    if failures[0].outcome.result is None:  # An unused input would not explain the error that is shown.
        return ""
    telling = [failure.case for failure in failures if is_telling(failure.outcome.result)][:6]
    ignored = [name for name in exercise.parameters if is_ignored(exercise, answer, telling, passes, name)]
    if len(ignored) != 1:
        return ""
    return f"your result stays the same when `{ignored[0]}` changes, but the right result depends on it."


def is_ignored(exercise: Exercise, answer: Any, failed: list[Case], passed: list[Case], name: str) -> bool:
    """Whether no change to this input moves the answer's result. Two failed cases have to confirm it."""
    confirmations = 0
    for position, case in enumerate(failed + passed[:6]):
        others = changes_that_matter(exercise, case, name)
        if not others:
            continue
        yours = fingerprint(run(answer, case, exercise.use).result)
        if any(fingerprint(run(answer, other, exercise.use).result) != yours for other in others):
            return False
        if position < len(failed):
            confirmations += 1
    return confirmations >= 2


def changes_that_matter(exercise: Exercise, case: Case, name: str) -> list[Case]:
    """The case with other values of one input, where those give another right result."""
    value = case.inputs[name]
    if isinstance(value, bool):
        values = [not value]
    elif isinstance(value, float) or getattr(value, "dtype", None) == np.float64:
        values = [value**2 + 1, 1 / (value**2 + 2)]  # The second one puts the values in the opposite order.
    else:
        return []
    before, others = run(exercise.reference, case), []
    for new_value in values:
        other = case.changed([name], [new_value])
        after = run(exercise.reference, other)
        if after.error is None and not same_outcome(exercise, before, after):
            others.append(other)
    return others
