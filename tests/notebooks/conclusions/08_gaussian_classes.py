import numpy as np


def inside(cloud, mean, S):
    return np.mean(((cloud - mean) @ np.linalg.inv(S) * (cloud - mean)).sum(axis=1) < 4)


CLAIMS = {
    "should give the same result": lambda peak, sample: np.allclose(peak, (sample.mean(), sample.var())),
    "about six in seven": lambda cloud, mean, S: abs(inside(cloud, mean, S) - 6 / 7) < 0.04,
    "same as the library": lambda log_joint, library, points, labels: np.allclose(
        log_joint(points, points, labels), library.log_joint(points)
    ),
    "Class 2 even gets a second region at the top": lambda library: (
        library.predict([[-1.5, 4.8], [-1.5, 2], [2, -1]]).tolist() == [2, 0, 2]
    ),
    "little better than guessing": lambda learning: learning[0].mean() < 0.6,
    "useful, but clearly worse than the Bayes classifier": lambda learning, sizes, best: (
        0.7 < learning[sizes.index(65)].mean() < best - 0.03
    ),
    "within one percentage point of the Bayes classifier": lambda learning, sizes, best: (
        best - learning[sizes.index(650)].mean() < 0.01
    ),
    "The library refuses, because there are too few examples": lambda refusal: (
        "needs at least 785" in refusal
    ),
    "each class has more than $D$": lambda data: np.bincount(data.y_train).min() > 784,
    "near the edge are black in every image": lambda constant: np.count_nonzero(constant) >= 5,
    "far above the nearest mean of lesson 06, but still below 1-NN": lambda score: 0.75 < score < 1615 / 2000,
    "the shirt goes from dark to bright": lambda longest: longest[0].sum() > 0.95 * np.abs(longest[0]).sum(),
    "The variance is (9 + 1 + 1 + 0 + 25)/5 = 7.2": lambda sample: np.isclose(sample.var(), 7.2),
    "$S_{12} = (2 + 0 + 1)/3 = 1$": lambda fit: np.allclose(
        fit(np.array([[1, 1], [2, 4], [3, 4]]))[1], [[2 / 3, 1], [1, 2]]
    ),
    "they become 0.05 and 1.30": lambda ridges: np.allclose(
        np.linalg.eigvalsh(ridges["ridge 0.05"]), [0.05, 1.3]
    ),
    "A few such directions describe much of an image": lambda spreads: (
        spreads[-10:].sum() > 0.6 * spreads.sum()
    ),
}
