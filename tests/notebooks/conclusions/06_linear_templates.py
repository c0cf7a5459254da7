import numpy as np

from lecture_lib import KNearestNeighbors, LinearClassifier, NearestMean

CLAIMS = {
    "5 + 4 − 1 − 0, plus the bias of −4": lambda W, x, b: (W @ x + b)[0] == 5 + 4 - 1 - 0 - 4,
    "the same decisions, with very different confidence": lambda scaled: (
        {p.argmax() for p in scaled.values()} == {0} and np.ptp([p[0] for p in scaled.values()]) > 0.5
    ),
    "a large, bright template gets a high score from any image": lambda shares, means: (
        shares.max() > 0.5 and shares.argmax() == means.sum(axis=1).argmax()
    ),
    "the highest score belongs to the nearest mean": lambda with_bias, X, y, X_test: np.array_equal(
        with_bias, NearestMean().train(X, y).predict(X_test)
    ),
    "more than doubled the accuracy": lambda with_bias, no_bias, data: (
        np.mean(with_bias == data.y_test) > 2 * np.mean(no_bias == data.y_test)
    ),
    "The trouser template is blue between the legs": lambda linear: (
        linear.W[1].reshape(28, 28)[16:26, 14].max() < 0
    ),
    "are about as accurate as 1-NN": lambda trained, knn, data: (
        abs(np.mean(trained == data.y_test) - np.mean(knn.predict(data.X_test) == data.y_test)) < 0.025
    ),
    "The ship's template is mostly blue background": lambda cifar_weights: (
        cifar_weights[8].mean(axis=(0, 1)).argmax() == 2
    ),
    "most of the rare class is missed": lambda recall: recall["as trained"][1] < 0.5,
    "It makes the two recalls about equal, but lowers the accuracy": lambda recall: (
        abs(recall["shifted"][0] - recall["shifted"][1]) < 0.1
        and recall["shifted"][2] < recall["as trained"][2]
    ),
    "A linear classifier fails on all three": lambda hard, problems: all(
        hard[LinearClassifier, name] < 0.7 for name in problems
    ),
    "Five neighbors solve all three": lambda hard, problems: all(
        hard[KNearestNeighbors, name] > 0.9 for name in problems
    ),
    "predicts the surrounding class everywhere": lambda toy: (
        not LinearClassifier().train(*toy.islands(300)).predict(toy.islands(2_000, seed=1)[0]).any()
    ),
    "Four ReLUs solve the quadrants": lambda right_share: right_share == 1,
    "which here is (0, 0)": lambda W1, W2: not (W2 @ W1).any(),
    "class 0 gets 54.6/62.1 = 0.879": lambda softmax, W, x, b: round(softmax(W @ x + b)[0], 3) == 0.879,
    "the scores are 0.04 and −0.08": lambda scores: np.allclose(
        scores(np.array([0.3]), np.array([[0.2], [0.8]]), -0.5 * np.array([0.2, 0.8]) ** 2), [0.04, -0.08]
    ),
    "The result is 3 + 0 − 1 − 0 = 2": lambda W1, W2: (
        (W1 @ [2, 1]).tolist() == [3, -3, 1, -1] and W2 @ [3, 0, 1, 0] == 2
    ),
}

UNCOMPARED = {"cell-36"}  # Cells that show a timing.
