"""Accuracy, folds and cross-validation."""

from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pandas import DataFrame
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from lecture_lib import (
    GaussianBayes,
    KNearestNeighbors,
    accuracy,
    cross_validate,
    cross_validate_neighbors,
    edit_distance,
    load_table,
    make_folds,
    toy,
)
from lecture_lib.validation import stratified_folds

X, y = toy.blobs(103, noise=0.9)


def test_accuracy():
    assert accuracy([1, 2, 3, 4], np.array([1, 2, 3, 0], np.uint8)) == 0.75
    assert accuracy(["a", "b"], np.array(["a", "c"], object)) == 0.5


@given(st.integers(2, 9), st.integers(0, 40), st.integers(0, 99))
def test_folds_hold_every_example_once(folds, extra, seed):
    n = folds + extra
    expected = [fold.tolist() for _, fold in KFold(folds).split(range(n))]
    assert [fold.tolist() for fold in make_folds(n, folds=folds)] == expected
    shuffled = make_folds(n, folds=folds, seed=seed)
    assert list(map(len, shuffled)) == list(map(len, expected))
    assert_array_equal(np.concatenate(shuffled), np.random.default_rng(seed).permutation(n))


@pytest.mark.filterwarnings("ignore:The least populated class")
@given(
    st.lists(st.sampled_from("dacb"), min_size=8, max_size=60), st.integers(2, 7), st.sampled_from([None, 3])
)
def test_stratified_folds_are_those_of_scikit_learn(labels, folds, seed):
    assume(max(map(labels.count, labels)) >= folds)  # scikit-learn refuses the other cases.
    labels = np.array(labels)
    order = np.arange(len(labels)) if seed is None else np.random.default_rng(seed).permutation(len(labels))
    expected = [sorted(order[fold]) for _, fold in StratifiedKFold(folds).split(order, labels[order])]
    assert [fold.tolist() for fold in stratified_folds(labels, folds=folds, seed=seed)] == expected


def test_a_table_that_is_sorted_by_class_gets_the_scores_of_scikit_learn():
    penguins = load_table("penguins", "species").dropna(subset="bill_length_mm")
    X = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
    X, y = (X - X.mean()) / X.std(), penguins["species"]
    expected = cross_val_score(KNeighborsClassifier(5), X, y)
    assert expected.mean() > 0.98
    assert_allclose(cross_validate(KNearestNeighbors(5), X, y), expected)
    assert_allclose(cross_validate_neighbors([5], X, y), [expected])


def test_leave_one_out_gives_one_score_for_each_row_in_order():
    expected = cross_val_score(KNeighborsClassifier(1), X, y, cv=LeaveOneOut())
    assert 0 < expected.mean() < 1
    assert_array_equal(cross_validate(KNearestNeighbors(1), X, y, folds=len(y)), expected)


def test_classes_that_are_all_smaller_than_the_number_of_folds(recwarn):
    points, labels = [[0], [1], [10], [11], [20], [21], [90]], list("aabbccd")
    # The folds hold a and c, a and d, b, b, and c. Only the single d has no other example of its class.
    assert cross_validate(KNearestNeighbors(1), points, labels).tolist() == [1, 0.5, 1, 1, 1]
    assert not recwarn


@pytest.mark.parametrize("seed", [None, 3])
def test_folds_that_are_not_stratified(seed):
    splits = [(np.setdiff1d(range(103), fold), fold) for fold in make_folds(103, folds=4, seed=seed)]
    assert_allclose(
        cross_validate(GaussianBayes(), X, y, folds=4, seed=seed, stratify=False),
        cross_val_score(GaussianNB(), X, y, cv=splits),
    )
    assert_allclose(
        cross_validate_neighbors([7, 1, 4], X, y, metric="l1", folds=4, seed=seed, stratify=False),
        [cross_val_score(KNeighborsClassifier(k, p=1), X, y, cv=splits) for k in (7, 1, 4)],
    )


