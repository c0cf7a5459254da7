"""Lesson 23's features on CIFAR-10, as far as the given minutes allow. Writes its tables to docs/results.md.

Every feature is computed anew, so that the time is true. Afterward the features are added to the cache.
"""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from lecture_engine import cache, weights
from lecture_lib import Dataset, GaussianBayes, KNearestNeighbors, NearestMean, PretrainedFeatures, accuracy

from .pages import Rows, print_table, write_between_markers
from .results import PAGE, whole_cifar10

SIZES = (154, 224)
BLOCK = 1_000  # The number of test images, and the step in which training images are added.
VALIDATION = 2_000  # The last training images.


def lda(Z: np.ndarray, ridge: float = 1) -> GaussianBayes:
    """`ridge` is a share of the features' mean variance. Lesson 23 uses 1."""
    return GaussianBayes("full", shared=True, ridge=ridge * float(Z.var(axis=0).mean()))


def first_of_each_class(y: np.ndarray, n: int) -> np.ndarray:
    return np.concatenate([np.flatnonzero(y == c)[:n] for c in np.unique(y)])


def with_error(right: float) -> str:
    return f"{right:.1%} ± {100 * np.sqrt(right * (1 - right) / BLOCK):.1f}"


def few_labels(data: Dataset) -> dict[str, tuple[float, float]]:
    """The test accuracy on pixels and on the default features, with settings that are fixed in advance."""
    X, y, X_test, y_test = (a[:BLOCK] for a in (data.X_train, data.y_train, data.X_test, data.y_test))
    ten = first_of_each_class(y, 10)
    nearest_mean, with_lda = [], []
    for describe in lambda images: images.reshape(len(images), -1) / 255, PretrainedFeatures().transform:
        Z, Z_test = describe(X), describe(X_test)
        nearest_mean.append(NearestMean().train(Z[ten], y[ten]).score(Z_test, y_test))
        with_lda.append(lda(Z).train(Z, y).score(Z_test, y_test))
    return {
        "Nearest mean, from the first 10 images of each class": (nearest_mean[0], nearest_mean[1]),
        "LDA, from the first 1,000 images": (with_lda[0], with_lda[1]),
    }


def few_labels_table(data: Dataset) -> Rows:
    yield "Classifier", "On pixels", "On pretrained features"
    for name, scores in few_labels(data).items():
        yield name, *map(with_error, scores)


def choose_size(data: Dataset) -> tuple[int, float]:
    """The size at which LDA does best on the validation set, and the seconds that one image takes there."""
    scores, seconds = {}, {}
    for size in SIZES:
        features, start = PretrainedFeatures(size), time.perf_counter()
        held = features.transform(data.X_train[-VALIDATION:])
        seconds[size] = (time.perf_counter() - start) / VALIDATION
        Z = features.transform(data.X_train[:BLOCK])
        scores[size] = lda(Z).train(Z, data.y_train[:BLOCK]).score(held, data.y_train[-VALIDATION:])
        print(f"Validation at size {size}: {scores[size]:.1%}", flush=True)
    best = max(SIZES, key=scores.__getitem__)
    return best, seconds[best]


def candidates(Z: np.ndarray) -> dict[str, Any]:
    models: dict[str, Any] = {f"LDA, ridge {ridge}": lda(Z, ridge) for ridge in (1, 0.1, 0.01)}
    return models | {f"kNN, k = {k}": KNearestNeighbors(k) for k in (5, 10, 20, 40)}


def furthest_table(data: Dataset, start: float, minutes: float) -> Rows:
    size, seconds_per_image = choose_size(data)
    features = PretrainedFeatures(size)
    # Stop while there is time for one more block, the test images, and a block's worth for the classifiers.
    last_start = start + 60 * minutes - 3 * BLOCK * seconds_per_image
    count = BLOCK
    while time.perf_counter() < last_start and count + BLOCK <= len(data.y_train) - VALIDATION:
        features.transform(data.X_train[count : count + BLOCK])
        count += BLOCK

    Z, y = features.transform(data.X_train[:count]), data.y_train[:count]
    held, y_held = features.transform(data.X_train[-VALIDATION:]), data.y_train[-VALIDATION:]
    models = candidates(Z)
    scores = {name: model.train(Z, y).score(held, y_held) for name, model in models.items()}
    print("Validation:", "; ".join(f"{name}: {score:.1%}" for name, score in scores.items()))
    best = max(scores, key=scores.__getitem__)
    final = models[best].train(np.concatenate([Z, held]), np.concatenate([y, y_held]))
    test = accuracy(final.predict(features.transform(data.X_test[:BLOCK])), data.y_test[:BLOCK])

    spent = f"{(time.perf_counter() - start) / 60:.1f} minutes on {psutil.cpu_count()} cores"
    yield "Size", "Classifier", "Training images", "Validation accuracy", "Test accuracy", "Time"
    yield f"{size}", best, f"{count + VALIDATION:,}", f"{scores[best]:.1%}", with_error(test), spent


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pretrained_cifar10", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20, help="for the whole run (default 20)")
    data, lasting_cache = whole_cifar10(parser), cache.folder()
    os.environ["LECTURE_WEIGHTS"] = str(weights.fetch().parent)  # They stay, while the cache changes.
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["LECTURE_CACHE"], start = empty_cache, time.perf_counter()
        write_between_markers(PAGE, "few labels", print_table(few_labels_table(data)))
        furthest = furthest_table(data, start, parser.parse_args().minutes)
        write_between_markers(PAGE, "pretrained", print_table(furthest))
        shutil.copytree(Path(empty_cache, "features"), lasting_cache / "features", dirs_exist_ok=True)
    print(f"Wrote {PAGE}")


if __name__ == "__main__":
    main()
