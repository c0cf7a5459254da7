"""Least squares."""

from functools import partial

import numpy as np

from lecture_lib.checks import Array, Cases, Exercise, Rng, floats, hard, numbers

FOUR_X, FOUR_Y = [[0, 0], [1, 0], [0, 1], [1, 1]], [4, 4, 1, 5]


def with_ones(X: Array) -> Array:
    return np.column_stack([floats(X), np.ones(len(X))])


def spread_out(rng: Rng, N: int, D: int) -> Array:
    """Examples whose columns are not centered, and far from depending on each other."""
    while True:
        X = numbers(rng, N, D) + rng.integers(1, 5, size=D)
        sizes = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
        if sizes[min(N - 1, D) - 1] > max(2, 0.25 * sizes[0]) and abs(X.mean(axis=0)).min() > 0.5:
            return X


def values(rng: Rng, N: int) -> Array:
    """Numbers that are not all equal, with a mean that is not 0."""
    return spread_out(rng, N, 1)[:, 0]


def line_through_points(x: Array, y: Array, *, mistake: str = "") -> tuple[float, float]:
    x, y = floats(x), floats(y)
    x_centered, y_centered = x - x.mean(), y - y.mean()
    products, squares = x_centered @ y_centered, x_centered @ x_centered
    w = products / squares
    if mistake == "not centered":
        w = (x @ y) / (x @ x)
    if mistake == "spread of y":
        w = np.divide(products, y_centered @ y_centered)
    if mistake == "correlation":
        w = np.divide(products, np.sqrt(squares * (y_centered @ y_centered)))
    if mistake == "two divisors":
        w *= len(x) / (len(x) - 1)
    b = y.mean() - w * x.mean()
    if mistake == "intercept is the mean":
        b = y.mean()
    if mistake == "intercept adds":
        b = y.mean() + w * x.mean()
    if mistake == "means swapped":
        b = x.mean() - w * y.mean()
    return float(w), float(b)


def line_cases(rng: Rng) -> Cases:
    yield "", floats([0, 1, 2, 5]), floats([2, 1, 7, 10])
    yield "there are only two points", values(rng, 2), values(rng, 2)
    x = values(rng, 4)
    yield "the points lie exactly on a falling line", x, 7 - 2 * x
    yield "two points have the same x", floats([3, 1, 3, 6]), values(rng, 4)
    yield "the points are not sorted", values(rng, 6), values(rng, 6)


def regression_scores(predictions: Array, y: Array, *, mistake: str = "") -> tuple[float, float]:
    predictions, y = floats(predictions), floats(y)
    residuals = y - predictions
    mean_square = np.mean(residuals**2)
    errors = {
        "right": np.sqrt(mean_square),
        "no root": mean_square,
        "no mean": np.linalg.norm(residuals),
        "root first": np.linalg.norm(residuals) / len(y),
        "absolute": np.mean(abs(residuals)),
    }
    with np.errstate(all="ignore"):  # Some mistakes divide by the spread of constant predictions.
        scores = {
            "ratio": mean_square / y.var(),
            "swapped": 1 - mean_square / predictions.var(),
            "mean of predictions": 1 - mean_square / np.mean((y - predictions.mean()) ** 2),
            "y not centered": 1 - mean_square / np.mean(y**2),
            "residuals centered": 1 - residuals.var() / y.var(),
            "correlation": np.corrcoef(predictions, y)[0, 1] ** 2,
            "explained": np.mean((predictions - y.mean()) ** 2) / y.var(),
            "never negative": max(0, 1 - mean_square / y.var()),
        }
    rmse = errors.get(mistake, errors["right"])
    return float(rmse), float(scores.get(mistake, 1 - mean_square / y.var()))


