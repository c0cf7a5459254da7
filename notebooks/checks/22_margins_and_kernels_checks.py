"""Margins and kernels."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lecture_lib.checks import Array, Cases, Exercise, Rng, floats, hard, labels, numbers

NO_HALF = "the 2 in the denominator of the exponent is missing."
DISTANCE_NOT_SQUARED = "the exponent holds the distance. It should hold the squared distance."
WIDTH_NOT_SQUARED = "the exponent is divided by the width. It should be divided by the width's square."
NOT_A_SHARE = "the votes for class +1 are not divided by the sum of all the votes."
ONE_WIDTH = "you use one width for all the features. Divide each feature's difference by its own width."
ONLY_LENGTH = (
    "you use only the length of w. That gives the margin only if the smallest lead is exactly 1, and this "
    "line can have any leads."
)


def signs(rng: Rng, N: int) -> Array:
    """N labels, among which both -1 and +1 occur."""
    return labels(rng, [-1, 1], [N // 2, N - N // 2])


def line_margin(
    X: Array, y: Array, w: Array, b: float, *, pick: Any = np.min, power: int = 1, norm: int = 2
) -> float:
    return float(pick(y * (X @ w + b)) / np.linalg.norm(w, norm) ** power)


def unsigned_margin(X: Array, y: Array, w: Array, b: float) -> float:
    return line_margin(X, np.sign(X @ w + b), w, b)


def bias_in_length(X: Array, y: Array, w: Array, b: float) -> float:
    return line_margin(X, y, w, b, power=0) / float(np.linalg.norm([*w, b]))


def margin_cases(rng: Rng) -> Cases:
    yield "", floats([[1, 3], [-2, -1], [0, 0]]), np.array([1, -1, -1]), floats([3, 4]), -5.0
    for note, N, D, wrong in (
        ("every example is on the right side", 4, 2, 0),
        ("an example is on the wrong side", 4, 2, 1),
        ("N and D are equal", 3, 3, 0),
        ("there are more features than examples", 2, 4, 1),
    ):
        X, w = numbers(rng, N, D), rng.choice([-3.0, -2.0, 2.0, 4.0], D)
        b = float(rng.choice([-2.5, 1.5, 3.5]))  # The half keeps every example off the line.
        y = np.sign(X @ w + b).astype(int)
        y[:wrong] *= -1
        yield note, X, y, w, b


def count_corrections(
    X: Array,
    y: Array,
    passes: int,
    *,
    is_wrong: Any = np.less_equal,
    bias_step: Any = lambda label: label,
    bias_in_lead: bool = True,
    stale: bool = False,
    answer_at_zero: int = 0,
) -> tuple[Array, float, Array]:
    w, b, alpha = np.zeros(X.shape[1]), 0.0, np.zeros(len(y), dtype=int)
    for _ in range(passes):
        leads_at_start = y * (X @ w + b)
        for n, label in enumerate(y):
            score = X[n] @ w + b if bias_in_lead else X[n] @ w
            lead = leads_at_start[n] if stale else label * score
            if is_wrong(lead, 0) and not (lead == 0 and label == answer_at_zero):
                w, b = w + label * X[n], b + bias_step(label)
                alpha[n] += 1
    return w, b, alpha


def other_counts(change: Any, X: Array, y: Array, passes: int) -> tuple[Array, float, Array]:
    w, b, alpha = count_corrections(X, y, passes)
    return w, b, change(alpha, y)


def doubled_steps(X: Array, y: Array, passes: int) -> tuple[Array, float, Array]:
    w, b, alpha = count_corrections(X, y, passes)
    return 2 * w, 2 * b, alpha


def correction_cases(rng: Rng) -> Cases:
    # Whole numbers and quarters are exact, so a lead of 0 is 0 in whatever order it is summed.
    yield "", floats([[1, 2], [2, 0], [0, 1]]), np.array([-1, 1, 1]), 2
    yield "there is one pass", numbers(rng, 4, 2), signs(rng, 4), 1
    yield "N and D are equal", numbers(rng, 3, 3), signs(rng, 3), 3
    yield "a later lead is exactly 0", floats([[1, 0], [-1, 2], [0, 3]]), np.array([1, 1, -1]), 1
    yield "a lead lies between 0 and 1", floats([[1, 0], [-0.75, 2]]), np.array([1, 1]), 1
    yield "X holds fractions", numbers(rng, 6, 3) / 4, signs(rng, 6), 4
    yield "no line separates the classes", np.tile(numbers(rng, 2, 2), (2, 1)), np.array([1, -1, -1, 1]), 5


def kernel_table(A: Array, B: Array, widths: Array, *, half: float = 0.5, power: float = 1) -> Array:
    squared = (((A[:, None] - B) / widths) ** 2).sum(axis=2)
    return np.exp(-half * squared**power)


def table_cases(rng: Rng) -> Cases:
    yield "", floats([[0, 0], [1, 10]]), floats([[0, 0], [1, 0], [0, 20]]), floats([1, 10])
    for note, M, N, D in (
        ("A and B have different numbers of rows", 2, 3, 2),
        ("all three sizes are equal", 3, 3, 3),
        ("there are more features than rows", 3, 2, 4),
    ):
        widths = rng.permutation([1.5, 2, 3, 4])[:D]
        yield note, numbers(rng, M, D) / 4, numbers(rng, N, D) / 4, widths
    yield "A and B hold integers", rng.integers(-3, 4, (2, 2)), rng.integers(-3, 4, (4, 2)), floats([2.5, 4])


@dataclass
class Polynomial:
    degree: int

    def __call__(self, A: Any, B: Any) -> Array:
        return (floats(A) @ floats(B).T) ** self.degree

    def __repr__(self) -> str:
        return "lambda A, B: A @ B.T" if self.degree == 1 else f"lambda A, B: (A @ B.T) ** {self.degree}"


def machine_scores(kernel: Polynomial, X_new: Array, X: Array, y: Array, alpha: Array, b: float) -> Array:
    return kernel(X_new, X) @ (alpha * y) + b


def machine_cases(rng: Rng) -> Cases:
    X, y = floats([[2, 1], [0, 1], [5, 5]]), np.array([1, -1, 1])
    yield "", Polynomial(2), floats([[1, 0], [0, 2]]), X, y, floats([0.5, 2, 0]), 1.0
    for note, degree, M, N, D in (
        ("the kernel is the dot product", 1, 2, 3, 2),
        ("there are as many new points as examples", 2, 3, 3, 2),
        ("all three sizes are different", 3, 2, 5, 3),
    ):
        X_new, X = floats(rng.integers(-3, 4, (M, D))), floats(rng.integers(-3, 4, (N, D)))
        alpha = rng.permutation([0.25, 0.5, 2, 3, 0])[:N]
        yield note, Polynomial(degree), X_new, X, signs(rng, N), alpha, float(rng.choice([-2.5, -1.5, 4.5]))


def parzen_shares(
    X_new: Array,
    X: Array,
    y: Array,
    width: float,
    *,
    shift: str = "row",
    total: Any = np.sum,
    power: float = 1,
    divisor: str = "all votes",
) -> Array:
    squared = ((X_new[:, None] - X) ** 2).sum(axis=2) ** power
    smallest = {"row": squared.min(axis=1, keepdims=True), "table": squared.min(), "none": 0}[shift]
    votes = np.exp(-(squared - smallest) / (2 * width**2))
    plus, minus = total(votes[:, y == 1], axis=1), total(votes[:, y == -1], axis=1)
    return plus / {"all votes": plus + minus, "other votes": minus, "examples": len(X), "none": 1}[divisor]


def parzen_cases(rng: Rng) -> Cases:
    yield "", floats([[0], [3]]), floats([[1], [2], [-2]]), np.array([1, -1, -1]), 1.0
    yield "the width is not 1", numbers(rng, 2, 2) / 4, numbers(rng, 5, 2) / 4, signs(rng, 5), 2.5
    yield "all three sizes are equal", numbers(rng, 3, 3) / 4, numbers(rng, 3, 3) / 4, signs(rng, 3), 1.5
    X, y = rng.integers(-3, 4, (5, 2)), signs(rng, 5)
    yield "the points are integers", rng.integers(-3, 4, (3, 2)), X, y, 3.0
    X, y = np.c_[numbers(rng, 3) / 4, np.zeros(3)], signs(rng, 3)
    yield "the new point is far from all examples", floats([[0.5, 100]]), X, y, 2.0
    yield "one new point is near, and one is far", floats([[1, 0], [-0.5, 100]]), X, y, 2.0
    X = floats([[0], [1], [4]]) + rng.integers(-3, 4)
    yield "the width is very small", X + 0.25, X, signs(rng, 3), 0.005


EXERCISES = [
    Exercise(
        line_margin,
        margin_cases,
        [
            (
                "this is the smallest lead. A lead becomes a distance when you divide it by the length of w.",
                partial(line_margin, power=0),
            ),
            (
                "you divide by the squared length of w. Take its root.",
                partial(line_margin, power=2),
            ),
            (
                "you take absolute values, so an example on the wrong side counts as if it were right. "
                "Its label should make its distance negative.",
                unsigned_margin,
            ),
            (
                "the labels are not used, so these are scores and not leads.",
                lambda X, y, w, b: line_margin(X, np.ones(len(y)), w, b),
            ),
            ("the bias is missing from the scores.", lambda X, y, w, b: line_margin(X, y, w, 0)),
            ("the bias is counted in the length of w. It belongs only in the scores.", bias_in_length),
            ("you take the largest distance. The margin is the smallest.", partial(line_margin, pick=np.max)),
            ("you average the distances. The margin is the smallest.", partial(line_margin, pick=np.mean)),
            (
                "you divide by the sum of the weights' sizes. The length of w is the root of a sum "
                "of squares.",
                partial(line_margin, norm=1),
            ),
            (ONLY_LENGTH, lambda X, y, w, b: 1 / np.linalg.norm(w)),
            (ONLY_LENGTH, lambda X, y, w, b: 2 / np.linalg.norm(w)),
            (
                "this is twice the margin. Some books measure from edge to edge; we measure from the line.",
                lambda *data: 2 * line_margin(*data),
            ),
            (
                "the label multiplies only w @ x. It should multiply the whole score, with the bias.",
                lambda X, y, w, b: (y * (X @ w) + b).min() / np.linalg.norm(w),
            ),
        ],
        hard=[hard.integers("X", "w"), hard.fractions("X"), hard.one_row("X", "y")],
    ),
    Exercise(
        count_corrections,
        correction_cases,
        [
            (
                "a lead of exactly 0 is not corrected. At the start every lead is 0, so nothing is learned.",
                partial(count_corrections, is_wrong=np.less),
            ),
            (
                "you take a score of exactly 0 as the answer +1, so an example of that class is not "
                "corrected. A lead of 0 is corrected, whatever the label is.",
                partial(count_corrections, answer_at_zero=1),
            ),
            (
                "you take a score of exactly 0 as the answer -1, so an example of that class is not "
                "corrected. A lead of 0 is corrected, whatever the label is.",
                partial(count_corrections, answer_at_zero=-1),
            ),
            (
                "each correction is twice as large as it should be. The label minus a wrong prediction is 2 "
                "or -2, and this exercise uses the label itself.",
                doubled_steps,
            ),
            ("the bias is never corrected.", partial(count_corrections, bias_step=lambda label: 0)),
            (
                "the leads are computed once for each pass. Each example must see the corrections before it.",
                partial(count_corrections, stale=True),
            ),
            (
                "the result is that of a single pass. Is `return` inside the loop, or does w start again?",
                lambda X, y, passes: count_corrections(X, y, 1),
            ),
            (
                "alpha carries the label's sign. It is a count, so it is never negative.",
                partial(other_counts, lambda alpha, y: alpha * y),
            ),
            (
                "alpha says only whether an example was corrected. It should say how often.",
                partial(other_counts, lambda alpha, y: np.minimum(alpha, 1)),
            ),
            (
                "the bias is missing from the lead that decides on a correction.",
                partial(count_corrections, bias_in_lead=False),
            ),
            (
                "each correction adds 1 to the bias. It should add the label, which may be -1.",
                partial(count_corrections, bias_step=abs),
            ),
        ],
        parts=("w", "b", "alpha"),
        hard=[hard.integers("X")],
    ),
    Exercise(
        kernel_table,
        table_cases,
        [
            (NO_HALF, partial(kernel_table, half=1)),
            (WIDTH_NOT_SQUARED, lambda A, B, widths: kernel_table(A, B, np.sqrt(widths))),
            (
                DISTANCE_NOT_SQUARED,
                partial(kernel_table, power=0.5),
            ),
            (
                "the minus sign is missing, so distant points get the largest values.",
                partial(kernel_table, half=-0.5),
            ),
            (
                "you multiply by the widths where you should divide. Is a pair of parentheses missing?",
                lambda A, B, widths: kernel_table(A, B, 1 / widths),
            ),
            (ONE_WIDTH, lambda A, B, widths: kernel_table(A, B, widths[:1])),
            (ONE_WIDTH, lambda A, B, widths: kernel_table(A, B, widths.mean())),
            (ONE_WIDTH, lambda A, B, widths: kernel_table(A, B, floats(np.linalg.norm(widths)))),
            (
                "you divide by the constant of a Gaussian density. This kernel has none, so that it is 1 for "
                "two equal points.",
                lambda A, B, widths: kernel_table(A, B, widths) / np.prod(np.sqrt(2 * np.pi) * widths),
            ),
            (
                "you sum over the features after the exponential. The sum belongs inside it.",
                lambda A, B, widths: np.exp(-0.5 * ((A[:, None] - B) / widths) ** 2).sum(axis=2),
            ),
        ],
        hard=[hard.one_row("A"), hard.one_feature("A", "B", "widths")],
    ),
    Exercise(
        machine_scores,
        machine_cases,
        [
            (
                "the labels are missing, so every example votes for class +1.",
                lambda kernel, X_new, X, y, alpha, b: machine_scores(kernel, X_new, X, abs(y), alpha, b),
            ),
            (
                "the weights alpha are missing, so all the examples count equally.",
                lambda kernel, X_new, X, y, alpha, b: machine_scores(kernel, X_new, X, y, floats(1), b),
            ),
            ("the bias is missing.", lambda *data: machine_scores(*data) - data[-1]),
            (
                "you add 1 to the kernel table, as the lesson does. That stood for the bias, "
                "which is given here as b.",
                lambda kernel, X_new, X, y, alpha, b: machine_scores(
                    kernel, X_new, X, y, alpha, b + alpha @ y
                ),
            ),
            (
                "the bias is added once for each example. Add it once, after the sum.",
                lambda kernel, X_new, X, y, alpha, b: machine_scores(kernel, X_new, X, y, alpha, len(y) * b),
            ),
            (
                "you use the dot product, whatever the kernel is. Call `kernel`.",
                lambda kernel, *data: machine_scores(Polynomial(1), *data),
            ),
            ("these are the signs of the scores. Return the scores.", lambda *d: np.sign(machine_scores(*d))),
        ],
        hard=[hard.one_row("X_new"), hard.integers("X_new", "X")],
    ),
    Exercise(
        parzen_shares,
        parzen_cases,
        [
            (
                "all the votes of a new point underflow to 0, which gives 0 / 0. "
                "Only the differences between its exponents matter.",
                partial(parzen_shares, shift="none"),
            ),
            (
                "you shift the whole table by one number, so the votes of a far point still underflow. "
                "Each new point needs a shift of its own.",
                partial(parzen_shares, shift="table"),
            ),
            (
                "you average the votes within each class. Add them up, so that every vote counts.",
                partial(parzen_shares, total=np.mean),
            ),
            ("this is the share of class -1.", lambda *data: 1 - parzen_shares(*data)),
            (
                "the votes for class -1 are subtracted, so the result runs from -1 to 1. "
                "The numerator should hold only the votes for class +1.",
                lambda *data: 2 * parzen_shares(*data) - 1,
            ),
            (
                "you divide by the votes for class -1 alone. A share is a part of all the votes.",
                partial(parzen_shares, divisor="other votes"),
            ),
            (NOT_A_SHARE, partial(parzen_shares, divisor="examples")),
            (NOT_A_SHARE, partial(parzen_shares, divisor="none")),
            (DISTANCE_NOT_SQUARED, partial(parzen_shares, power=0.5)),
            (NO_HALF, lambda X_new, X, y, width: parzen_shares(X_new, X, y, width / np.sqrt(2))),
            (WIDTH_NOT_SQUARED, lambda X_new, X, y, width: parzen_shares(X_new, X, y, np.sqrt(width))),
        ],
        slack=1e-9,  # A share that is nearly 0 may be computed as 1 minus the other share.
    ),
]