def test_the_callers_model_is_left_as_it_was():
    model = GaussianBayes().train(X + 5, y)
    before = model.means.copy()
    cross_validate(model, X, y)
    assert_array_equal(model.means, before)


class OwnModel:
    """As a learner writes one: no base class, and a `train` that returns nothing."""

    def train(self, X, y):
        self.X, self.y = np.array(X), y

    def predict(self, X):
        return [self.y[np.abs(self.X - x).sum(axis=1).argmin()] for x in np.array(X)]


@pytest.mark.parametrize(
    "form", [np.array, np.ndarray.tolist, lambda X: DataFrame(X, index=range(103, 0, -1))]
)
def test_any_model_with_train_or_fit(form):
    expected = cross_val_score(KNeighborsClassifier(1, p=1), X, y)
    for model in OwnModel(), KNeighborsClassifier(1, p=1):
        assert_allclose(cross_validate(model, form(X), y), expected)


def test_a_pipeline_gets_frames_and_text_as_they_are():
    table = DataFrame({"word": ["aa", "bb"] * 10, "noise": range(20)})
    by_name = make_pipeline(make_column_transformer((CountVectorizer(), "word")), MultinomialNB())
    assert cross_validate(by_name, table, [0, 1] * 10).min() == 1
    assert (
        cross_validate(make_pipeline(CountVectorizer(), MultinomialNB()), table.word, [0, 1] * 10).min() == 1
    )


def test_sorted_rows_that_are_cut_in_order_give_one_warning(recwarn):
    order = np.argsort(y)
    for validate in partial(cross_validate, GaussianBayes()), partial(cross_validate_neighbors, [1]):
        validate(X[order], y[order], folds=2)
        validate(X[order], y[order], folds=2, seed=0, stratify=False)
        validate(X, y, folds=2, stratify=False)
        assert not recwarn
        with pytest.warns(UserWarning, match="fold 1 holds every example of class 0") as caught:
            validate(X[order], y[order], folds=2, stratify=False)
        assert [warning.filename for warning in caught] == [__file__]


def test_one_search_per_fold_serves_every_k():
    words, labels = ["cat", "cot", "dog", "dig", "cut", "dug", "ant"], list("ccddcda")  # One fold has no "a".
    pairs = []

    def distance(a, b):
        pairs.append((a, b))
        return edit_distance(a, b)

    table = cross_validate_neighbors(np.arange(1, 5), words, labels, metric=distance, folds=7)
    assert len(pairs) == 7 * 6
    assert all(a != b for a, b in pairs)
    for k, row in enumerate(table, start=1):
        assert_array_equal(row, cross_validate(KNearestNeighbors(k, metric=distance), words, labels, folds=7))


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: accuracy([1, 2], [1]), "lengths must match"),
        (lambda: accuracy([[1], [2]], [1, 2]), "one label per example"),
        (lambda: accuracy([1, 2], [[1], [2]]), "flat list"),
        (lambda: accuracy([], []), "one label per example"),
        (lambda: accuracy(["1", "2"], [1, 2]), "strings.*numbers"),
        (lambda: make_folds(3), "3 examples cannot fill 5 folds"),
        (lambda: make_folds(9, folds=1), "at least 2"),
        (lambda: cross_validate(GaussianBayes(), X, y[1:]), "lengths must match"),
        (lambda: cross_validate(GaussianBayes, X, y), r"as NearestMean\(\) has"),
        (lambda: cross_validate(GaussianBayes(), X, y, stratify="no"), "True or False"),
        (lambda: cross_validate(GaussianBayes(), X, y, folds=104), "103 examples cannot fill 104 folds"),
        (lambda: cross_validate(object(), X, y), "needs `predict`"),
        (lambda: cross_validate_neighbors([], X, y), "ks is empty"),
        (lambda: cross_validate_neighbors(5, X, y), r"\[5\]"),
        (lambda: cross_validate_neighbors([1, 0], X, y), "at least 1"),
        (lambda: cross_validate_neighbors([100], X, y), "choose k from 1 to 82"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
