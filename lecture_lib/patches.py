"""Features learned from small patches, with no labels and no gradient (lesson 17)."""

from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lecture_engine.inputs import as_rows, batches, require_pixel_scale, whole_number

from .estimator import Estimator

SIZE = 6  # A patch's side.
NOISE = 10  # A variance, in gray levels squared, that is too faint to matter.
SAMPLES = 20_000  # So many patches are drawn for training.
RIDGE = 0.1  # It is added to each eigenvalue before whitening.
ROUNDS = 5  # Of k-means.
THRESHOLD = 0.5  # A weaker response counts as 0.


class PatchFeatures(Estimator):
    """A one-layer convolutional network whose filters are prototypes of whitened patches.

    Images are N × height × width (× channels), with values 0…255. The filters visit every `stride`-th
    position, and their responses are averaged over `grid` × `grid` cells. `filters` is
    n_filters × 6 × 6 × channels. The method follows Coates, Lee and Ng (2011).
    """

    def __init__(self, n_filters: int = 128, *, seed: int = 0, stride: int = 2, grid: int = 3) -> None:
        self.n_filters, self.seed, self.stride, self.grid = n_filters, seed, stride, grid
        self._check_options()

    def train(self, X: Any, y: Any = None) -> Self:
        """Learn the filters from a stack of images. Labels are ignored. Returns the object."""
        self._check_options()
        X = self._images(X)
        P = _normalize(self._sample(X))
        eigenvalues, U = np.linalg.eigh(P.T @ P / len(P))
        A = U / np.sqrt(eigenvalues + RIDGE) @ U.T  # The whitening matrix of lesson 13.
        centers = _k_means(P @ A, self.n_filters)
        directions = centers / np.linalg.norm(centers, axis=1, keepdims=True)
        W = directions @ A  # With the whitening inside the filters, new patches need none.
        self.filters = W.reshape(len(W), SIZE, SIZE, -1)
        self._shape, self._trained_with = X.shape[1:], self.get_params()
        return self

    def transform(self, X: Any) -> np.ndarray:
        """N × (grid² · n_filters) features in float32: cell by cell, and within a cell filter by filter."""
        self._require_training()
        X = self._images(X)
        if X.shape[1:] != self._shape:
            raise ValueError(
                f"X has images of shape {X.shape[1:]}, but training had {self._shape}; "
                "give all the same size and channels, and pass a single image as image[None]"
            )
        patches, W = self._patches(X), self.filters.reshape(self.n_filters, -1).astype(np.float32)
        _, rows, columns = patches.shape[:3]
        # Row c of this matrix averages the positions that lie in cell c.
        pool = np.kron(_averages(rows, self.grid), _averages(columns, self.grid))
        cells, positions = pool.shape
        features = np.empty((len(X), cells, self.n_filters), np.float32)
        for batch in batches(len(X), 8 * positions * max(W.shape)):  # Small enough for the cache.
            P = patches[batch].astype(np.float32).reshape(-1, W.shape[1])
            responses = _normalize(P) @ W.T
            responses -= THRESHOLD
            np.maximum(responses, 0, out=responses)
            features[batch] = np.sqrt(pool @ responses.reshape(-1, positions, self.n_filters))
        return features.reshape(len(X), -1)

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """scikit-learn's name for `train`, followed by `transform` on the same images."""
        return self.train(X).transform(X)

    def _patches(self, X: np.ndarray) -> np.ndarray:
        """A view, not a copy: N × rows × columns × 6 × 6 × channels."""
        windows = sliding_window_view(X, (SIZE, SIZE, X.shape[3]), axis=(1, 2, 3))
        return windows[:, :: self.stride, :: self.stride, 0]

    def _sample(self, X: np.ndarray) -> np.ndarray:
        """Random patches that are not flat, one per row."""
        patches = self._patches(X)
        places = patches.shape[:3]
        drawn = np.random.default_rng(self.seed).choice(np.prod(places), SAMPLES)
        image, row, column = np.unravel_index(drawn, places)
        P = patches[image, row, column].reshape(SAMPLES, -1).astype(float)
        P = P[P.var(axis=1) > NOISE]
        if len(P) < self.n_filters:
            raise ValueError(
                f"{self.n_filters} filters need as many patches that are not flat, but of {SAMPLES:,} there "
                f"are {len(P)}; use fewer filters, or images with more contrast on the scale 0…255"
            )
        return P

    def _check_options(self) -> None:
        for name, lowest in ("n_filters", 1), ("seed", 0), ("stride", 1), ("grid", 1):
            whole_number(getattr(self, name), name, lowest)

    def _images(self, X: Any) -> np.ndarray:
        """X as N × height × width × channels, once it is clear that it holds such images."""
        rows, shape = as_rows(X), np.shape(X)
        if len(shape) not in (3, 4):
            raise ValueError(f"X has shape {shape}; reshape it to images, N × height × width × channels")
        side = SIZE + self.stride * (self.grid - 1)
        if min(shape[1:3]) < side:
            raise ValueError(
                f"the images are {shape[1]}×{shape[2]}; this stride and grid need at least {side}×{side}. "
                "Axis 0 counts images and channels come last, so pass a single image as image[None]"
            )
        require_pixel_scale(rows)
        return rows.reshape(*shape[:3], -1)


def _normalize(P: np.ndarray) -> np.ndarray:
    """Give each row a mean of 0 and a variance near 1, unless it is nearly flat."""
    P = P - P.mean(axis=1, keepdims=True)
    variances = np.einsum("nd,nd->n", P, P) / P.shape[1]
    return P / np.sqrt(variances + NOISE)[:, None]


def _k_means(Z: np.ndarray, count: int) -> np.ndarray:
    """`count` centers, each the mean of the rows of Z that were nearest to it."""
    centers = Z[:count].copy()
    for _ in range(ROUNDS):
        b = -0.5 * (centers**2).sum(axis=1)  # The nearest center has the highest score, as in lesson 06.
        owner = np.empty(len(Z), dtype=int)
        for rows in batches(len(Z), count):
            owner[rows] = (Z[rows] @ centers.T + b).argmax(axis=1)
        for j in np.unique(owner):
            centers[j] = Z[owner == j].mean(axis=0)
    return centers


def _averages(n: int, grid: int) -> np.ndarray:
    """A grid × n matrix, whose row g averages the g-th of `grid` runs of positions."""
    return np.array([run.mean(axis=0) for run in np.array_split(np.eye(n, dtype=np.float32), grid)])