def score_cases(rng: Rng) -> Cases:
    yield "", floats([2, 4, 4, 7]), floats([1, 3, 5, 11])
    y = values(rng, 5)
    yield "the predictions are perfect", y.copy(), y
    yield "every prediction is too high by the same amount", y + rng.integers(2, 5), y
    yield "the predictions are worse than the mean", 3 - y, y
    yield "the errors have both signs", y + rng.permutation([-3, -1, 0, 1, 2]), y
    yield "there are only two examples", values(rng, 2), values(rng, 2)


def normal_equations(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(with_ones(X), floats(y), rcond=None)[0]


def each_feature_alone(X: Array, y: Array) -> Array:
    w = floats([line_through_points(column, y)[0] for column in X.T])
    return np.append(w, y.mean() - X.mean(axis=0) @ w)


def without_intercept(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(floats(X), floats(y), rcond=None)[0]


def not_solved(X: Array, y: Array, *, reciprocals: bool) -> Array:
    X1 = with_ones(X)
    A = X1.T @ X1
    return (np.divide(1, A) if reciprocals else A) @ X1.T @ y


def equation_cases(rng: Rng) -> Cases:
    yield "", floats(FOUR_X), floats(FOUR_Y)
    yield "there is only one feature", spread_out(rng, 4, 1), values(rng, 4)
    yield "there are two features", spread_out(rng, 5, 2), values(rng, 5)
    yield "there are as many examples as parameters", spread_out(rng, 3, 2), values(rng, 3)
    yield "there are three features", spread_out(rng, 7, 3), values(rng, 7)


def ridge_parameters(X: Array, y: Array, penalty: float, *, mistake: str = "") -> Array:
    X, y = floats(X), floats(y)
    N, D = X.shape
    centered = X - X.mean(axis=0)
    strengths = {
        "none": 0,
        "times N": penalty * N,
        "squared": penalty**2,
        "doubled": 2 * penalty,
        "halved": penalty / 2,
        "subtracted": -penalty,
    }
    added = strengths.get(mistake, penalty) * np.eye(D)
    if mistake == "every entry":
        added = np.full((D, D), penalty)
    columns = X if mistake == "only y centered" else centered
    w = np.linalg.lstsq(columns.T @ columns + added, columns.T @ (y - y.mean()), rcond=1e-10)[0]
    if mistake in ("intercept is the mean", "only y centered"):
        return np.append(w, y.mean())
    return np.append(w, y.mean() - X.mean(axis=0) @ w)


def ridge_with_ones(X: Array, y: Array, penalty: float, *, penalized: str) -> Array:
    X1 = with_ones(X)
    size = X1.shape[1]
    pattern: Array = np.ones((size, size)) if penalized == "every entry" else np.eye(size)
    if penalized == "all but the first":
        pattern[0, 0] = 0
    if penalized == "every row":
        pattern = np.append(np.ones(size - 1), 0)
    return np.linalg.lstsq(X1.T @ X1 + penalty * pattern, X1.T @ y, rcond=1e-10)[0]


def ridge_without_intercept(X: Array, y: Array, penalty: float) -> Array:
    return np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y)


def ridge_cases(rng: Rng) -> Cases:
    yield "", floats(FOUR_X), floats(FOUR_Y), 3
    yield "there is only one feature", spread_out(rng, 4, 1), values(rng, 4), 10
    yield "the mean of y is far from 0", spread_out(rng, 5, 2), values(rng, 5) + 50, 20
    yield "the penalty is a fraction", spread_out(rng, 6, 3) / 4, values(rng, 6), 2.5
    yield "there are more features than examples", spread_out(rng, 3, 4), values(rng, 3), 7
    x = values(rng, 4)
    yield "two columns are equal", np.column_stack([x, x]), values(rng, 4), 5
    yield "one column is constant", np.column_stack([x, [3, 3, 3, 3]]), values(rng, 4), 6


def lasso_step(X: Array, y: Array, w: Array, i: int, penalty: float, *, mistake: str = "") -> float:
    X, y = floats(X), floats(y)
    if mistake == "centered":
        X, y = X - X.mean(axis=0), y - y.mean()
    column = X[:, i]
    fixed = floats(w)
    if mistake != "own weight stays":
        fixed[i] = 0
    if mistake == "others ignored":
        fixed[:] = 0
    match, squares = column @ (y - X @ fixed), column @ column
    amounts = {
        "whole penalty": penalty,
        "times N": penalty * len(y),
        "half times N": penalty * len(y) / 2,
        "divided first": penalty / 2 * squares,
        "no penalty": 0,
    }
    amount = amounts.get(mistake, penalty / 2)
    shrunk = match - np.clip(match, -amount, amount)
    wrong_shrinking = {
        "hard": match if abs(match) > amount else 0,
        "past zero": match - np.sign(match) * amount,
        "sign lost": abs(shrunk),
        "never negative": max(shrunk, 0),
    }
    divisors = {"not divided": 1, "length": np.sqrt(squares), "examples": len(y), "ridge": squares + penalty}
    return float(wrong_shrinking.get(mistake, shrunk) / divisors.get(mistake, squares))


def step_inputs(rng: Rng, N: int, D: int, i: int, sign: int) -> tuple[Array, Array, Array, int]:
    """Inputs for which column i and the unexplained part of y have a dot product of 15 to 150, times sign."""
    while True:
        X, y, w = spread_out(rng, N, D), values(rng, N), rng.choice([-2.0, -1, 1, 2], D)
        if 15 <= sign * lasso_step(X, y, w, i, 0) * (X[:, i] @ X[:, i]) <= 150:
            return X, y, w, i


def step_cases(rng: Rng) -> Cases:
    yield "", floats([[1, 1], [2, 0], [0, 1]]), floats([5, 6, 1]), floats([1, 2]), 0, 4
    yield "the best weight is positive", *step_inputs(rng, 4, 2, 1, sign=1), 5
    yield "the best weight is negative", *step_inputs(rng, 4, 3, 1, sign=-1), 6
    yield "the penalty is large", *step_inputs(rng, 3, 2, 0, sign=1), 400
    yield "the penalty is large", *step_inputs(rng, 3, 2, 1, sign=-1), 400
    yield "the penalty is 0", *step_inputs(rng, 5, 3, 2, sign=1), 0
    yield "there is only one feature", *step_inputs(rng, 3, 1, 0, sign=-1), 3
    X, y, w = floats([[1, 2], [2, 1]]), floats([3, 4]), floats([2, 1])
    yield "the penalty is almost large enough for a weight of 0", X, y, w, 0, 13
    yield "the penalty is just large enough for a weight of 0", X, y, w, 0, 15


INTERCEPT_FIRST = "your intercept comes first. This exercise puts it last, after the weights."
INTERCEPT_IS_MEAN = (
    "your intercept is the mean of `y`, which is right only for centered features. The model must pass "
    "through the mean point."
)
EVERY_ENTRY = "you add the penalty to every entry of the matrix. It belongs only on the diagonal."
NO_PENALTY = "the penalty has no effect. This is plain least squares."
TIMES_N = (
    "your penalty is multiplied by the number of examples. That fits a formula with the mean of the squared "
    "residuals, but this exercise uses their sum."
)

EXERCISES = [
    Exercise(
        line_through_points,
        line_cases,
        [
            (
                "your slope uses `x` and `y` as they are. Subtract their means first.",
                partial(line_through_points, mistake="not centered"),
            ),
            (
                "your slope divides by the spread of `y`. The denominator belongs to the feature `x`.",
                partial(line_through_points, mistake="spread of y"),
            ),
            (
                "your slope is the correlation, which has no unit. Divide only by the squares of the "
                "centered `x`, and take no root.",
                partial(line_through_points, mistake="correlation"),
            ),
            (
                "your numerator divides by N - 1, as np.cov does, and your denominator by N, as np.var "
                "does. Use the same divisor in both, or none.",
                partial(line_through_points, mistake="two divisors"),
            ),
            (INTERCEPT_IS_MEAN, partial(line_through_points, mistake="intercept is the mean")),
            (
                "your intercept adds the slope times the mean of `x`. Check that sign.",
                partial(line_through_points, mistake="intercept adds"),
            ),
            (
                "the two means have changed places in your intercept.",
                partial(line_through_points, mistake="means swapped"),
            ),
            (
                "your line predicts `x` from `y`. It should predict `y` from `x`.",
                lambda x, y: line_through_points(y, x),
            ),
        ],
        parts=("w", "b"),
        slack=1e-4,
        hard=[hard.fractions("x", "y"), hard.integers("x", "y")],
    ),
    Exercise(
        regression_scores,
        score_cases,
        [
            (message, partial(regression_scores, mistake=mistake))
            for mistake, message in {
                "no root": "your RMSE is the mean squared error. Take its root.",
                "no mean": "your RMSE is the root of the sum. Divide by N before you take the root.",
                "root first": "your RMSE divides by N after the root. The mean belongs under the root.",
                "absolute": "your RMSE is the mean absolute error. Take the root after the mean.",
                "ratio": "your R^2 is only the ratio of the two errors. Subtract it from 1.",
                "swapped": "your R^2 divides by the spread of the predictions. Use that of the true values.",
                "mean of predictions": "your R^2 compares with the mean of the predictions. Use that of `y`.",
                "y not centered": "your R^2 compares with always predicting 0. Subtract the mean from `y`.",
                "residuals centered": (
                    "your R^2 uses the variance of the residuals, which ignores an error that all "
                    "predictions share. Use their squares as they are."
                ),
                "correlation": (
                    "your R^2 is a squared correlation. That is 1 even for predictions that are all too high."
                ),
                "explained": (
                    "your R^2 measures how far the predictions are from the mean. It should measure how far "
                    "they are from the true values."
                ),
                "never negative": "your R^2 stops at 0. It is negative for predictions worse than the mean.",
            }.items()
        ],
        parts=("rmse", "r_squared"),
        slack=1e-5,
        hard=[hard.fractions("predictions", "y"), hard.as_bytes("predictions", "y")],
    ),
    Exercise(
        normal_equations,
        equation_cases,
        [
            (INTERCEPT_FIRST, lambda X, y: np.roll(normal_equations(X, y), 1)),
            ("your model has no intercept. Add the column of ones before you solve.", without_intercept),
            (
                "the weights are right, but the intercept is missing from the result.",
                lambda X, y: normal_equations(X, y)[:-1],
            ),
            (INTERCEPT_IS_MEAN, lambda X, y: np.append(normal_equations(X, y)[:-1], y.mean())),
            (
                "you fit each feature alone. The best weight of one feature depends on the others, so solve "
                "for all of them together.",
                each_feature_alone,
            ),
            (
                "you multiply by the matrix of the normal equations. Solve the equations instead.",
                partial(not_solved, reciprocals=False),
            ),
            (
                "you take 1 divided by each entry of the matrix, as `A ** -1` does. That is not its inverse. "
                "Use np.linalg.solve.",
                partial(not_solved, reciprocals=True),
            ),
        ],
        slack=1e-3,
        hard=[hard.fractions("X", "y"), hard.integers("X", "y"), hard.as_bytes("X", "y")],
    ),
    Exercise(
        ridge_parameters,
        ridge_cases,
        [
            (
                "you penalize the intercept too. The penalty is only for the weights.",
                partial(ridge_with_ones, penalized="all"),
            ),
            (
                "you leave the first weight without a penalty, and penalize the intercept. Here the "
                "intercept is the last entry.",
                partial(ridge_with_ones, penalized="all but the first"),
            ),
            (
                "your intercept comes first, and it gets a penalty. Put it last, and leave it out of the "
                "penalty.",
                lambda X, y, penalty: np.roll(ridge_with_ones(X, y, penalty, penalized="all"), 1),
            ),
            (
                "your model has no intercept. Add a column of ones, or center the data.",
                ridge_without_intercept,
            ),
            (
                "you add a vector of penalties to the matrix, so broadcasting adds it to every row. np.diag "
                "puts a vector on the diagonal.",
                partial(ridge_with_ones, penalized="every row"),
            ),
            (EVERY_ENTRY, partial(ridge_with_ones, penalized="every entry")),
            (EVERY_ENTRY, partial(ridge_parameters, mistake="every entry")),
            (INTERCEPT_FIRST, lambda X, y, penalty: np.roll(ridge_parameters(X, y, penalty), 1)),
            (
                "the weights are right, but the intercept is missing from the result.",
                lambda X, y, penalty: ridge_parameters(X, y, penalty)[:-1],
            ),
            (INTERCEPT_IS_MEAN, partial(ridge_parameters, mistake="intercept is the mean")),
            (
                "you center `y`, but not `X`. Center both, or use a column of ones.",
                partial(ridge_parameters, mistake="only y centered"),
            ),
            (TIMES_N, partial(ridge_parameters, mistake="times N")),
            (NO_PENALTY, partial(ridge_parameters, mistake="none")),
            (NO_PENALTY, lambda X, y, penalty: normal_equations(X, y)),
            (
                "your penalty acts as its square. If you add rows to `X`, they need its root.",
                partial(ridge_parameters, mistake="squared"),
            ),
            (
                "your penalty is twice too large. Both derivatives have a factor 2, so it cancels.",
                partial(ridge_parameters, mistake="doubled"),
            ),
            (
                "you use half the penalty. Both derivatives have a factor 2, so it cancels.",
                partial(ridge_parameters, mistake="halved"),
            ),
            (
                "you subtract the penalty from the diagonal. Add it.",
                partial(ridge_parameters, mistake="subtracted"),
            ),
        ],
        slack=1e-3,
        hard=[hard.fractions("X", "y"), hard.integers("X", "y")],
    ),
    Exercise(
        lasso_step,
        step_cases,
        [
            (message, partial(lasso_step, mistake=mistake))
            for mistake, message in {
                "whole penalty": (
                    "you shrink by the whole penalty. The derivative of the squared error has a factor 2, so "
                    "the amount is half the penalty."
                ),
                "times N": TIMES_N,
                "half times N": TIMES_N,
                "no penalty": "the penalty has no effect. Shrink the dot product before you divide.",
                "own weight stays": (
                    "your residuals still contain the old `w[i]`. Compute them as if that weight were 0."
                ),
                "others ignored": (
                    "you fit the column to all of `y`. First subtract what the other features predict."
                ),
                "centered": "you center the data. This model has no intercept, so use the data as given.",
                "divided first": (
                    "you divide first, and then shrink by half the penalty. Shrink the dot product, and "
                    "divide afterward."
                ),
                "not divided": (
                    "you do not divide by the column's squared length. That works only for columns of "
                    "length 1."
                ),
                "length": "you divide by the column's length. Divide by its square.",
                "examples": (
                    "you divide by the number of examples. That equals the column's squared length only for "
                    "standardized columns."
                ),
                "ridge": "you also add the penalty to the denominator. Only ridge does that.",
                "hard": (
                    "you set small values to 0, but leave large ones as they are. Large ones also move "
                    "toward 0."
                ),
                "past zero": "your shrinking goes past 0, and changes the sign. It must stop at 0.",
                "sign lost": "your weight has lost its sign. Multiply by the sign of the dot product.",
                "never negative": "you turn negative weights into 0. They shrink toward 0 from below.",
            }.items()
        ],
        slack=1e-5,
        hard=[hard.fractions("X", "y"), hard.integers("X", "y", "w")],
    ),
]
