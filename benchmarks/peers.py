"""Other ways to do the same jobs, each at its best. A search returns the indices of the k nearest."""

from collections.abc import Callable
from typing import Self

import cv2
import faiss
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors

from lecture_engine.search.arrays import keep_smallest
from lecture_engine.search.threads import THREADS

Search = Callable[[np.ndarray, np.ndarray, int, str], np.ndarray]


def in_tiles(X: np.ndarray, size: int, k: int, search: Callable[[np.ndarray], tuple]) -> np.ndarray:
    """Search a part of X at a time. Parts that stay in the cache make some peers much faster."""
    starts = range(0, len(X), size)
    parts = [search(X[start : start + size]) for start in starts]
    distances = np.hstack([part[0] for part in parts])
    indices = np.hstack([part[1] + start for part, start in zip(parts, starts, strict=True)])
    return np.take_along_axis(indices, np.argpartition(distances, k - 1)[:, :k], axis=1)


def opencv(X: np.ndarray, Q: np.ndarray, k: int, metric: str) -> np.ndarray:
    norm = cv2.NORM_L1 if metric == "l1" else cv2.NORM_L2SQR
    return in_tiles(X, 250, k, lambda x: cv2.batchDistance(Q, x, cv2.CV_32S, normType=norm, K=k))


def faiss_flat(X: np.ndarray, Q: np.ndarray, k: int, metric: str) -> np.ndarray:
    if metric == "l2":
        return faiss.knn(Q, X, k)[1]
    return in_tiles(X, 50, k, lambda x: faiss.knn(Q, x, k, metric=faiss.METRIC_L1))


def scikit_learn(X: np.ndarray, Q: np.ndarray, k: int, metric: str) -> np.ndarray:
    name = "manhattan" if metric == "l1" else "euclidean"
    model = NearestNeighbors(n_neighbors=k, algorithm="brute", metric=name, n_jobs=THREADS)
    return model.fit(X).kneighbors(Q, return_distance=False)


def matrix_product(X: np.ndarray, Q: np.ndarray, k: int, metric: str) -> np.ndarray:
    """L2 only. It borrows the library's selection, which is quicker than `argpartition`."""
    best, Q = (np.full((len(Q), k), np.inf), np.zeros((len(Q), k), np.intp)), -2 * Q
    for start in range(0, len(X), 2000):
        x = X[start : start + 2000]
        table = Q @ x.T
        table += np.vecdot(x, x)
        keep_smallest(best, table, start)
    return best[1]


def textbook_loop(X: np.ndarray, Q: np.ndarray, k: int, metric: str) -> np.ndarray:
    term = np.abs if metric == "l1" else np.square
    return np.array([term(X - q).sum(axis=1).argsort(kind="stable")[:k] for q in Q])


class RidgeCovariance(BaseEstimator):
    """Gives scikit-learn's discriminant analyses the covariance that `GaussianBayes` uses."""

    def __init__(self, ridge: float) -> None:
        self.ridge = ridge

    def fit(self, X: np.ndarray) -> Self:
        residuals = X - X.mean(axis=0)
        self.covariance_ = residuals.T @ residuals / len(X)
        self.covariance_[np.diag_indices(X.shape[1])] += self.ridge
        return self
