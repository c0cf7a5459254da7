import numpy as np

from . import ONE_AXIS, plant


def with_ones(X):
    return np.hstack([X, np.ones((len(X), 1))])


@plant(
    ("np.cov(x, y, bias=True)[0, 1] / np.var(x)", "sum(x * y) / sum(x * x)", "Subtract their means"),
    ("np.var(x)", "np.var(y)", "spread of `y`"),
    ("np.var(x)", "(np.std(x) * np.std(y))", "is the correlation"),
    (", bias=True", "", "same divisor"),
    ("np.mean(y - slope * x)", "np.mean(y)", "is the mean of `y`"),
    ("y - slope * x", "y + slope * x", "Check that sign"),
    ("y - slope * x", "x - slope * y", "changed places"),
    ("    slope = ", "    x, y = y, x\n    slope = ", "predicts `x` from `y`"),
)
def line_through_points(x, y):
    slope = np.cov(x, y, bias=True)[0, 1] / np.var(x)
    return [slope, np.mean(y - slope * x)]


@plant(
    ("mse**0.5", "mse", "Take its root"),
    ("mse**0.5", "np.linalg.norm(errors)", "root of the sum"),
    ("mse**0.5", "np.linalg.norm(errors) / len(y)", "under the root"),
    ("mse**0.5", "np.sqrt(errors**2).mean()", "mean absolute error"),
    ("1 - mse", "mse", "Subtract it from 1"),
    ("np.var(y)", "np.var(predictions)", "spread of the predictions"),
    ("np.var(y)", "np.mean((y - predictions.mean()) ** 2)", "mean of the predictions"),
    ("np.var(y)", "np.mean((1.0 * y) ** 2)", "always predicting 0"),
    ("1 - mse", "1 - errors.var()", "variance of the residuals"),
    ("1 - mse / np.var(y)", "np.corrcoef(y, predictions)[0, 1] ** 2", "squared correlation"),
    ("1 - mse", "np.mean((predictions - y.mean()) ** 2)", "are from the mean"),
    ("1 - mse / np.var(y)", "max(0, 1 - mse / np.var(y))", "stops at 0"),
    ("np.float32(predictions) - y", "1.0 * (predictions - y)", "wraps around"),
)
def regression_scores(predictions, y):
    errors = np.float32(predictions) - y
    mse = errors.dot(errors) / len(errors)
    return mse**0.5, 1 - mse / np.var(y)


@plant(
    ("[*w, b]", "[b, *w]", "comes first"),
    ("[*w, b]", "np.linalg.pinv(1.0 * X) @ y", "has no intercept"),
    ("[*w, b]", "w", "missing from the result"),
    ("np.mean(y - X @ w)", "np.mean(y)", "is the mean of `y`"),
    ("np.linalg.inv(Z.T @ Z)", "np.diag(1 / (Z**2).sum(0))", "each feature alone"),
    ("return [*w, b]", "Z = with_ones(X)\n    return Z.T @ Z @ Z.T @ y", "multiply by the"),
    ("return [*w, b]", "Z = with_ones(X)\n    return (Z.T @ Z) ** -1 @ Z.T @ y", "each entry"),
)
def normal_equations(X, y):
    Z = X - X.mean(0)
    w = np.linalg.inv(Z.T @ Z) @ Z.T @ y
    b = np.mean(y - X @ w)
    return [*w, b]


SOLVE = "np.linalg.lstsq(np.vstack([rows, extra]), np.pad(y, (0, len(extra))), rcond=None)[0]"
CENTER = "    Z = X - X.mean(0)\n"


def instead(lines):
    """Replace the answer's last step by these lines."""
    return f"    return {SOLVE}", lines


def by_centering(matrix, intercept="np.mean(y - X @ w)", center=CENTER):
    solve = f"    w = np.linalg.solve({matrix}, Z.T @ (y - y.mean()))\n"
    return instead(f"{center}{solve}    return [*w, {intercept}]")


