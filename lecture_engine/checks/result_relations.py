"""Experiments on the result: is a wrong one the right one transposed, scaled, shifted or reversed?"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .compare_results import agree, as_array, as_parts
from .evidence import is_finite
from .exercise import Array, Case, Exercise, Wrong
from .runner import Failure

LEAST_EVIDENCE = 3  # Different wrong numbers, or wrong shapes. Fewer could fit a relation by chance.
FORMS: dict[str, Callable[[Array], Array]] = {
    "is the expected one transposed. What should each row stand for?": np.transpose,
    "has the right values, and a spare axis of length 1.": lambda a: a[:, None],
    "has the right values, and a spare first axis of length 1.": lambda a: a[None],
    "has the right values, but has lost an axis of length 1.": np.squeeze,
    "has the right values, but all in one row.": np.ravel,
    "is the expected one with every sign reversed.": np.negative,
    "is the expected one without its signs.": np.abs,
    "is the expected one in reverse order along its first axis.": lambda a: a[::-1],
    "is the expected one in reverse order along its last axis.": lambda a: a[..., ::-1],
    "lacks the last of the expected entries. Where does your range or slice end?": lambda a: a[:-1],
    "lacks the first of the expected entries. Positions start at 0.": lambda a: a[1:],
    "lacks the last of the expected columns. Where does your range or slice end?": lambda a: a[:, :-1],
    "is only the first of the expected entries.": lambda a: a[0],
    "holds only the first of the expected entries.": lambda a: a[:1],
    "is only the last of the expected entries.": lambda a: a[-1],
    "is the square of the expected one.": np.square,
    "is the square root of the expected one.": np.sqrt,
    "is what you get by applying exp to the expected one: it is not a logarithm yet.": np.exp,
    "is the logarithm of the expected one.": np.log,
    "is 1 minus the expected one.": lambda a: 1 - a,
    "is 1 divided by the expected one.": lambda a: 1 / a,
    "is the expected one with its fractions cut off, as integers do.": np.trunc,
    "is the expected one rounded to whole numbers.": np.round,
    **{
        f"is the expected one rounded to {n} decimal places. Keep all the digits.": lambda a, n=n: a.round(n)
        for n in (1, 2, 3, 4)
    },
    "is the sum of the expected entries. They should stay apart.": np.sum,
    "is the mean of the expected entries. They should stay apart.": np.mean,
    "is the expected one with its logarithms to base 2. Use natural ones.": lambda a: a / np.log(2),
    "is the expected one with its logarithms to base 10. Use natural ones.": lambda a: a / np.log(10),
}
BY_COUNT: dict[str, Callable[[float], float]] = {
    "times {}. Is a division missing, or is a sum in place of a mean?": lambda n: n,
    "divided by {}. Is there a spare division, or a mean in place of a sum?": lambda n: 1 / n,
    "times n / (n - 1), where n is {}. Look at what you divide by.": lambda n: n / (n - 1),
    "times (n - 1) / n, where n is {}. Look at what you divide by.": lambda n: (n - 1) / n,
}


class Pair(NamedTuple):
    yours: Array
    ours: Array
    case: Case


def relation(exercise: Exercise, failures: list[Failure], passes: list[Case]) -> str:
    """How the results differ from the right ones, if they do so in the same way on every case."""
    if exercise.judge or not is_finite(failures[0].outcome.result):
        return ""
    results = [(f.case, f.outcome.result) for f in failures if f.outcome.result is not None]
    results += [(case, exercise.reference(*case.inputs.values())) for case in passes]
    try:
        parts = _pairs_by_part(exercise, results)
    except Wrong:  # Some result does not consist of arrays.
        return ""
    for name, pairs in parts.items():
        if agree(pairs[0].yours, pairs[0].ours):
            continue
        for other_name, others in parts.items():
            if all(agree(mine.yours, other.ours) for mine, other in zip(pairs, others, strict=True)):
                return f"you return `{other_name}` in the place of `{name}`. Mind their order."
        if description := _description(pairs):
            what = f"your `{name}`" if name else "your result"
            return f"each time, {what} {description}"
    return ""


def only_wrong_part(exercise: Exercise, failures: list[Failure]) -> str:
    """Where there are several results and just one is ever wrong, a sentence that names it."""
    if exercise.judge or not exercise.parts or any(failure.outcome.changed for failure in failures):
        return ""
    try:
        parts = _pairs_by_part(exercise, [(failure.case, failure.outcome.result) for failure in failures])
    except Wrong:
        return ""
    wrong = [name for name, pairs in parts.items() if not all(agree(p.yours, p.ours) for p in pairs)]
    if len(wrong) != 1:
        return ""
    return f"Only your `{wrong[0]}` is wrong. The rest is right on every input that the check tried."


def _pairs_by_part(exercise: Exercise, results: list[tuple[Case, Any]]) -> dict[str, list[Pair]]:
    """Each result beside the right one, under the name of its part. A single result has the name ""."""
    parts: dict[str, list[Pair]] = {name: [] for name in exercise.parts or [""]}
    for case, result in results:
        expected = exercise.reference(*case.inputs.values())
        yours, ours = [result], [expected]
        if exercise.parts:
            yours, ours = as_parts(result, exercise.parts), list(expected)
        for pairs, your_part, our_part in zip(parts.values(), yours, ours, strict=True):
            pairs.append(Pair(as_array(your_part), as_array(our_part), case))
    return parts


def _description(pairs: list[Pair]) -> str:
    """The first relation that holds for all the pairs of numbers, or an empty string."""
    if "U" in (pairs[0].yours.dtype.kind, pairs[0].ours.dtype.kind) or not is_finite(pairs[0].yours):
        return ""
    pairs = [
        Pair(yours.astype(float), ours.astype(float), case)
        for yours, ours, case in pairs
        if "U" not in (yours.dtype.kind, ours.dtype.kind)
    ]
    wrong = [pair for pair in pairs if not agree(pair.yours, pair.ours)]
    wrong_numbers = {number for pair in wrong for number in pair.yours[np.isfinite(pair.yours)][:50]}
    reshaped = [pair for pair in wrong if pair.yours.shape != pair.ours.shape and np.any(pair.ours)]
    if len(wrong_numbers) < LEAST_EVIDENCE and len(reshaped) < LEAST_EVIDENCE:
        return ""
    for text, make in _fixed_relations(wrong[0]):
        if all(_gives(make, pair) for pair in pairs):
            return text
    if all(agree(pair.yours.ravel(), pair.ours.ravel()) for pair in pairs):
        return "has the right values in the right order, and only its shape is wrong."
    if all(agree(pair.yours, pair.ours) or agree(-pair.yours, pair.ours) for pair in pairs):
        if all(pair.ours.ndim == 1 for pair in pairs):
            return (
                "is either the expected vector or its opposite, so its sign is left to chance. Decide which "
                "way it must point. An eigenvector, for example, can come with either sign."
            )
        return "is the expected one or its negative. Look at what decides its sign."
    if all(pair.yours.ndim and agree(pair.yours[:-1], pair.ours) for pair in pairs):
        return "has one more entry after the expected ones. Where does your range or slice end?"
    if all(pair.yours.shape == pair.ours.shape and is_finite(pair.yours) for pair in pairs):
        return _fitted_relation(pairs, wrong)
    return ""


def _gives(make: Callable[[Pair], Array], pair: Pair) -> bool:
    """Whether `make` turns the right result into the learner's."""
    try:
        made = make(pair)
    except (ArithmeticError, LookupError, ValueError):  # It does not apply to this shape.
        return False
    return pair.yours.shape == np.shape(made) and agree(pair.yours, made)


