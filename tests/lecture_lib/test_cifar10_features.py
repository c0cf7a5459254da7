"""Learned features on CIFAR-10, and the benchmark's own LDA."""

import os
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

from benchmarks.features import RunningLDA
from lecture_lib import GaussianBayes, PatchFeatures, accuracy, load_dataset


@pytest.mark.cifar10
def test_the_defaults_reach_62_percent_from_10000_images():
    data = load_dataset(os.environ["LECTURE_TEST_CIFAR10"]).subset(train=10_000, test=1_000)
    features = PatchFeatures().train(data.X_train)
    Z = features.transform(data.X_train)
    lda = GaussianBayes("full", shared=True, ridge=0.05 * Z.var(axis=0).mean()).train(Z, data.y_train)
    assert accuracy(lda.predict(features.transform(data.X_test)), data.y_test) >= 0.62


@pytest.mark.slow
@pytest.mark.cifar10
def test_lesson_17_quotes_what_it_prints_on_cifar10(monkeypatch):
    monkeypatch.setenv("LECTURE_DATASET", os.environ["LECTURE_TEST_CIFAR10"])
    lesson = nbformat.read(Path(__file__).parents[2] / "notebooks/17_better_features.ipynb", as_version=4)
    cells, variables = {cell.id: cell for cell in lesson.cells}, {}
    for cell in lesson.cells[: list(cells).index("playground")]:
        if cell.cell_type == "code":
            exec(cell.source, variables)
    quoted = np.array(re.findall(r"(\d+)%", cells["cifar"].source), float) / 100
    np.testing.assert_allclose(np.ravel(list(variables["scores"].values())), quoted, atol=0.007)
    right = {name: row[0] for name, row in variables["ablations"].items()}
    claim = "whitening adds about seven percentage points, and k-means about four"
    assert claim in cells["cifar-notes"].source
    assert right["all parts"] - right["no whitening"] == pytest.approx(0.07, abs=0.011)
    assert right["all parts"] - right["no k-means"] == pytest.approx(0.04, abs=0.011)


def test_lda_in_batches_is_lda():
    rng, y = np.random.default_rng(0), np.arange(300) % 3
    X = ((rng.normal(size=(300, 8)) + 0.3 * y[:, None]) @ rng.normal(size=(8, 8)) + 50).astype(np.float32)
    running = RunningLDA(3, 8)
    for part in np.split(np.arange(300), [6, 200]):
        for c in range(3):
            running.add(X[part][y[part] == c], c)
    S = np.mean([np.cov(X[y == c].T, bias=True) for c in range(3)], axis=0)
    np.testing.assert_allclose(running.scatter / 300, S, atol=1e-3)
    lda = GaussianBayes("full", shared=True, ridge=0.1 * S.diagonal().mean()).train(X, y)
    assert np.array_equal(running.predict(X, 0.1), lda.predict(X))
