import numpy as np


def gaps(errors):
    return {world: ours - best for world, (ours, best) in errors.items()}


def variance_ratio(X, y):
    return X[y == 0].var(axis=0).sum() / X[y == 1].var(axis=0).sum()


CLAIMS = {
    "Step 1 is lesson 09's classifier": lambda naive_bayes_rule, probes, priors, means, variances, naive: (
        np.array_equal(naive_bayes_rule(probes, priors, means, variances), naive.predict(probes))
    ),
    "What remains is linear": lambda probes, W, b, shared: np.array_equal(
        (probes @ W.T + b).argmax(axis=1), shared.predict(probes)
    ),
    "we need not even know": lambda agreement: all(share == [1] for share in agreement.values()),
    "so $a_1$ is negative": lambda variances: 1 / variances[0, 0] - 1 / variances[1, 0] < 0,
    "so $a_2$ is positive": lambda variances: 1 / variances[0, 1] - 1 / variances[1, 1] > 0,
    "its covariance differs from that of the other class": lambda draw_from: (
        variance_ratio(*draw_from("a class with two modes", 100, seed=0)) > 5
    ),
    "In the first row the two errors match": lambda errors: abs(gaps(errors)["all conditions hold"]) < 0.002,
    "In every other row the nearest mean makes more errors than necessary": lambda errors: (
        min(list(gaps(errors).values())[1:]) > 0.05
    ),
    "the problem has become easier": lambda errors: (
        max(errors["unequal features"][1], errors["correlated features"][1])
        < errors["all conditions hold"][1]
    ),
    "Two modes are the worst case": lambda errors: (
        max(errors, key=gaps(errors).get) == "a class with two modes"
    ),
    "We try these three, and ordinary 1-NN, on images": lambda alike: (
        list(alike.values())[:3] == [[1], [1], [1]]
    ),
    "about a third of the time": lambda alike: abs(alike["1-NN on all images"][0] - 2 / 3) < 0.04,
    "has lowered the error to the Bayes error": lambda new_error, errors: (
        abs(new_error - errors["unequal priors"][1]) < 0.002
    ),
    "Almost nothing": lambda scores: np.ptp(list(scores.values())) < 0.015,
    "about ten points better than all three": lambda scores: all(
        0.08 < 1578 / 2000 - score < 0.13 for score in scores.values()
    ),
}
