"""Every kind of trained model, with queries for it.

Run as a script, this saves them all with their answers. Every release can run it.
"""

import pickle
import sys
from itertools import product
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lecture_lib
from lecture_lib import (
    DiscreteBayes,
    GaussianBayes,
    KNearestNeighbors,
    LinearClassifier,
    NearestMean,
    edit_distance,
)

rng = np.random.default_rng(0)
y = np.array(["a", "b", "c"] * 20)
# Smooth images, so that the search uses all its levels of block means.
IMAGES = (rng.integers(60, 200, (60, 1)) + rng.integers(-2, 3, (60, 1_200)).cumsum(axis=1)).clip(0, 255)
IMAGES = IMAGES.astype(np.uint8).reshape(60, 20, 20, 3)
NOISE = rng.integers(256, size=(190, 64), dtype=np.uint8)
FLOATS = rng.normal(size=(190, 12))
SYMBOLS = rng.integers(3, size=(70, 5))
FRAME = pd.DataFrame(FLOATS[:, :4], columns=list("wxyz"))
WORDS = ["".join(rng.choice(list("abc"), 6)) for _ in range(70)]
METHODS = "predict", "predict_proba", "decision_function", "log_joint", "scores", "neighbors", "transform"


def untrained():
    """Each model, with examples. The first 60 are for training, and all of them are queries."""
    yield from models_of_the_first_release()
    if hasattr(lecture_lib, "PatchFeatures"):
        yield from later_models()


def models_of_the_first_release():
    routes = {
        "kernel": IMAGES,
        "noise": NOISE,
        "bits": NOISE > 127,
        "few bytes": NOISE[:, :12],
        "tree": FLOATS[:, :3],
        "floats": FLOATS,
        "float32": FLOATS.astype(np.float32),
        "huge integers": NOISE[:70, :3].astype(np.int64) + 2**60,
    }
    for route, metric in product(routes, ["l1", "l2"]):
        yield f"neighbors, {route}, {metric}", KNearestNeighbors(3, metric=metric), routes[route]
    yield "neighbors, a function", KNearestNeighbors(3, metric=edit_distance), WORDS
    for order, shared, stationary in product([0, 2, "full"], [False, True], [False, True]):
        model = GaussianBayes(order, shared=shared, stationary=stationary, ridge=0.1)
        yield repr(model), model, FLOATS
    yield "a long chain", GaussianBayes(3, ridge=0.1), NOISE[:, :50] / 255
    for order in 0, 2, "full":
        yield f"discrete, order {order}", DiscreteBayes(order, smoothing=0.5, n_symbols=4), SYMBOLS
    yield "priors in a list", GaussianBayes(priors=[0.2, 0.3, 0.5]), FRAME
    yield "nearest mean", NearestMean(), IMAGES
    yield "linear", LinearClassifier(seed=1), FRAME


def later_models():
    from lecture_lib import PatchFeatures

    for order in 0, 2, "full":
        yield (
            f"tied, order {order}",
            DiscreteBayes(order, stationary=True, smoothing=0.5, n_symbols=4),
            SYMBOLS,
        )
    yield "sequences", DiscreteBayes(1, stationary=True), [x[: 2 + i % 4] for i, x in enumerate(SYMBOLS)]
    yield "priors by label", DiscreteBayes(priors={"c": 0.2, "b": 0.3, "a": 0.5}), SYMBOLS
    yield "patches", PatchFeatures(4, stride=3, grid=2), IMAGES
    yield "pipeline of patches", make_pipeline(PatchFeatures(4), GaussianBayes(ridge=0.1)), IMAGES
    for last in KNearestNeighbors(), NearestMean(), LinearClassifier(), GaussianBayes(1):
        yield f"pipeline, {last}", make_pipeline(StandardScaler(), last), FRAME


def answers(model, X):
    found = {method: getattr(model, method)(X) for method in METHODS if hasattr(model, method)}
    for method in "sample", "covariance", "precision":
        if hasattr(model, method):
            found[method] = getattr(model, method)("b")
    return found


def assert_same_answers(model, X, expected, name):
    found = answers(model, X)
    for method in expected:
        if method == "predict":
            np.testing.assert_array_equal(found[method], expected[method], err_msg=name)
        else:
            np.testing.assert_allclose(found[method], expected[method], rtol=1e-5, atol=1e-9, err_msg=name)


def save_all(folder):
    """Save each model before and after its first prediction, which makes some of them keep more."""
    saved = {}
    for number, (name, model, X) in enumerate(untrained()):
        learn = model.fit if hasattr(model, "fit") else model.train
        learn(X[:60], y)
        for stage in "before", "after":
            (folder / f"{number}-{stage}.pickle").write_bytes(pickle.dumps(model))
            joblib.dump(model, folder / f"{number}-{stage}.joblib")
            saved[f"{number}-{stage}"] = f"{name}, {stage}", X, answers(model, X)
    return saved


if __name__ == "__main__":
    out = Path(sys.argv[1])
    (out / "answers").write_bytes(pickle.dumps((lecture_lib.__file__, save_all(out))))
