import numpy as np
from scipy import ndimage


def patches(model):
    ticks = np.linspace(-2, 2, 150)
    regions = model.predict(np.stack(np.meshgrid(ticks, ticks), -1).reshape(-1, 2)).reshape(150, 150)
    return sum((np.bincount(ndimage.label(regions == c)[0].ravel())[1:] > 20).sum() for c in range(3))


CLAIMS = {
    "About four times in five": lambda predicted, data: 0.76 < np.mean(predicted == data.y_test) < 0.84,
    "only a much worse classifier": lambda wrapped, predicted, data: (
        np.mean(wrapped == data.y_test) < np.mean(predicted == data.y_test) - 0.15
    ),
    "180 − 200 wraps around to 236": lambda a, b: (b - a)[0, 1] == 236,
    "should agree with ours on every one": lambda same: same,
    "the first three that it got wrong": lambda right, wrong: len(right) >= 2 and len(wrong) >= 3,
    "Shoes are dark in their top half": lambda points, data: (
        points[np.isin(data.y_train[: len(points)], [5, 7, 9]), 0].mean() < 0.7 * points[:, 0].mean()
    ),
    "Find an island": lambda one: patches(one) >= 5,
    "A vote removes the islands": lambda voting: patches(voting[5]) == patches(voting[15]) == 3,
    "Some training points now lie in a region of another color": lambda voting, X, y: (
        voting[5].predict(X) != y
    ).any(),
    "the vote is more accurate than the single neighbor": lambda scores: (
        scores["k = 1"][0] + 0.03 < min(scores["k = 5"][0], scores["k = 15"][0])
    ),
    "check our `predict_one` against the library": lambda scores: all(s[1] == 1 for s in scores.values()),
    "a tie goes to the smallest label": lambda vote: vote([2, 0, 1]) == 0 and vote([7, 3, 7, 3]) == 3,
    "Memorizing works well": lambda final, everything: (final == everything.y_test).sum() == 1617,
    "For 2,000 training images of 784 pixels": lambda X_train: X_train.shape == (2_000, 784),
    "More than half of this distance comes from one pixel": lambda difference: (
        difference.max() == 90 > difference.sum() / 2
    ),
}

UNCOMPARED = {"cell-36"}  # Cells that show a timing.