def _fixed_relations(first: Pair) -> Iterator[tuple[str, Callable[..., Array]]]:
    """Descriptions, each with a function that makes the wrong result from the right one."""
    for text, form in FORMS.items():
        yield text, lambda pair, form=form: form(pair.ours)
    if first.yours.shape != first.ours.shape or not first.ours.size or not is_finite(first.yours):
        return
    factor, offset = _factor(first), (first.yours - first.ours).mean()
    if factor:
        text = f"is {factor:.4g} times the expected one. Look for that factor."
        yield text, lambda pair: factor * pair.ours
    if agree(first.yours - offset, first.ours):
        yield f"is off by {offset:.4g}. Look for a missing or a spare term.", lambda pair: offset + pair.ours
    for count in _counts(first.case):
        for text, rule in BY_COUNT.items():
            yield (
                f"is the expected one {text.format(count)}",
                lambda pair, rule=rule, count=count: rule(_counts(pair.case)[count]) * pair.ours,
            )


def _fitted_relation(pairs: list[Pair], wrong: list[Pair]) -> str:
    """A relation whose amount differs from case to case.

    The amount is fitted, so a result with too few different entries obeys it whatever the mistake is.
    """

    def can_show(axis: int | None) -> bool:
        return sum(_varies(pair.ours, axis) and _varies(pair.yours, axis) for pair in wrong) >= 2

    if can_show(None) and all(_factor(p) and agree(p.yours / _factor(p), p.ours) for p in wrong):
        return f"is a multiple of the expected one, here {_factor(wrong[0]):.4g} times. Look at its factors."
    for axis, where in (None, "throughout"), (0, "down each column"), (1, "along each row"):
        if axis is not None and any(pair.ours.ndim != 2 for pair in pairs):
            break
        if can_show(axis) and all(_is_shifted(pair, axis) for pair in wrong):
            return f"is off by an amount that is the same {where}. Look for a term of that kind."
    return ""


def _varies(values: Array, axis: int | None) -> bool:
    return len(np.unique(values.round(9))) >= LEAST_EVIDENCE and bool(np.ptp(values, axis).any())


def _is_shifted(pair: Pair, axis: int | None) -> bool:
    return agree(pair.yours - (pair.yours - pair.ours).mean(axis, keepdims=True), pair.ours)


def _factor(pair: Pair) -> float:
    """The number by which the right result must be multiplied to come closest to the learner's."""
    return float((pair.yours * pair.ours).sum() / ((pair.ours**2).sum() or 1))


def _counts(case: Case) -> dict[str, float]:
    """The numbers in a case that someone might divide by, each under its description."""
    counts: dict[str, float] = {}
    for name, value in case.inputs.items():
        if isinstance(value, np.ndarray) and value.size and value.ndim:
            counts[f"the length of `{name}`"] = len(value)
            counts[f"the number of values in a row of `{name}`"] = value.size / len(value)
            counts[f"the number of values in `{name}`"] = value.size
        elif isinstance(value, int | float):
            counts[f"`{name}`"] = value
    return counts
