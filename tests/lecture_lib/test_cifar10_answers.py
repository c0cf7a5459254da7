"""Counts of correct predictions on CIFAR-10, as an independent implementation found them."""

import os

import numpy as np
import pytest

from lecture_lib import (
    GaussianBayes,
    KNearestNeighbors,
    LinearClassifier,
    NearestMean,
    cross_validate,
    cross_validate_neighbors,
    load_cifar10_templates,
    load_dataset,
)

pytestmark = pytest.mark.cifar10
FOLDS = {1: [263, 257, 264, 278, 266], 10: [265, 296, 276, 284, 280]}


@pytest.fixture(scope="module")
def full():
    path = os.environ.get("LECTURE_TEST_CIFAR10")
    if not path:
        pytest.fail("set LECTURE_TEST_CIFAR10 to the path of CIFAR-10", pytrace=False)
    data = load_dataset(path).subset(test=1000)
    assert (len(data.y_train), len(data.y_test)) == (50_000, 1000)
    return data


@pytest.fixture(scope="module")
def small(full):
    return full.subset(train=5000, test=500)


def correct(model, data):
    return (model.train(data.X_train, data.y_train).predict(data.X_test) == data.y_test).sum()


@pytest.mark.parametrize("metric, expected", [("l1", [145, 151, 139]), ("l2", [137, 139, 141])])
def test_neighbors_among_5000(small, metric, expected):
    assert [correct(KNearestNeighbors(k, metric=metric), small) for k in (1, 5, 10)] == expected


@pytest.mark.parametrize("metric, expected", [("l1", 404), ("l2", 353)])
def test_nearest_neighbor_among_50000(full, metric, expected):
    assert correct(KNearestNeighbors(metric=metric), full) == expected


@pytest.mark.parametrize("metric", ["l1", "l2"])
def test_floats_find_the_same_neighbors_as_bytes(small, metric):
    def neighbors(dtype):
        model = KNearestNeighbors(10, metric=metric).train(small.X_train.astype(dtype), small.y_train)
        return model.neighbors(small.X_test[:100].astype(dtype))

    np.testing.assert_array_equal(neighbors(np.uint8), neighbors(float))


def test_folds(small):
    X, y = small.X_train, small.y_train
    both = cross_validate_neighbors([1, 10], X, y, stratify=False)
    assert (1000 * both).round().tolist() == [FOLDS[1], FOLDS[10]]
    assert (1000 * cross_validate(KNearestNeighbors(10), X, y, stratify=False)).round().tolist() == FOLDS[10]


def test_nearest_mean(full):
    model = NearestMean()
    assert correct(model, full) == 293
    np.testing.assert_allclose(load_cifar10_templates()[1].reshape(10, -1), model.means, rtol=1e-6)


@pytest.mark.parametrize(
    "order, shared, expected",
    [
        (0, False, 282),
        (1, False, 338),
        pytest.param("full", False, 446, marks=pytest.mark.slow),
        pytest.param("full", True, 410, marks=pytest.mark.slow),
    ],
)
def test_gaussians(full, order, shared, expected):
    assert abs(correct(GaussianBayes(order, shared=shared, ridge=0.01 * 255**2), full) - expected) <= 2


def test_linear_classifier_reaches_36_percent_with_the_bundled_templates(full):
    model = LinearClassifier()
    assert correct(model, full) >= 360
    weights = load_cifar10_templates()[2].reshape(10, -1)
    assert np.linalg.norm(weights - model.W) < 0.01 * np.linalg.norm(model.W)