def on_the_diagonal(amount):
    return f"Z.T @ Z + {amount} * np.eye(D)"


@plant(
    ("[:D]", "", "penalize the intercept too"),
    (
        *instead(
            "    return np.roll(np.linalg.solve(rows.T @ rows + penalty * np.eye(D + 1), rows.T @ y), 1)"
        ),
        "comes first, and it gets a penalty",
    ),
    (*instead("    return np.linalg.solve(X.T @ X + penalty * np.eye(D), X.T @ y)"), "has no intercept"),
    (
        *instead("    return np.linalg.pinv(rows.T @ rows + (extra**2).sum(0), 1e-10) @ rows.T @ y"),
        "every row",
    ),
    ("[:D]", "[1:]", "first weight without a penalty"),
    (*instead("    return np.linalg.solve(rows.T @ rows + penalty, rows.T @ y)"), "every entry"),
    (*by_centering("Z.T @ Z + penalty"), "only on the diagonal"),
    (SOLVE, f"np.roll({SOLVE}, 1)", "This exercise puts it last"),
    (SOLVE, f"{SOLVE}[:D]", "missing from the result"),
    (*by_centering(on_the_diagonal("penalty"), "y.mean()"), "is the mean of `y`"),
    (*by_centering(on_the_diagonal("penalty"), "y.mean()", "    Z = X\n"), "but not `X`"),
    ("sqrt(penalty)", "sqrt(penalty * len(X))", "number of examples"),
    ("np.sqrt(penalty)", "0", "no effect"),
    ("np.sqrt(penalty)", "penalty", "its square"),
    ("sqrt(penalty)", "sqrt(2 * penalty)", "twice too large"),
    ("sqrt(penalty)", "sqrt(penalty / 2)", "half the penalty"),
    (*by_centering(on_the_diagonal("-penalty")), "subtract the penalty"),
)
def ridge_parameters(X, y, penalty):
    D = X.shape[1]
    rows = with_ones(X)
    extra = np.sqrt(penalty) * np.eye(D + 1)[:D]
    return np.linalg.lstsq(np.vstack([rows, extra]), np.pad(y, (0, len(extra))), rcond=None)[0]


@plant(
    ("penalty / 2", "penalty", "whole penalty"),
    ("penalty / 2", "penalty * len(y)", "multiplied by the number of examples"),
    ("penalty / 2", "penalty * len(y) / 2", "uses their sum"),
    ("penalty / 2", "0", "no effect"),
    (" if j != i", "", "old `w[i]`"),
    ("(y - others)", "y", "all of `y`"),
    ("    z = ", "    X, y = X - X.mean(0), y - y.mean()\n    z = ", "you center"),
    ("penalty / 2", "penalty / 2 * z", "divide first"),
    ("size / z", "size", "columns of length 1"),
    ("size / z", "size / z**0.5", "by its square"),
    ("size / z", "size / len(y)", "standardized columns"),
    ("size / z", "size / (z + penalty)", "Only ridge"),
    ("max(abs(rho) - limit, 0)", "abs(rho) * (abs(rho) > limit)", "leave large ones"),
    ("max(abs(rho) - limit, 0)", "abs(rho) - limit", "goes past 0"),
    ("np.sign(rho) * ", "", "lost its sign"),
    ("abs(rho) - limit", "rho - limit", "negative weights into 0"),
    ("    others = ", "    w[i] = 0\n    others = ", "changed its input `w`"),
)
def lasso_step(X, y, w, i, penalty):
    z = sum(X[:, i] ** 2)
    others = sum(w[j] * X[:, j] for j in range(len(w)) if j != i)
    rho = sum(X[:, i] * (y - others))
    limit = penalty / 2
    size = max(abs(rho) - limit, 0)
    return np.sign(rho) * size / z


EQUIVALENT = {
    "line_through_points": {"axis=0": ONE_AXIS},
    "regression_scores": {"axis=0": ONE_AXIS},
    "lasso_step": {"-> abs(match) < penalty / 2": "at the limit, the formula gives 0 too"},
}
