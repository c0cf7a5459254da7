import numpy as np
from scipy.spatial.distance import cdist

from . import ONE_AXIS, plant


@plant(
    (", weights=counts", "", "counts the same"),
    ("=counts)", "=counts) * sum(counts)", "become an average"),
    ("=counts", "=counts - 1", "n - 1"),
    ("=counts)", "=counts) * sum(counts) / sum(counts - 1)", "N - C"),
    ("=counts)", "=counts) * counts.mean()", "number of classes"),
)
def pool_covariances(counts, covariances):
    return np.average(covariances, 0, weights=counts)


@plant(
    ("inv(S))", "inv(S)) ** 2", "squared distances"),
    ("np.linalg.inv(S)", "S", "multiply by S"),
    ("np.linalg.inv(S)", "1 / S", "each entry on its own"),
    ("np.linalg.inv(S)", "np.diag(1 / S.diagonal())", "ignores the tilt"),
    ("inv(S)", "inv(S @ S)", "between them, once"),
)
def mahalanobis_table(X, means, S):
    return cdist(X, means, "mahalanobis", VI=np.linalg.inv(S))


@plant(
    ("np.linalg.matrix_rank(S, rtol=1e-6)", "len(S)", "Leave the flat ones out"),
    ("rtol=1e-6", "rtol=1e-12", "already flat"),
    ("rtol=1e-6", "tol=1e-6", "with a fixed number"),
    ("rtol=1e-6", "rtol=1e-4", "drop a direction that is not flat"),
    ("-turn @ A", "-turn @ A if rank < len(S) else A.T", "transpose of your matrix"),
    ("np.sqrt(s[:rank, None])", "s[:rank, None]", "divide by the variances"),
    ("-turn @ A", "A if rank < len(S) else np.diag(S.diagonal() ** -0.5)", "still correlated"),
    ("-turn @ A", "rows[:rank]", "the turn is right"),
    (
        "A = rows[:rank]",
        "s, rows = np.linalg.eig(S)\n    s, rows = np.sort(s.real)[::-1], rows.real.T[np.argsort(-s.real)]\n"
        "    return rows[:rank] / np.sqrt(s[:rank, None])\n    A = rows[:rank]",
        "not at right angles",
    ),
)
def whitening_matrix(S):
    rank, (_, s, rows) = np.linalg.matrix_rank(S, rtol=1e-6), np.linalg.svd(S)
    A = rows[:rank] / np.sqrt(s[:rank, None])
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(rank, rank))).Q
    return np.float32(-turn @ A)


@plant(
    (" + 2 * np.log(sizes)", "", "prior is missing"),
    ("np.cov(R.T, bias=True)", "np.cov(X.T, bias=True)", "spread between the classes"),
    ("np.cov(R.T, bias=True)", "np.mean([np.cov(p.T, bias=True) for p in parts], 0)", "covariances equally"),
    ("np.cov(R.T, bias=True)", "np.diag(R.var(0))", "this is naive Bayes"),
    (", bias=True", "", "divides by N - 1"),
    ("sorted(set(y))", "dict.fromkeys(y)", "sorted order"),
    ("np.cov(R.T, bias=True)", "R.T @ R / (len(X) - len(parts))", "divides by N - C"),
    ("np.cov(R.T, bias=True)", "R.T @ R", "not divided by N"),
    ("ridge * np.eye(len(X.T))", "ridge", "belongs on the diagonal only"),
    ("-(white**2)", "-2 * (white**2)", "lost its factor"),
)
def lda_weights(X, y, ridge):
    parts = [X[y == c] for c in sorted(set(y))]
    R, sizes = np.vstack([p - p.mean(0) for p in parts]), [len(p) for p in parts]
    A = np.linalg.inv(np.linalg.cholesky(np.cov(R.T, bias=True) + ridge * np.eye(len(X.T))))
    white = np.float32([A @ p.mean(0) for p in parts])
    return 2 * white @ A, -(white**2).sum(1) + 2 * np.log(sizes)


ON_THE_LIMIT = "exactly at the limit, rounding would decide"
EQUIVALENT = {
    "pool_covariances": {"counts.sum(axis=0)": ONE_AXIS},
    "whitening_matrix": {"variances.max(axis=0)": ONE_AXIS, "variances >= 1e-06": ON_THE_LIMIT},
    "lda_weights": {"counts / len(y) -> counts in": "it adds the same to every score"},
}
