"""A call of each public function of `lecture_lib`, on random inputs whose shapes no lesson uses."""

import contextlib
import io
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import lecture_lib as lib
from lecture_engine import weights
from lecture_lib import distort, plots, toy


class Case(NamedTuple):
    name: str
    input: str  # in words; empty if the function has no input of this size
    call: Callable[[], object]


def cases(folder: str, large: bool) -> Iterator[Case]:
    """The same names in the same order for both sizes. Run each case before you ask for the next."""
    rng = np.random.default_rng(0)
    for group in models, validation, images, drawings:
        yield from group(rng, large)
    yield from loaders(rng, large, Path(tempfile.mkdtemp(dir=folder)))
    yield from fixed_calls(large)


def not_timed(names: set[str]) -> list[str]:
    """The public names that no case uses. A diagram that serves one lesson has no input that grows."""
    used = {word for name in names for word in re.findall(r"\w+", name)}
    public = {*lib.__all__, *(name for name in plots.__all__ if name in vars(plots))}
    elsewhere = {"load_table", "Panel", "Picture"}  # Every plot is made of the last two.
    if not weights.are_cached():
        elsewhere.add("PretrainedFeatures")
    return sorted(public - used - elsewhere)


def labeled_rows(rng: np.random.Generator, n: int, d: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Classes that overlap, with correlated features."""
    y = np.arange(n) % classes
    mixing = np.eye(d) + rng.normal(size=(d, d)) / d**0.5 / 2
    return rng.normal(size=(n, d)) @ mixing + rng.normal(size=(classes, d))[y] / 3, y


def models(rng: np.random.Generator, large: bool) -> Iterator[Case]:
    n, d, classes = (60_000, 90, 23) if large else (300, 7, 3)
    X, y = labeled_rows(rng, n, d, classes)
    symbols = rng.integers(5, size=(n, d))
    size, queries = f"{n:,} × {d}, {classes} classes", n // 10
    settings: list[tuple[str, Any, np.ndarray, list[str]]] = [
        ("KNearestNeighbors(7)", lib.KNearestNeighbors(7), X, ["neighbors", "predict_proba"]),
        ('KNearestNeighbors(7, metric="l1")', lib.KNearestNeighbors(7, metric="l1"), X, []),
        ("NearestMean()", lib.NearestMean(), X, ["decision_function"]),
        ("LinearClassifier()", lib.LinearClassifier(), X, ["scores", "predict_proba"]),
        ("GaussianBayes(0)", lib.GaussianBayes(0), X, ["posterior"]),
        ("GaussianBayes(3)", lib.GaussianBayes(3), X, []),
        ('GaussianBayes("full")', lib.GaussianBayes("full"), X, ["log_joint"]),
        ("DiscreteBayes(2)", lib.DiscreteBayes(2), symbols, ["posterior"]),
    ]
    for name, model, rows, methods in settings:
        yield Case(f"{name}.train", size, partial(model.train, rows, y))
        for method in "predict", *methods:
            yield Case(
                f"{name}.{method}", f"{queries:,} rows", partial(getattr(model, method), rows[:queries])
            )
        if name in ("GaussianBayes(3)", "DiscreteBayes(2)"):
            yield Case(f"{name}.sample", f"{n:,} rows", partial(model.sample, 0, n))
        if name == "GaussianBayes(3)":
            yield Case(f"{name}.covariance", f"{d} features", partial(model.covariance, 0))
            yield Case(f"{name}.precision", f"{d} features", partial(model.precision, 0))


def validation(rng: np.random.Generator, large: bool) -> Iterator[Case]:
    n, d = (20_000, 45) if large else (300, 7)
    X, y = labeled_rows(rng, n, d, 6)
    size = f"{n:,} × {d}"
    yield Case("cross_validate(NearestMean())", size, partial(lib.cross_validate, lib.NearestMean(), X, y))
    yield Case("cross_validate_neighbors", size, partial(lib.cross_validate_neighbors, [1, 4, 9], X, y))
    A = X[: n // 10]
    for p in 1, 2, 3:
        call = partial(lib.pairwise_distances, A, A + 1, p=p)
        yield Case(f"pairwise_distances(p={p})", f"twice {len(A):,} × {d}", call)
    letters = 3000 if large else 12
    a, b = ("".join(rng.choice(list("acgt"), letters)) for _ in range(2))
    yield Case("edit_distance", f"twice {letters:,} letters", partial(lib.edit_distance, a, b))

    n = 1_000_000 if large else 300
    size, words = f"{n:,} rows", rng.choice(["ash", "elm", "oak"], n)
    yield Case("make_folds", size, partial(lib.make_folds, n, seed=1))
    yield Case("accuracy", size, partial(lib.accuracy, words, words[::-1]))
    yield Case("softmax", f"{n:,} × 13", partial(lib.softmax, rng.normal(size=(n, 13))))
    yield Case("toy.gaussians", size, partial(toy.gaussians, n // 2, [[0, 0], [1, 2]], np.eye(2)))
    for generate in toy.blobs, toy.quadrants, toy.ring, toy.islands:
        yield Case(f"toy.{generate.__name__}", size, partial(generate, n))


def images(rng: np.random.Generator, large: bool) -> Iterator[Case]:
    n = 4000 if large else 30
    stack = rng.integers(256, size=(n, 41, 37, 3), dtype=np.uint8)
    size = f"{n:,} × 41 × 37 × 3"
    amounts = {"shift": 2.5, "turn": 17, "bend": 0.1, "light": 0.7, "cover": 0.3}
    for name, amount in amounts.items():
        yield Case(f"distort.{name}", size, partial(getattr(distort, name), stack, amount))
    yield Case("distort.clutter", size, partial(distort.clutter, stack))
    patches = lib.PatchFeatures()
    yield Case("PatchFeatures().train", size, partial(patches.train, stack))
    yield Case("PatchFeatures().transform", size, partial(patches.transform, stack))
    labels = np.arange(n) % 12
    data = lib.Dataset("noise", stack, labels, stack, labels, tuple("abcdefghijkl"))
    yield Case("Dataset.subset", size, partial(data.subset, train=n // 2))

    def describe_new_images() -> None:
        lib.PretrainedFeatures().transform(rng.permuted(stack[:count], axis=1))  # Known images are cached.

    if weights.are_cached():
        count = 70 if large else 3
        yield Case("PretrainedFeatures().transform", f"{count} images", describe_new_images)


def drawings(rng: np.random.Generator, large: bool) -> Iterator[Case]:
    """Each plot is drawn and encoded, as a notebook shows it."""

    def shown(name: str, size: str, *arguments: Any, **options: Any) -> Case:
        plot = getattr(plots, name)
        return Case(f"plots.{name}", size, lambda: plot(*arguments, title="A title", **options).png())

    n = 100_000 if large else 100
    X, y = labeled_rows(rng, n, 2, 4)
    x, size = np.sort(X[:, 0]), f"{n:,} points"
    yield shown("plane", size, X, y, lib.KNearestNeighbors(5).train(X, y))
    yield shown("curves", size, x, {"sine": np.sin(x)}, labels=("x", "y"))
    yield shown("densities", size, x, np.exp(-((x[:, None] - [0, 1]) ** 2)), labels=("x", "y"))
    yield shown("histograms", size, {"a": X[:, 0], "b": X[:, 1]}, label="x")
    side = 1500 if large else 20
    yield shown("matrix", f"{side:,} × {side:,}", rng.normal(size=(side, side)))
    yield shown("zoom", f"{side + 80:,} pixels wide", noise(rng, side + 80, side + 80, 3), 40, 40)

    n = 30 if large else 3
    named = {f"row {row}": rng.random(n) for row in range(n)}
    bars = plots.bars({name: row[0] for name, row in named.items()}, title="Bars", label="x")
    yield shown("bars", f"{n} bars", {name: row[0] for name, row in named.items()}, label="x")
    yield shown("side_by_side", f"twice {n} bars", bars, bars)
    yield shown("numbers", f"{n} × {n}", rng.random((n, n)))
    yield shown("sequences", f"{n} × {n}", rng.integers(2, size=(n, n)), symbols=("a", "b"), label="x")
    yield shown("unit_balls", f"p from 1 to {n // 3}", list(range(1, n // 3 + 1)))
    columns = [str(column) for column in range(n)]
    yield Case("plots.table", f"{n} × {n}", lambda: repr(plots.table(named, columns, formats=".2f")))
    stack, labels = noise(rng, 10 * n, 41, 37, 3), np.arange(10 * n) % n
    data = lib.Dataset("noise", stack, labels, stack, labels, tuple(columns))
    yield shown("images", f"{n} images", stack[:n])
    yield shown("examples", f"{n} classes", data)
    yield shown("neighbors", f"{n} × 7 images", data, range(n), rng.integers(10 * n, size=(n, 7)))
    yield Case("slider", f"{100 * n:,} positions", lambda: lib.slider(lambda k=0: bars, k=range(100 * n)))


def noise(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.integers(256, size=shape, dtype=np.uint8)


def loaders(rng: np.random.Generator, large: bool, folder: Path) -> Iterator[Case]:
    count, width = (400, 1900) if large else (30, 190)
    for number in range(count):
        file = folder / "photos" / "ab"[number % 2] / f"{number}.jpg"
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(noise(rng, 20, 20, 3)).resize((width, width * 2 // 3)).save(file)
    sides = iter(range(33, 99))  # A new size is not in the cache.
    size = f"{count} photos, {width:,} pixels wide"
    yield Case("load_photo", f"{width:,} pixels wide", partial(lib.load_photo, file, 48))
    yield Case("load_dataset", size, lambda: lib.load_dataset(folder / "photos", size=next(sides)))
    yield Case("load_dataset, again", size, partial(lib.load_dataset, folder / "photos", size=33))


def fixed_calls(large: bool) -> Iterator[Case]:
    """These have one size only."""

    def check_an_answer() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            lib.check("k_nearest", lambda distances, k: np.argsort(distances, kind="stable")[:, :k])

    size = "" if large else "bundled"
    yield Case("load_dataset()", size, lib.load_dataset)
    for name in "load_cat", "load_cifar10_templates", "load_languages", "load_mail", "load_speech":
        yield Case(name, size, getattr(lib, name))
    yield Case("check", size, check_an_answer)
    yield Case("practice", size, lambda: lib.practice("07"))
