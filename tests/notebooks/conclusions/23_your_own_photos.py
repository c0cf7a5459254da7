import pickle

import numpy as np
from scipy.special import softmax
from scipy.stats import binomtest

from lecture_engine import weights as network_weights
from lecture_lib import NearestMean

FIVE = ["viewpoint", "illumination", "deformation", "occlusion", "clutter"]
THREE = ["shifted", "tinted", "covered"]
SHOES = {"sandal", "sneaker", "ankle boot"}
GARMENTS = {"T-shirt", "pullover", "dress", "coat", "shirt"}


def count_weights():
    network = network_weights.load()
    steps = [network.patches, *(step for layer in network.layers for step in vars(layer).values())]
    return network.positions.size + sum(step.W.size + step.b.size for step in steps)


def gains(results):
    return np.subtract(results["features"], results["pixels"])


def mean(correct, space, n):
    return correct[space][n].mean()


def hardest_class(correct, y_test, names):
    hits = correct["features"][20]
    return names[np.argmin([hits[:, y_test == c].mean() for c in range(len(names))])]


def confuses_similar_classes(answers, truth):
    confused = [{a, t} for a, t in zip(answers, truth) if a not in (t, "none of these")]
    return np.mean([pair <= SHOES or pair <= GARMENTS for pair in confused]) > 0.8


def the_saved_classifier_was_tested(saved, Z_test, truth, printed):
    distances = np.linalg.norm(Z_test[:, None] - saved["model"].means, axis=2)
    right = (saved["model"].classes[distances.argmin(axis=1)] == truth) & (
        distances.min(axis=1) <= saved["threshold"]
    )
    return printed(r"(\d+) of 200 test images are right") == right.sum()


def only_the_cloth_differs(experiments):
    for scenes in experiments["backgrounds"]:
        objects = scenes[:, 42:70, 42:70]
        if not np.array_equal(objects[::2], objects[1::2]) or not objects.any():
            return False
    return True


CLAIMS = {
    "which has 22 million weights": lambda: round(count_weights() / 1e6) == 22,
    "7.39 / 11.11$, or about two thirds": lambda scores, weights: (
        list(scores) == [2, 1, 0]
        and np.allclose(weights, softmax(scores))
        and np.allclose([np.exp(2), np.exp(scores).sum()], [7.39, 11.11], atol=0.005)
    ),
    "Each row of features has length 1": lambda Z: np.allclose(np.linalg.norm(Z, axis=1), 1, atol=1e-5),
    "Unrelated rows have a cosine near 0": lambda changed_cats, Z: abs(np.mean(Z @ changed_cats[0])) < 0.1,
    "the blank image is nearer to the cat than the same cat in dim light": lambda apart: (
        apart["blank"][0] < apart["illumination"][0]
    ),
    "dim light hardly moves the cat": lambda apart: apart["illumination"][1] < apart["blank"][1] / 10,
    "all five changed cats are less than half as far as the blank image": lambda apart: all(
        apart[name][1] < apart["blank"][1] / 2 for name in FIVE
    ),
    "the two T-shirts are farther apart than the cat is from any": lambda apart, names, y: (
        list(names[y[:2]]) == ["T-shirt"] * 2 and all(apart["variation"][1] > apart[name][1] for name in FIVE)
    ),
    "each changed cat is more than half as far away as the blank image": lambda moved: all(
        moved[name][0] > moved["blank"][0] / 2 for name in THREE
    ),
    "each is less than a quarter as far": lambda moved: all(
        moved[name][1] < moved["blank"][1] / 4 for name in THREE
    ),
    "counts almost as much as the gray square": lambda moved: (
        0.8 < moved["shifted"][1] / moved["covered"][1] < 1
    ),
    "these neighbors are of another class": lambda nearest, y, y_test: (
        np.mean(y[nearest["in pixels"]] == y_test[:4, None]) < 0.4
    ),
    "most neighbors are of the right class": lambda nearest, y, y_test: (
        np.mean(y[nearest["in features"]] == y_test[:4, None]) > 0.7
    ),
    "the nearest mean gains most, about 15 percentage points": lambda results: (
        gains(results).argmax() == 2 and abs(gains(results)[2] - 0.15) < 0.015
    ),
    "On pixels it was the worst of the four, and now it is close to the best": lambda results: (
        np.argmin(results["pixels"]) == 2 and max(results["features"]) - results["features"][2] < 0.04
    ),
    "a standard error of about 3 points": lambda results: all(
        0.024 < np.sqrt(a * (1 - a) / 200) < 0.036 for row in results.values() for a in row
    ),
    "the gain of 1-NN is too small to trust": lambda results: abs(gains(results)[0]) < 0.03,
    "about as good as twenty on pixels, and three are better": lambda correct: (
        abs(mean(correct, "features", 2) - mean(correct, "pixels", 20)) < 0.02
        and mean(correct, "features", 3) > mean(correct, "pixels", 20) + 0.04
    ),
    "the step from 1 to 2 gains more than the step from 10 to 20": lambda correct: all(
        mean(correct, s, 2) - mean(correct, s, 1) > 2 * (mean(correct, s, 20) - mean(correct, s, 10))
        for s in correct
    ),
    "the result depends greatly on the draw": lambda correct: all(
        np.ptp(draws[1].mean(axis=1)) > 0.1 for draws in correct.values()
    ),
    "one image is nearly enough for trousers": lambda correct, y_test: (
        correct["features"][1][:, y_test == 1].mean() > 0.85
    ),
    "Shirts stay hard even with twenty": lambda correct, y_test, names: (
        hardest_class(correct, y_test, names) == "shirt"
    ),
    "the interval reaches down to 61%": lambda: (
        round(binomtest(6, 6).proportion_ci(method="wilson").low, 2) == 0.61
    ),
    "it mostly confuses two similar garments, or two kinds of shoe": confuses_similar_classes,
    "the rule rejects every cat, and only a few of the known images": lambda far, threshold: (
        far["six cat pictures"].min() > threshold and 0 < np.mean(far["known classes"] > threshold) <= 0.06
    ),
    "it accepts the ankle boots, because they lie near the mean of another kind of shoe": (
        lambda far, threshold, Z, y, Z_test, y_test, names: (
            far["ankle boot, removed"].max() < threshold
            and set(names[NearestMean().train(Z[y != 9], y[y != 9]).predict(Z_test[y_test == 9])]) <= SHOES
        )
    ),
    "It is small, because the network's weights are not in it": lambda parts: (
        len(pickle.dumps(parts)) < 50_000
    ),
    "an honest test should get about half right": lambda reported: 0.48 < reported["other images"] < 0.52,
    "every object appears once as A and once as B": only_the_cloth_differs,
    "Both report a high accuracy": lambda reported: min(reported["a burst"], reported["backgrounds"]) >= 0.95,
    "ignore changes such as light and mirroring": lambda feature_distance, face, apart: (
        feature_distance(face, face[:, ::-1]) < apart["blank"][1] / 4
    ),
    "The gray square, but by very little": lambda moved: (
        max(THREE, key=lambda name: moved[name][1]) == "covered"
    ),
    "the curve of the features is still rising at its end": lambda correct: (
        mean(correct, "features", 20) > mean(correct, "features", 10) + 0.01
    ),
    "We test the classifier as we will use it": the_saved_classifier_was_tested,
}
