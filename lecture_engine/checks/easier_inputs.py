"""Experiments on the input: does a wrong answer become right when one difficulty is taken away?"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .case_inputs import flat, floats
from .compare_results import as_array
from .evidence import is_guessable
from .exercise import Case, Exercise, fingerprint
from .hard import KEEPS_ITS_TYPE
from .runner import RIGHT, Failure, find_fault, run, status

Changes = Iterator[tuple[str, dict[str, Any]]]  # A finding, and the inputs that would show it.
MOST_ROWS_APART = 12
LEAST_GUESSABLE_CURES = 3  # A label or a small count can become right by chance.
OVERFLOWS = (
    "your code is right on the same numbers in a wider type, so a small integer type overflows. "
    "In uint8, 10 - 20 gives 246, and in int16, 200 * 200 is negative. Convert to floats before you "
    "compute: a result that wraps around cannot be mended afterwards."
)
NEEDS_ROWS = (
    "your code is right when each entry along the first axis is flattened to one row, so the mistake lies "
    "in how it treats the further axes."
)
NEEDS_ARRAYS = (
    "your code is right when the same values come as arrays. Plain lists have no shape, and do not "
    "compute or compare entry by entry."
)
NEEDS_LISTS = (
    "your code is right when `{}` is made of plain lists, but it gets arrays. An array is not a list: "
    "`+` joins two lists, but adds to an array entry by entry, and an array has no `append`, `count` or "
    "`index`. Convert with `list(...)`, or join arrays with np.concatenate."
)


def easier_input(exercise: Exercise, answer: Any, failures: list[Failure]) -> str:
    """What was found by the first experiment that cures the first failure, and all others that it changes."""
    trials: dict[str, list[Case]] = {}
    for failure in failures:
        for finding, case in easier_cases(exercise, failure.case):
            if failure is failures[0] or finding in trials:
                trials.setdefault(finding, []).append(case)
        if not trials:
            break
    for finding, cases in trials.items():
        if is_more_than_chance(exercise, cases) and status(exercise, answer, cases) == RIGHT:
            return finding
    return ""


def is_more_than_chance(exercise: Exercise, cases: list[Case]) -> bool:
    """Whether a wrong answer is unlikely to be right on all these cases by luck."""
    if len(cases) >= LEAST_GUESSABLE_CURES:
        return True
    results = [run(exercise.reference, case).result for case in cases]
    return any(not is_guessable(result) or as_array(result).dtype.kind == "f" for result in results)


def lists_for_arrays(exercise: Exercise, answer: Any, failures: list[Failure]) -> str:
    """Name the input that cures every failure when it comes as plain lists."""

    def is_cured(name: str, convert: Callable[[Any], Any], cases: list[Case]) -> bool:
        for case in cases:
            converted = case.changed([name], [convert(case.inputs[name])])
            if find_fault(exercise, case, run(answer, converted, exercise.use)):
                return False
        return True

    cases = [failure.case for failure in failures]
    for name, value in cases[0].inputs.items():
        if not is_made_of_arrays(value) or not is_cured(name, to_lists, cases):
            continue
        # A list also frees its integers from their type. If floats cure too, the type was to blame.
        holds_integers = isinstance(value, np.ndarray) and value.dtype.kind in "iu"
        if holds_integers and is_cured(name, floats, cases[:1]):
            return ""
        return NEEDS_LISTS.format(name)
    return ""


def is_made_of_arrays(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, np.ndarray) for item in items)


def to_lists(value: Any) -> Any:
    if isinstance(value, list):
        return [to_lists(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def easier_cases(exercise: Exercise, case: Case) -> Iterator[tuple[str, Case]]:
    """Pairs of a finding and a case that would show it. The exercise must make sense on that case."""
    for experiment in wider_types, without_hard_inputs, other_forms, rows_apart:
        for finding, inputs in experiment(exercise, case):
            easier = Case("", case.inputs | inputs, case.withheld)
            if fingerprint(easier.inputs) == fingerprint(case.inputs):
                continue
            outcome = run(exercise.reference, easier)
            if outcome.error is None and not outcome.warning:
                yield finding, easier


def wider_types(exercise: Exercise, case: Case) -> Changes:
    narrow = {name: array for name, array in arrays_of(case).items() if array.dtype == np.uint8}
    yield OVERFLOWS, {name: array.astype(np.int64) for name, array in narrow.items()}
    yield KEEPS_ITS_TYPE, {name: array.astype(float) for name, array in narrow.items()}


def without_hard_inputs(exercise: Exercise, case: Case) -> Changes:
    """A kind of hard input works on arrays, so lists and integers are converted for it, and back again."""
    converted = lists_as_arrays(case)
    converted |= {name: np.array(value) for name, value in case.inputs.items() if type(value) is int}
    for kind in exercise.hard:
        arrays = Case("", case.inputs | converted, ()).arrays(kind.names)
        if kind.ease and arrays:
            eased: dict[str, Any] = dict(zip(kind.names, kind.ease(arrays), strict=True))
            for name in eased.keys() & converted.keys():
                eased[name] = eased[name].tolist()
            yield kind.finding, eased


def other_forms(exercise: Exercise, case: Case) -> Changes:
    arrays = arrays_of(case)
    stacks = {name: array for name, array in arrays.items() if array.ndim > 2 and array.size}
    example_shapes = {stack.shape[1:] for stack in stacks.values()}
    examples = {name: array.ravel() for name, array in arrays.items() if array.shape in example_shapes}
    yield NEEDS_ROWS, examples | {name: flat(stack) for name, stack in stacks.items()}
    yield NEEDS_ARRAYS, lists_as_arrays(case)


def rows_apart(exercise: Exercise, case: Case) -> Changes:
    for kind in exercise.hard:
        arrays = case.arrays(kind.names)
        if kind.finding_apart and arrays and len(arrays[0]) <= MOST_ROWS_APART:
            for row in range(len(arrays[0])):
                yield kind.finding_apart, {name: case.inputs[name][row : row + 1] for name in kind.names}


def arrays_of(case: Case) -> dict[str, np.ndarray]:
    return {name: value for name, value in case.inputs.items() if isinstance(value, np.ndarray)}


def lists_as_arrays(case: Case) -> dict[str, np.ndarray]:
    """The inputs that are lists of single values, as arrays."""
    return {
        name: np.array(value)
        for name, value in case.inputs.items()
        if isinstance(value, list) and all(map(np.isscalar, value))
    }
