"""Score every classifier of the course, and write docs/results.md, its pictures and CIFAR-10's templates."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lecture_engine.resources import bundled
from lecture_lib import (
    Dataset,
    DiscreteBayes,
    GaussianBayes,
    KNearestNeighbors,
    LinearClassifier,
    NearestMean,
    accuracy,
    load_dataset,
    load_speech,
    plots,
)

from .pages import DOCS, Rows, print_table, write_between_markers

PAGE = DOCS / "results.md"


def score(model: Any, data: Dataset) -> float:
    return accuracy(model.train(data.X_train, data.y_train).predict(data.X_test), data.y_test)


def gaussian(data: Dataset, order: int | str = 0, rows: int = 0, **options: bool) -> float:
    """`rows` gives the order in rows of an image, or in coefficients of an utterance."""
    ridge = 0.01 * 255**2 if data.X_train.dtype == np.uint8 else 0.001
    return score(GaussianBayes(order or rows * data.X_train[0, 0].size, ridge=ridge, **options), data)


def discrete(data: Dataset, order: int) -> float:
    threshold = data.X_train.mean()
    binary = replace(data, X_train=data.X_train > threshold, X_test=data.X_test > threshold)
    return score(DiscreteBayes(order, n_symbols=2), binary)


def k_means(X: np.ndarray, count: int) -> np.ndarray:
    """As in lesson 14: five rounds, starting from the first examples."""
    centers = X[:count].astype(float)
    for _ in range(5):
        owner = KNearestNeighbors().train(centers, np.arange(len(centers))).predict(X)
        for j in np.unique(owner):
            centers[j] = X[owner == j].mean(axis=0)
    return centers


def prototypes(data: Dataset) -> float:
    groups = [k_means(data.X_train[data.y_train == c], 32) for c in range(len(data.class_names))]
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return score(KNearestNeighbors(), replace(data, X_train=np.concatenate(groups), y_train=labels))


def accuracies(datasets: list[Dataset]) -> Rows:
    classifiers: dict[str, Callable[[Dataset], float]] = {
        **{
            f"Neighbors, {metric.upper()}, k = {k}": partial(score, KNearestNeighbors(k, metric=metric))
            for metric in ("l1", "l2")
            for k in (1, 5, 10)
        },
        "Prototypes, up to 32 per class": prototypes,
        "Nearest mean": partial(score, NearestMean()),
        "Linear (softmax regression)": partial(score, LinearClassifier()),
        "Discrete naive Bayes": partial(discrete, order=0),
        "Discrete chain, order 1": partial(discrete, order=1),
        "Discrete chain, order 4": partial(discrete, order=4),
        "Gaussian naive Bayes, shared variances": partial(gaussian, shared=True),
        "Gaussian naive Bayes": gaussian,
        "Gaussian chain, order 1, stationary": partial(gaussian, order=1, stationary=True),
        "Gaussian chain, order 1": partial(gaussian, order=1),
        "Gaussian chain, order 2": partial(gaussian, order=2),
        "Gaussian chain, one row": partial(gaussian, rows=1),
        "Gaussian chain, two rows": partial(gaussian, rows=2),
        "Full Gaussian (QDA)": partial(gaussian, order="full"),
        "Full Gaussian, shared (LDA)": partial(gaussian, order="full", shared=True),
    }
    yield "Classifier", *(data.name for data in datasets)
    for name, measure in classifiers.items():
        yield name, *(f"{measure(data):.1%}" for data in datasets)


def sizes(datasets: list[Dataset], whole: list[int]) -> Rows:
    yield "Data", "Features", "Training examples", "Test examples", "Standard error at most"
    for data, full_size in zip(datasets, whole, strict=True):
        n = len(data.y_test)
        tested = f"all {n:,}" if n == full_size else f"only the first {n:,} of {full_size:,}"
        error = f"{50 / np.sqrt(n):.1f} points"
        yield data.name, f"{data.X_train[0].size:,}", f"{len(data.y_train):,}", tested, error


def save_templates(cifar: Dataset) -> None:
    X, y, names = cifar.X_train, cifar.y_train, cifar.class_names
    means, weights = (
        flat.reshape(-1, *X.shape[1:]).astype(np.float32)
        for flat in (NearestMean().train(X, y).means, LinearClassifier().train(X, y).W)
    )
    file = bundled("data") / "cifar10_templates.npz"
    np.savez_compressed(file, class_names=names, means=means, weights=weights)
    pictures = {
        "means": plots.images(means, names, title="CIFAR-10's class means keep little more than color"),
        "templates": plots.images(
            weights, names, signed=True, title="Trained templates show what sets each class apart"
        ),
    }
    for name, picture in pictures.items():
        (DOCS / f"cifar10_{name}.png").write_bytes(picture.png())


def whole_cifar10(parser: argparse.ArgumentParser) -> Dataset:
    """Read the command line, and load the copy of CIFAR-10 that it names."""
    parser.add_argument("--dataset", default="cifar10", help="the path of CIFAR-10; without it, a download")
    source = parser.parse_args().dataset
    try:
        cifar = load_dataset(source)
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")
    if (cifar.name, len(cifar.y_train)) != ("CIFAR-10", 50_000):
        parser.exit(1, f"{source} does not hold CIFAR-10's 50,000 training images; give their path\n")
    return cifar


def main() -> None:
    cifar = whole_cifar10(argparse.ArgumentParser(prog="python -m benchmarks.results", description=__doc__))
    datasets = [load_dataset("fashion"), cifar, load_speech()]
    tables = {"sizes": sizes(datasets, [10_000, 10_000, 370]), "accuracies": accuracies(datasets)}
    texts = {name: print_table(rows) for name, rows in tables.items()}
    save_templates(cifar)
    for name, text in texts.items():
        write_between_markers(PAGE, name, text)
    print(f"Wrote {PAGE}")


if __name__ == "__main__":
    main()
