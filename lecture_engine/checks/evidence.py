"""How much it proves when two results are the same."""

from contextlib import suppress
from typing import Any

import numpy as np

from .compare_results import agree, as_array
from .exercise import Case, Exercise, Named, Wrong, call
from .runner import Outcome, run


def same_outcome(exercise: Exercise, yours: Outcome, other: Outcome) -> bool:
    """Whether two calls gave the same result, or raised the same error."""
    if isinstance(yours.error, Named) or yours.changed:
        return False
    if yours.error is not None or other.error is not None:
        return repr(yours.error) == repr(other.error)
    if other.result is None:
        return False
    if exercise.alike:
        with suppress(Wrong):
            return exercise.alike(yours.result, other.result)
    return agree(yours.result, other.result, exercise.parts, exercise.slack)


def is_telling(result: Any) -> bool:
    """Whether two different mistakes are unlikely to give this same result."""
    return is_finite(result) and not is_guessable(result)


def is_guessable(result: Any) -> bool:
    """Whether a result is a few labels or small whole numbers, which two mistakes can share by chance."""
    try:
        values = as_array(result)
    except Wrong:
        return False
    if values.size > 3:
        return False
    return values.dtype.kind in "bU" or bool(np.isin(values, np.arange(-99, 100)).all())


def is_finite(result: Any) -> bool:
    """Whether there is a result, with no nan and no infinity. Very different mistakes end in those."""
    if isinstance(result, tuple | list):
        return all(is_finite(part) for part in result)
    try:
        values = as_array(result)
    except Wrong:
        return False
    return values.dtype.kind != "f" or bool(np.isfinite(values).all())


def unused_inputs(exercise: Exercise, function: Any, cases: list[Case], use: Any = call) -> set[str]:
    """The inputs whose changes, on the first few cases, give results but never another result."""
    changed, matter = set(), set()
    for case in cases[:4]:
        before = run(function, case, use)
        for name, value in case.inputs.items():
            for other in other_values(value):
                after = run(function, case.changed([name], [other]), use)
                if before.error is None and after.error is None:
                    changed.add(name)
                    if not same_outcome(exercise, before, after):
                        matter.add(name)
    return changed - matter


def other_values(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray) and value.ndim:
        return [np.roll(value, 1), np.flip(value)]
    return [value + 1] if type(value) in (int, float) else []
