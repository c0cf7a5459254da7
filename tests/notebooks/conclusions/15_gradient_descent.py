import numpy as np
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from lecture_lib import NearestMean


def gradient_agrees(loss, gradient):
    rng = np.random.default_rng(1)
    for N, D, C, penalty in (1, 1, 2, 0), (7, 3, 5, 0.5), (4, 4, 4, 2):
        X, y, packed = rng.normal(size=(N, D)), rng.integers(C, size=N), rng.normal(size=(C, D + 1))

        def f(flat, X=X, y=y, C=C, penalty=penalty):
            table = flat.reshape(C, -1)
            return loss(X, y, table[:, :-1], table[:, -1], penalty)

        ours = np.column_stack(gradient(X, y, packed[:, :-1], packed[:, -1], penalty))
        if not np.allclose(ours.ravel(), approx_fprime(packed.ravel(), f), atol=1e-5):
            return False
    return True


def likeness(A, B):
    """The correlation of each pair of rows."""
    return np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(A, B)])


def roughness(W):
    return np.square(np.diff(W)).sum() / np.square(W).sum()


def begins_as_means(forming, X, y):
    means = NearestMean().train(X, y).means
    first, last = (likeness(forming[step], means) for step in ("step 1", "step 1,000"))
    return np.median(first) > 0.85 and np.median(last) < 0.6


def is_logistic_regression(small_loss, feature, group, lowest):
    theirs = LogisticRegression(C=1e9, tol=1e-8).fit(feature, group)
    return np.isclose(small_loss([theirs.coef_.item(), theirs.intercept_.item()]), lowest)


def example_derivatives(gradient):
    W, b = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [-1, 0, 0, 2]]), np.array([-4, 0, 3])
    d_W, _ = gradient(np.array([[5, 4, 1, 0]]), [1], W, b, penalty=0)
    return np.allclose(d_W[0], [4.4, 3.5, 0.9, 0], atol=0.05)


