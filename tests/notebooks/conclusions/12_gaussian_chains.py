import numpy as np


def gain(tying, sizes, n):
    return np.mean(tying["tied"][sizes.index(n)]) - np.mean(tying["untied"][sizes.index(n)])


def neighbors_agree(samples, axis):
    """How strongly a pixel in the middle of a shirt goes with the next one down (1) or across (2)."""
    residuals = (samples - samples.mean(axis=0)).reshape(-1, 28, 28)[:, 8:24, 10:18]
    return np.corrcoef(np.delete(residuals, 0, axis).ravel(), np.delete(residuals, -1, axis).ravel())[0, 1]


def zeros_between_groups(banded):
    split = banded.copy()
    split[2, 3] = split[3, 2] = 0
    return np.allclose(np.linalg.inv(split)[:3, 3:], 0)


CLAIMS = {
    "we get slightly different estimates": lambda slope, error: (
        abs(slope - 0.8) < 0.1 and abs(error.var() - 0.36) < 0.05
    ),
    "its solution is $a = 0$ and $b = 0.8$": lambda fading: np.allclose(
        np.linalg.solve(fading(0.8, 2), fading(0.8, 3)[:2, 2]), [0, 0.8]
    ),
    "Outside the band, it follows from the slopes": lambda chain, beta: np.isclose(
        chain.covariance(0)[0, 2], beta[2] * chain.covariance(0)[0, 1]
    ),
    "thinner and no longer tilted": lambda error, r: (
        error.var() < r[:, 1].var() and abs(error @ r[:, 0]) < 1e-9
    ),
    "same as the library": lambda log_density, chain, X: np.allclose(log_density, chain.log_joint(X)[:, 0]),
    "The same holds for every pair along the chain": lambda chain: (chain.covariance(0) > 0.1).all(),
    "the precision has the band": lambda chain, band: np.array_equal(np.abs(chain.precision(0)) > 1e-9, band),
    "the chain's covariance equals the measured": lambda chain, band, S: np.allclose(
        chain.covariance(0)[band], S[band]
    ),
    "masking can give a valid covariance": lambda banded: np.linalg.eigvalsh(banded).min() > 0.01,
    "this model's precision is dense": lambda banded: (np.abs(np.linalg.inv(banded)) > 0.1).all(),
    "both matrices have zeros between the groups": zeros_between_groups,
    "One eigenvalue is negative": lambda eigenvalues: eigenvalues[0] < -0.29 and eigenvalues[1] > 0,
    "tying raises the accuracy by about ten points": lambda tying, sizes: (
        0.08 < gain(tying, sizes, 10) < 0.13
    ),
    "the untied chain is nearly as good": lambda tying, sizes: abs(gain(tying, sizes, 100)) < 0.015,
    "and accuracy stays where it was": lambda voices: (
        voices["order 1"][0] > voices["order 0"][0] + 60
        and abs(voices["order 1"][1] - voices["order 0"][1]) < 0.01
    ),
    "lower likelihood, and yet it makes the fewest errors": lambda voices: (
        voices["order 10"][0] < voices["order 1"][0] and max(voices, key=lambda m: voices[m][1]) == "order 10"
    ),
    "the likelihood falls again": lambda voices: voices["order 40"][0] < voices["order 10"][0] - 20,
    "each pixel varies independently": lambda imagine: abs(neighbors_agree(imagine(0, 100), 2)) < 0.1,
    "a pixel follows its left neighbor": lambda imagine: (
        neighbors_agree(imagine(1, 100), 2) > 0.7 > 0.2 > neighbors_agree(imagine(1, 100), 1)
    ),
    "light or dark as a whole": lambda imagine: neighbors_agree(imagine(28, 100), 1) > 0.7,
    "the streaks hardly change": lambda imagine: neighbors_agree(imagine(14, 100), 1) < 0.2,
    "most of the streaks disappear": lambda imagine: neighbors_agree(imagine(24, 100), 1) > 0.7,
    "little changes again": lambda imagine: (
        abs(neighbors_agree(imagine(56, 100), 1) - neighbors_agree(imagine(28, 100), 1)) < 0.03
    ),
    "the best order grows with the data": lambda best: [b[0] for b in best.values()] == [1, 56, "full"],
    "the full model wins at every size": lambda best: all(b[1] == "full" for b in best.values()),
    "the lowest likelihood of all": lambda results: results[50][:, 0].argmin() == 5,
    "does not even rise from 1,000 images to 10,000": lambda results: (
        results[10000][5, 1] < results[1000][5, 1]
    ),
    "well over half of the gain": lambda results: all(
        np.diff(results[n][[0, 4], 1]) > 0.58 * np.diff(results[n][[0, 5], 1]) for n in (1000, 10000)
    ),
}
