"""Three shapes for a Gaussian with mean 0, each fitted to a sample covariance S.

`Naive` keeps the variances alone, and `Full` keeps all of S. `Chain` lies between them:

    p(x) = Πᵢ p(xᵢ | the m features before it)

discrete.py has the same product for symbols.

`whiten` turns residuals r = x − μ, one per row, into standard normal z, so that rᵀΛr = ‖z‖².
`color` goes back, which is how to sample. The variances v multiply to |Σ|.
"""

import numpy as np
import scipy  # Its parts, which are slow to import, load on first use.

from lecture_engine.band_covariance import BandCovariance

ROUNDING = 1e-12  # A variance this small, against the terms it was computed from, is really 0.


class Chain:
    """Order m (lesson 12): predict each feature from the m before it, and put a Gaussian on the error."""

    def __init__(self, covariance: BandCovariance) -> None:
        D, m = covariance.D, covariance.m
        self.D, self.m = D, m
        self.beta, self.v = np.zeros((D, m)), np.zeros(D)
        self.opening = Full(covariance.window(m)[:m, :m])  # The first m features see everything before them.
        self.v[:m] = self.opening.v
        for i in range(m, D):
            S = covariance.window(i)  # The m predecessors P, and then feature i.
            S_PP, S_Pi, S_ii = S[:m, :m], S[:m, m], S[m, m]
            beta = _solve(S_PP, S_Pi, feature=i - 1)
            v = S_ii - S_Pi @ beta
            if not v > ROUNDING * (S_ii + beta**2 @ S_PP.diagonal()):
                raise SingularError(i)
            self.beta[i], self.v[i] = beta, v

    def whiten(self, r: np.ndarray) -> np.ndarray:
        r = np.asfortranarray(r)  # Column by column, as the loop reads it.
        z = np.empty_like(r)
        z[:, : self.m] = self.opening.whiten(r[:, : self.m])
        for i, P in self._predecessors():
            z[:, i] = (r[:, i] - r[:, P] @ self.beta[i]) / self.v[i] ** 0.5
        return z

    def color(self, z: np.ndarray) -> np.ndarray:
        r = np.empty(z.shape, order="F")
        r[:, : self.m] = self.opening.color(z[:, : self.m])
        for i, P in self._predecessors():
            r[:, i] = r[:, P] @ self.beta[i] + z[:, i] * self.v[i] ** 0.5
        return r

    def _predecessors(self) -> list[tuple[int, slice]]:
        """Each feature i after the opening, with the features P that predict it."""
        return [(i, slice(i - self.m, i)) for i in range(self.m, self.D)]


class Naive:
    """Order 0 (lesson 09): a variance per feature."""

    def __init__(self, variances: np.ndarray) -> None:
        self.v = variances
        _require(self.v > 0)

    def whiten(self, r: np.ndarray) -> np.ndarray:
        return r / np.sqrt(self.v)

    def color(self, z: np.ndarray) -> np.ndarray:
        return z * np.sqrt(self.v)


class Full:
    """Order D − 1 (lesson 08): with the Cholesky factor S = LLᵀ, z = L⁻¹r."""

    def __init__(self, S: np.ndarray) -> None:
        # This is np.linalg.cholesky, but it says where it failed.
        L, failed_at = scipy.linalg.lapack.dpotrf(S, lower=True)
        if failed_at:
            raise SingularError(failed_at - 1)
        self.v = L.diagonal() ** 2
        self.inverse = scipy.linalg.lapack.dtrtri(L, lower=True, overwrite_c=True)[0]  # L⁻¹
        # Each z has variance 1. If that is what remains after huge terms cancel, it is only rounding.
        size_of_terms = np.einsum("ij,ij,j->i", self.inverse, self.inverse, S.diagonal())
        _require(size_of_terms < 1 / ROUNDING)

    def whiten(self, r: np.ndarray) -> np.ndarray:
        # This is r @ inverse.T, but it skips the half that is zero.
        return scipy.linalg.blas.dtrmm(1, self.inverse, r.T, lower=True).T

    def color(self, z: np.ndarray) -> np.ndarray:
        return scipy.linalg.solve_triangular(self.inverse, z.T, lower=True).T


class SingularError(ValueError):
    """The covariance has no inverse, because of the feature whose number is the argument."""


def _solve(S_PP: np.ndarray, S_Pi: np.ndarray, feature: int) -> np.ndarray:
    # This is np.linalg.solve for a covariance, in half the time.
    _, beta, failed = scipy.linalg.lapack.dposv(S_PP, S_Pi)
    if failed:
        raise SingularError(feature)
    return beta


def _require(sound: np.ndarray) -> None:
    """Raise SingularError for the first feature that is not sound."""
    if not sound.all():
        raise SingularError(int(sound.argmin()))
