"""The vote of the neighbors, and distances. test_search.py covers the search itself."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

from lecture_lib import KNearestNeighbors, edit_distance, load_dataset, pairwise_distances, toy
from lecture_lib.neighbors import l1, l2, plain_search

METRICS = ["l1", "l2", lambda a, b: abs(a[0] - b[0])]


@pytest.mark.parametrize("metric, p", [("l1", 1), ("l2", 2)])
@pytest.mark.parametrize("k", [1, 4])
@pytest.mark.parametrize("kind", ["images", "points"])
def test_agreement_with_scikit_learn(metric, p, k, kind):
    if kind == "images":
        data = load_dataset("fashion").subset(train=600, test=60)
        X, y, Q = data.X_train.reshape(600, -1), data.y_train, data.X_test.reshape(60, -1)
    else:
        (X, y), (Q, _) = toy.blobs(200), toy.blobs(100, seed=1)
    ours, theirs = KNearestNeighbors(k, metric=metric).train(X, y), KNeighborsClassifier(k, p=p).fit(X / 1, y)
    distances, indices = theirs.kneighbors(Q / 1, k + 1)
    untied = (np.diff(distances) > 1e-9).all(axis=1)
    assert untied.mean() > 0.9
    assert_allclose(ours.neighbors(Q)[0], distances[:, :k])
    assert_array_equal(ours.neighbors(Q)[1][untied], indices[untied, :k])
    assert_array_equal(ours.predict(Q)[untied], theirs.predict(Q / 1)[untied])


def test_the_two_formulas_on_bytes():
    a, b = np.array([1, 200], np.uint8), np.array([4, 196], np.uint8)
    assert (l1(a, b), l2(a, b)) == (7, 5)


@pytest.mark.parametrize("metric, distance", [("l1", l1), ("l2", l2)])
@pytest.mark.parametrize("kind", ["images", "images as floats", "many ties", "points"])
def test_the_fast_search_equals_the_plain_one(metric, distance, kind):
    rng = np.random.default_rng(0)
    if kind.startswith("images"):
        X = load_dataset("fashion").X_train[:370].astype(np.uint8 if kind == "images" else float)
    else:  # Whole numbers, so that no order depends on rounding.
        X = rng.integers(2, size=(370, 12)) if kind == "many ties" else rng.integers(1_000, size=(370, 2))
    examples, queries = X[:300], X[300:]
    distances, indices = KNearestNeighbors(7, metric=metric).train(examples, [0] * 300).neighbors(queries)
    plain_distances, plain_indices = zip(*(plain_search(x, examples, 7, distance) for x in queries))
    assert_array_equal(indices, plain_indices)
    assert_allclose(distances, plain_distances, rtol=1e-12)


@pytest.mark.parametrize("metric", METRICS)
def test_equal_distances_keep_the_training_order_and_tied_votes_go_to_the_smallest_label(metric):
    X, y = [[1], [-1], [1], [5]], ["c", "b", "a", "c"]
    models = [KNearestNeighbors(k, metric=metric).train(X, y) for k in (1, 2, 3, 4)]
    assert [model.predict([[0]])[0] for model in models] == ["c", "b", "a", "c"]
    distances, indices = models[3].neighbors([[0]])
    assert_array_equal(distances, np.array([[1.0, 1, 1, 5]]), strict=True)
    assert indices.tolist() == [[0, 1, 2, 3]]


def test_more_votes_than_a_byte_holds():
    y = np.arange(500) < 260
    assert KNearestNeighbors(500).train(np.zeros((500, 1), np.uint8), y).predict([[0]]) == [True]


def test_a_function_gets_the_examples_unconverted():
    words = KNearestNeighbors(metric=edit_distance).train(["kitten", "dog", "sit"], ["a", "b", "c"])
    assert words.predict(["mitten", "fog"]).tolist() == ["a", "b"]
    sets = KNearestNeighbors(metric=lambda a, b: len(a ^ b)).train([{1, 2}, {3}], [0, 1])
    assert sets.predict([{3, 4}]) == [1]
    images = np.zeros((2, 3, 4, 1), np.uint8)
    seen = KNearestNeighbors(metric=lambda a, b: a.ndim + b.itemsize).train(images, [0, 1])
    assert seen.neighbors(images)[0].tolist() == [[4], [4]]


@pytest.mark.parametrize("value", [np.nan, np.inf, None, [1, 2]])
def test_a_function_must_return_one_finite_number(value):
    with pytest.raises(ValueError, match="one finite number"):
        KNearestNeighbors(metric=lambda a, b: value).train(["a", "b"], [0, 1]).predict(["c"])


@pytest.mark.parametrize("X, cause", [("word", r"\['word'\]"), ([], "no rows"), (3, "list of examples")])
def test_a_function_needs_a_list_of_examples(X, cause):
    with pytest.raises(ValueError, match=cause):
        KNearestNeighbors(metric=edit_distance).train(["a"], [0]).predict(X)


@pytest.mark.parametrize("p", [1, 1.5, 2, 7, np.inf])
def test_pairwise_distances_do_not_wrap_around(p):
    A, B = np.split(np.random.default_rng(0).integers(0, 256, (8, 2, 3), np.uint8), [3])
    expected = np.linalg.norm((A[:, None].astype(float) - B).reshape(3, 5, 6), p, axis=2)
    assert_allclose(pairwise_distances(A, B, p=p), expected)


@pytest.mark.parametrize("p", [2, 200, 5000])
@pytest.mark.parametrize("unit", [1e-200, 1e-3, 1, 255, 1e90])
def test_high_powers_neither_overflow_nor_vanish(p, unit):
    distances = pairwise_distances([[0, 0]], unit * np.array([[1, -1], [0, 1], [0, 0]]), p=p)
    assert_allclose(distances, [[unit * 2 ** (1 / p), unit, 0]])


@pytest.mark.parametrize(
    "B, p, cause",
    [
        ([[1]], 2, "widths must match"),
        ([[1, np.nan]], 2, "B holds nan"),
        ([[1, 2]], 0.5, "p must be"),
        ([[1, 2]], "l1", "p must be"),
    ],
)
def test_pairwise_refusals(B, p, cause):
    with pytest.raises(ValueError, match=cause):
        pairwise_distances([[0, 0]], B, p=p)


@given(st.text("abé", max_size=7), st.text("abé", max_size=7))
def test_edit_distance_follows_its_definition(a, b):
    @cache
    def edits(a, b):
        if not a or not b:
            return len(a + b)
        return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))

    assert edit_distance(a, b) == edit_distance(list(b), list(a)) == edits(a, b)