CLAIMS = {
    "we return the average loss": lambda cross_entropy, softmax, few: np.isclose(
        cross_entropy(few, [0, 1, 2, 3, 1]), log_loss([0, 1, 2, 3, 1], softmax(few))
    ),
    "adds 4 − 2 + 1 = 3": lambda hinge, s: hinge(s, [1]) == 3,
    "a worse error, and both losses are larger for it": lambda losses: (
        np.diff([*losses.values()], axis=0) > 0
    ).all(),
    "The hinge is zero when the score is 3 or more": lambda wants, raised: np.array_equal(
        np.array(wants["hinge"]) < 1e-9, raised > 2.999
    ),
    "gets closer and closer to zero, but never reaches it": lambda wants: (
        (np.diff(wants["cross-entropy"]) < 0).all() and 0 < wants["cross-entropy"][-1] < 0.05
    ),
    "The first check of any loss": lambda cross_entropy, hinge: all(
        np.isclose(cross_entropy(np.zeros((2, C)), [0, 1]), np.log(C))
        and hinge(np.zeros((2, C)), [0, 1]) == C - 1
        for C in (2, 3, 100)
    ),
    "The lowest point has $w > 0$": lambda small_loss, start, lowest: (
        (best := minimize(small_loss, start)).x[0] > 0 > best.x[1] and np.isclose(best.fun, lowest)
    ),
    "in the left-hand picture are about equally high there": lambda by_class: (
        0.7 < np.mean(abs(by_class["class 0"]) < 0.5) / np.mean(abs(by_class["class 1"]) < 0.5) < 1.4
    ),
    "we tried 3,000 classifiers": lambda bowl: bowl[2].size == 3_000,
    "raising $w$ lowers the loss": lambda numerical_gradient, small_loss, start: (
        np.sign(numerical_gradient(small_loss, start)).tolist() == [-1, 1]
    ),
    "too small, which reaches the minimum in a few steps, and which is too large": (
        lambda walk, small_loss, lowest: (
            small_loss(walk(small_loss, 0.1)[-1]) > lowest + 0.3
            and small_loss(walk(small_loss, 4)[4]) < lowest + 0.01
            and max(map(small_loss, walk(small_loss, 16)[-10:])) > lowest + 0.3
        )
    ),
    "the lowest loss is the same": lambda small_loss, versions, lowest: all(
        np.isclose(minimize(small_loss, [0, 0], (x,)).fun, lowest) for x in versions.values()
    ),
    "progress in the flat direction is very slow": lambda left_over: (
        left_over["x"] < 0.005 and min(left_over["x + 4"], left_over["8x"]) > 0.2
    ),
    "one of a few hundred random guesses would be near the best": lambda small_loss, lowest: (
        min(map(small_loss, np.random.default_rng(0).uniform([-3, -5], [4, 3], (300, 2)))) < lowest + 0.03
    ),
    "which gets one in ten right. But it is far below": lambda guessed: 0.13 < guessed < 0.35,
    "Class 2 already has a very low probability": lambda softmax, s: softmax(s)[0, 2] < 0.01,
    "Never trust a gradient that you have not checked": gradient_agrees,
    "80 approximate steps in the time of one": lambda X: len(X) == 80 * 100,
    "Every curve starts at $\\log C$": lambda loss_curves: np.allclose(
        [curve[0] for curve in loss_curves.values()], np.log(10)
    ),
    "still falling at the end, try a larger rate": lambda loss_curves, validation: (
        (np.diff(loss_curves[0.003]) < 0).all() and validation[0.003] < validation[0.03] < validation[0.3]
    ),
    "If it jumps up and down and stays high, try a smaller one": lambda loss_curves, validation: (
        np.ptp(loss_curves[3][-20:]) > 0.5 and validation[3] < validation[0.3]
    ),
    "templates are lesson 06's class means, minus the mean image": begins_as_means,
    "The weights grow as training goes on": lambda forming: (
        np.diff([np.linalg.norm(W) for W in forming.values()]) > 0
    ).all(),
    "the smoothest templates and the worst accuracy": lambda trained, penalized: (
        roughness(trained[0.1][0]) < 0.7 * roughness(trained[0.001][0])
        and penalized[0.1] < penalized[0] - 0.03
    ),
    "A mild penalty changes little here": lambda penalized: abs(penalized[0] - penalized[0.001]) < 0.01,
    "Its weights are also several times smaller": lambda trained: (
        np.linalg.norm(trained[0][0]) > 3 * np.linalg.norm(trained[0.1][0])
    ),
    "Here the best penalty is 0": lambda best_penalty: best_penalty == 0,
    "The training loss falls by about a quarter": lambda by_length: (
        0.7 < by_length["5,000 steps"][0] / by_length["1,000 steps"][0] < 0.8
    ),
    "the validation accuracy gains only about one point": lambda by_length: (
        0.005 < by_length["5,000 steps"][1] - by_length["1,000 steps"][1] < 0.015
    ),
    "are even a little more accurate than the library": lambda ours, library: 0.01 < ours - library < 0.03,
    "reached about the same accuracy as we do here": lambda ours: abs(ours - 1693 / 2000) < 0.01,
    "$p_y$ is about 0.98": lambda softmax: softmax(np.array([[5, 1, 0]]))[0, 0].round(2) == 0.98,
    "$p_y = 0.88$ and $\\ell = 0.13$": lambda softmax, cross_entropy, s: np.allclose(
        [softmax(s)[0, 0], cross_entropy(s, [0])], [0.88, 0.13], atol=0.005
    ),
    "With the cross-entropy, it is logistic regression": is_logistic_regression,
    "It is 0.5 for a score of 0, and 0.88 for a score of 2": lambda softmax: (
        np.allclose(softmax(np.array([[0, 0], [0, 2]]))[:, 1], expit([0, 2])) and round(expit(2), 2) == 0.88
    ),
    "(9.0601 − 8.9401) / 0.02 = 6": lambda numerical_gradient: np.allclose(
        numerical_gradient(lambda w: w[0] ** 2, np.array([3.0]), 0.01), [6, (9.0601 - 8.9401) / 0.02]
    ),
    "−2 + 0.3 × 0.95 ≈ −1.7": lambda walk, small_loss: (
        abs(walk(small_loss, 0.3, steps=1)[1][0] - (-2 + 0.3 * 0.95)) < 0.002
    ),
    "≈ (4.4, 3.5, 0.9, 0)": example_derivatives,
    "0.05 × (9 + 16) = 1.25": lambda loss: np.isclose(
        loss(np.zeros((1, 1)), [0], np.array([[3], [-4]]), np.zeros(2), 0.1), np.log(2) + 1.25
    ),
}
