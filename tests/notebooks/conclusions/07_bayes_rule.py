import numpy as np

CLAIMS = {
    "still more probably good than faulty": lambda joint: joint[0] > joint[1],
    "of the 140 motors that rattle, 45 are faulty": lambda counts: counts[1].tolist() == [95, 45],
    "moves the crossing point to the right, from 1 to 1.55": lambda crossing: abs(crossing - 1.55) < 0.011,
    "The best one lies where the two joint curves cross": lambda best_threshold, crossing: (
        abs(best_threshold - crossing) < 0.011
    ),
    "The cautious rule makes more errors": lambda error, joints, x, cautious: (
        error(joints(x), cautious) > error(joints(x), joints(x).argmax(axis=1))
    ),
    "the posterior of a fault exceeds 1/11": lambda posteriors, joints, x, cautious: np.array_equal(
        cautious, posteriors(joints(x))[:, 1] > 1 / 11
    ),
    "it is the higher curve on both sides": lambda joints, x: (
        joints(x, means=(0, 0.5), sigmas=(1, 1.5)).argmax(1)[[0, -1]].all()
    ),
    "We check the formula by simulation": lambda R, simulated: abs(R - simulated) < 0.006,
    "its error lies between": lambda errors, R: R + 0.04 < errors["1-NN"][-1] < 2 * R * (1 - R),
    "does reach the Bayes error": lambda errors, R: abs(errors["kNN with k near √N"][-1] - R) < 0.01,
    "kNN needs about a hundred": lambda errors, R: (
        errors["kNN with k near √N"][1] > R + 0.01 > errors["kNN with k near √N"][2]
    ),
    "close to the Bayes error after about 30 examples": lambda errors, sizes, R: (
        errors["two fitted Gaussians"][sizes.index(30)] < R + 0.01
    ),
    "the density is 0.40 at $x = 0$": lambda gaussian: np.allclose(
        gaussian(np.arange(3), 0, 1), [0.40, 0.24, 0.05], atol=0.005
    ),
    "gives the posteriors 0.29 and 0.71": lambda joints, posteriors: (
        np.allclose(joints(np.array([2])), [0.04, 0.10], atol=0.005)
        and np.allclose(posteriors(joints(np.array([2]))), [0.29, 0.71], atol=0.005)
    ),
    "the cautious rule costs less in total": lambda costs, joints, x, loss: (
        costs["cautious"][2] < costs["largest posterior"][2]
        and np.isclose(costs["cautious"][2], (joints(x) @ loss).min(axis=1).sum() * (x[1] - x[0]))
    ),
    "most of them are of the cheap kind": lambda costs: costs["cautious"][0] > costs["cautious"][1],
}
