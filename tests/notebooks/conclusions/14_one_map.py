import numpy as np


def ranking(scores):
    return [name.split(",")[0] for name in scores]


def gap(scores, first, second):
    """The difference in accuracy between two places of the ranking."""
    ranked = list(scores.values())
    return ranked[first] - ranked[second]


CLAIMS = {
    "the centers become 1 and 10": lambda k_means: np.allclose(
        [k_means(np.array([[0], [2], [9], [11]]), 2, rounds).ravel() for rounds in (1, 2, 3)],
        [[0, 22 / 3], [1, 10], [1, 10]],
    ),
    "three rough islands appear": lambda Prototypes, toy: (
        Prototypes(16)
        .train(*toy.islands(400))
        .predict([[-1, 1], [1.1, 0.6], [0, -1.1], [1.7, -1.7]])
        .tolist()
        == [1, 1, 1, 0]
    ),
    "It rises fast at first": lambda by_count: by_count[1] + 0.05 < by_count[4] < by_count[32] - 0.03,
    "we do as well as with all the images": lambda by_count, one_nn: abs(one_nn - by_count[32]) < 0.009,
    "by two or three points": lambda with_few, by_ridge: all(
        0.015 < np.ptp(scores) < 0.035 for scores in (with_few, list(by_ridge.values()))
    ),
    "With each ridge, the larger set does worse": lambda with_few, by_ridge: np.less(
        list(by_ridge.values()), with_few
    ).all(),
    "The trained linear classifier wins, by about two points": lambda scores: (
        ranking(scores)[0] == "trained linear" and 0.015 < gap(scores, 0, 1) < 0.025
    ),
    "a little more than two standard errors of one accuracy": lambda scores, y_test: (
        2 < gap(scores, 0, 1) / np.sqrt(max(scores.values()) * (1 - max(scores.values())) / len(y_test)) < 3
    ),
    "kNN and LDA come next": lambda scores: set(ranking(scores)[1:3]) == {"kNN", "LDA"},
    "They are well within a standard error of each other": lambda scores: gap(scores, 1, 2) < 0.005,
    "The prototypes follow, a few points behind": lambda scores: (
        ranking(scores)[3] == "prototypes" and 0.015 < gap(scores, 2, 3) < 0.04
    ),
    "its default for pixels, 0.0003": lambda validate, LinearClassifier, by_penalty: (
        validate(LinearClassifier()) == by_penalty[0.0003]
    ),
    "tuning the penalty gains almost three points": lambda by_penalty, penalty: (
        0.025 < by_penalty[penalty] - by_penalty[0.0003] < 0.03
    ),
    "is behind kNN, and with the best one it is slightly ahead": lambda by_penalty, penalty, by_neighbors: (
        by_penalty[0.0003] < max(by_neighbors.values()) < by_penalty[penalty]
    ),
    "the smallest or the largest that we tried": lambda full_ridge, ridges, m: (
        full_ridge == ridges[0] and m == 10
    ),
    "the nearest mean come last": lambda scores: set(ranking(scores)[-2:]) == {"naive Bayes", "nearest mean"},
    "Shirts are the hard class": lambda confusion, names: (
        names[(np.diag(confusion) / confusion.sum(axis=1)).argmin()] == "shirt"
    ),
    "confused with T-shirts, pullovers and coats, and hardly ever with shoes": lambda mistakes: (
        set(np.argsort(mistakes[6])[-3:]) == {0, 2, 4} and mistakes[6, [5, 7, 9]].sum() <= 2
    ),
}

UNCOMPARED = {"cell-40"}  # Cells that show a timing.
