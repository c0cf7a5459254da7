"""Model-written answers that a small change makes right by accident. Its words would be a false cause."""

import pytest

from lecture_engine.checks.find_exercise import find
from tests.lecture_engine.checks.test_repairs import cause, written

SMALLER_CONSTANT = """
def count_entropy(counts):
    p = np.asarray(counts, dtype=float)
    p /= p.sum()
    eps = 1e-3
    return -np.sum(p * np.log(p + eps))
"""
DIVISOR_THAT_CANCELS = """
def fisher_direction(X, y):
    S_W = np.zeros((X.shape[1], X.shape[1]))
    mus = []
    for c in sorted(set(y)):
        Xc = X[y == c]
        mus.append(Xc.mean(axis=0))
        S_W += (Xc - mus[-1]).T @ (Xc - mus[-1]) / len(Xc)
    w = np.linalg.solve(S_W, mus[1] - mus[0])
    return w / np.abs(w).sum()
"""
ORDER_OF_A_NORM = """
def cosine_similarities(A, B):
    def normalize(M):
        return M / np.linalg.norm(M, 1, axis=1)[:, None]
    return np.matmul(normalize(A), B.T)
"""
OVERFLOW_IN_BYTES = """
def normal_equations(X, y):
    n, mu = len(X), X.mean(axis=0)
    S = X.T @ X / n - np.outer(mu, mu)
    w = np.linalg.solve(S, X.T @ (y - y.mean()) / n)
    return np.append(w, y.mean())
"""
STEP_SWITCHED_OFF = """
def ridge_parameters(X, y, penalty):
    scale = X.std(axis=0)
    scale[scale < 1e-12] = 1
    design = np.hstack((X / scale, np.ones((X.shape[0], 1))))
    I = np.identity(design.shape[1])
    beta = np.linalg.inv(design.T @ design + penalty * I) @ design.T @ y
    beta[:-1] /= scale
    return beta
"""
OVERFLOW_IN_A_PRODUCT = """
def responsibilities(X, weights, means, variances):
    def log_gauss(mu, var):
        maha = np.mean((X.astype(float) - mu) ** 2 / var, axis=1)
        return -0.5 * (maha + np.log(np.prod(2 * np.pi * var)))
    s = np.column_stack([np.log(p) + log_gauss(mu, var) for p, mu, var in zip(weights, means, variances)])
    g = np.exp(s - s.max(axis=1, keepdims=True))
    return g / g.sum(axis=1, keepdims=True)
"""
ANOTHER_WAY_TO_CALCULATE = """
def fisher_criterion(X, y, u):
    z = X.astype(float) @ u
    groups = [z[y == c] for c in np.unique(y)]
    between = np.mean([(g.mean() - z.mean()) ** 2 for g in groups])
    within = sum(((g - g.mean()) ** 2).sum() for g in groups) / len(z)
    return between / within
"""
STARTS_AT_ZERO = """
def nearest_or_none(Z, means, threshold):
    labels = np.zeros(len(Z), dtype=int)
    for i, z in enumerate(Z.astype(float)):
        d = np.linalg.norm(means - z, axis=1)
        if d.min() <= threshold:
            labels[i] = d.argmin()
    return labels
"""
SWITCHED_OFF_IN_LONG_CODE = """
def ridge_parameters(X, y, penalty):
    D = X.shape[1]
    scale = X.std(axis=0)
    scale[scale < 1e-12] = 1
    Z = (X - X.mean(axis=0)) / scale
    A = np.vstack([Z, penalty * np.identity(D)])
    t = np.concatenate([y - y.mean(), np.zeros(D)])
    coef = np.linalg.lstsq(A, t, rcond=None)[0] / scale
    return np.append(coef, y.mean() - X.mean(axis=0) @ coef)
"""


@pytest.mark.parametrize(
    ("source", "false_words"),
    [
        pytest.param(SMALLER_CONSTANT, "squared", id="smaller constant"),
        pytest.param(DIVISOR_THAT_CANCELS, "wrong axis", id="divisor that cancels"),
        pytest.param(ORDER_OF_A_NORM, "wrong axis", id="order of a norm"),
        pytest.param(OVERFLOW_IN_BYTES, "parentheses", id="overflow in bytes"),
        pytest.param(STEP_SWITCHED_OFF, "minus sign", id="step switched off"),
        pytest.param(OVERFLOW_IN_A_PRODUCT, "np.pi", id="overflow in a product"),
        pytest.param(ANOTHER_WAY_TO_CALCULATE, "you take a sum", id="another way to calculate"),
        pytest.param(STARTS_AT_ZERO, "off by one", id="starts at zero"),
        pytest.param(SWITCHED_OFF_IN_LONG_CODE, "minus sign", id="switched off in long code"),
    ],
)
def test_an_accidental_repair_is_not_named(source, false_words):
    answer = written(source)
    assert false_words not in cause(find(answer.__name__), answer)
