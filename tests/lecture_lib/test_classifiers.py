"""What every classifier promises about its input, its labels and its errors."""

import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas import DataFrame

from lecture_engine import inputs
from lecture_lib import (
    DiscreteBayes,
    GaussianBayes,
    KNearestNeighbors,
    LinearClassifier,
    NearestMean,
    cross_validate,
    linear,
    pairwise_distances,
)

MODELS = {
    "l1": partial(KNearestNeighbors, 3, metric="l1"),
    "l2": KNearestNeighbors,
    "nearest mean": NearestMean,
    "linear": LinearClassifier,
    "chain": partial(GaussianBayes, 2, ridge=0.1),
    "stationary": partial(GaussianBayes, 1, stationary=True, ridge=0.1),
    "lda": partial(GaussianBayes, "full", shared=True, ridge=0.1),
    "discrete": partial(DiscreteBayes, 1),
}
y = np.arange(30) % 3
X = ((np.arange(36) // 12 == y[:, None]) ^ (np.random.default_rng(0).random((30, 36)) < 0.05)).astype(int)


@pytest.fixture(params=MODELS)
def model(request, monkeypatch):
    monkeypatch.setattr(linear, "STEPS", 20)
    return MODELS[request.param]()


def test_any_real_dtype(model):
    for dtype in bool, np.uint8, np.int8, ">u2", np.uint64, np.float16, np.float32, np.longdouble, object:
        assert_array_equal(model.train(X.astype(dtype), y).predict(X.astype(dtype)), y, err_msg=str(dtype))


def test_lists_images_views_and_data_frames(model):
    for form in X.tolist(), X.reshape(30, 3, 4, 3), list(X.reshape(30, 6, 6)), X.T.copy().T, DataFrame(X):
        assert model.train(form, y.tolist()) is model
        assert_array_equal(model.predict(form), y)
        assert_array_equal(model.predict(X[:1]), y[:1])


def test_a_data_frame_with_columns_of_several_types(model):
    values = X.astype(object)
    values[:, 0], values[:, 1] = X[:, 0] == 1, X[:, 1] / 1
    assert cross_validate(model, DataFrame(values), y).tolist() == [1] * 5


def test_a_distance_function_gets_the_rows_of_a_data_frame():
    model = KNearestNeighbors(metric=lambda a, b: (a != b).sum())
    assert_array_equal(model.train(DataFrame(X), y).predict(DataFrame(X)), y)


@pytest.mark.parametrize(
    "names",
    [
        np.array([700, -5, 12]),
        np.array([2**63 + 1, 2**63, 0], np.uint64),
        np.array(["zèbre", "cat", "10"]),
        np.array(["b", "c", "a"], object),
    ],
    ids=["integers", "large integers", "strings", "objects"],
)
def test_labels_come_back_as_given(model, names):
    assert_array_equal(model.train(X, names[y]).predict(X), names[y], strict=True)
    assert model.classes.tolist() == sorted(names)


def test_sorted_classes_order_priors_means_and_columns():
    points, labels = [[9.0], [11], [-1], [1]], ["b", "b", "a", "a"]
    bayes = GaussianBayes(priors=[0.9, 0.1]).train(points, labels)
    assert bayes.means.tolist() == NearestMean().train(points, labels).means.tolist() == [[0], [10]]
    assert_allclose(bayes.posterior([[5]]), [[0.9, 0.1]])
    assert bayes.sample("b", 100, 0).min() > 5


def test_one_class(model):
    assert model.train(X, ["only"] * 30).predict(X[:2]).tolist() == ["only", "only"]


@pytest.mark.parametrize("dtype", [np.uint8, float])
def test_inputs_are_neither_changed_nor_kept(model, dtype):
    examples, labels = X.astype(dtype), y.copy()
    model.train(examples, labels).predict(examples)
    assert_array_equal(examples, X)
    assert_array_equal(labels, y)
    examples[:], labels[:] = 0, 0
    assert_array_equal(model.predict(X), y)


def test_training_again_forgets_and_pickling_does_not(model):
    model.train(X[:20, :5] * 2, np.arange(20) % 5).predict(X[:, :5])
    assert_array_equal(model.train(X, y).predict(X), y)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), y)


def test_queries_in_several_batches(model, monkeypatch):
    monkeypatch.setattr(inputs, "BATCH_ENTRIES", 7 * 36)
    assert_array_equal(model.train(X, y).predict(X), y)


def holding(value):
    changed = X.astype(type(value) if isinstance(value, float | complex) else object)
    changed[4, 7] = value
    return changed


def test_bad_examples(model):
    for bad, cause in [
        (holding(np.nan), "nan in row 4, feature 7"),
        (holding(-np.inf), "inf in row 4, feature 7"),
        (holding(1e200), "row 4, feature 7"),
        (holding(10**400), "beyond"),
        (holding(None), "missing values"),
        (holding("3"), "no text"),
        (holding(1j), "real numbers"),
        (np.ma.masked_equal(holding(-1.0), -1), "masked"),
        (X[:0], "at least one row"),
        ([], "at least one row"),
        (X[:, :0], "one feature"),
        (X[0], r"X\[None\] for one example"),
        ([[1, 2], [3]], "differ in size"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.train(bad, y)
        with pytest.raises(ValueError, match=cause):
            model.train(X, y).predict(bad)


def test_bad_labels(model):
    for bad, cause in [
        (y[1:], "30 examples but 29 labels"),
        (y[:, None], "flat list"),
        (None, "flat list"),
        ([[0, 1], *y[1:]], "flat list"),
        ([np.nan, *y[1:]], "NaN"),
        ([None, *y[1:]], "None"),
        (["cat", *y[1:]], "mixes strings"),
        ([np.nan, *["cat"] * 29], "missing values"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.train(X, bad)


def test_predict_needs_training_and_the_same_width(model):
    with pytest.raises(ValueError, match="not trained yet"):
        model.predict(X)
    with pytest.raises(ValueError, match=r"6 features.*trained on 36.*image\[None\]"):
        model.train(X, y).predict(X[0].reshape(6, 6))


def test_a_failed_training_leaves_no_half_trained_model():
    model = GaussianBayes().train([[0], [1], [5], [7]], [0, 0, 1, 1])
    with pytest.raises(ValueError, match="singular"):
        model.train([[0], [1], [5]], [0, 0, 1])
    with pytest.raises(ValueError, match="not trained yet"):
        model.predict([[0]])


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: KNearestNeighbors(0), "k must be a whole number, at least 1"),
        (lambda: KNearestNeighbors(2.5), "k must be a whole number"),
        (lambda: KNearestNeighbors(True), "k must be a whole number"),
        (lambda: KNearestNeighbors(31).train(X, y), "choose k from 1 to 30"),
        (lambda: KNearestNeighbors(metric="cosine"), "unknown metric 'cosine'"),
        (lambda: KNearestNeighbors().neighbors(X), "not trained yet"),
        (lambda: LinearClassifier(-1), "seed must be"),
        (lambda: LinearClassifier().scores(X), "not trained yet"),
        (lambda: GaussianBayes(-1), "order"),
        (lambda: GaussianBayes("Full"), '"full"'),
        (lambda: GaussianBayes(ridge=-1), "ridge must be"),
        (lambda: GaussianBayes(ridge=np.nan), "ridge must be"),
        (lambda: GaussianBayes(priors=[0.5, 0.6]), "sum to 1.1"),
        (lambda: GaussianBayes(priors=[1.5, -0.5]), "0 or more"),
        (lambda: GaussianBayes(priors=[1, np.nan]), "sum to 1"),
        (lambda: GaussianBayes(priors="even"), "list of numbers"),
        (lambda: GaussianBayes(priors={0: 0.5, 1: 0.5}).train(X, y), "no prior for the class 2"),
        (lambda: GaussianBayes(shared="no"), "shared must be True or False"),
        (lambda: GaussianBayes().covariance(0), "not trained yet"),
        (lambda: GaussianBayes(ridge=1).train(X, y).precision("0"), "unknown label '0'"),
        (lambda: DiscreteBayes(priors=[0.5, 0.5]).train(X, y), "2 priors for 3 classes"),
        (lambda: DiscreteBayes(smoothing=-1), "smoothing must be"),
        (lambda: DiscreteBayes(n_symbols=0), "n_symbols must be"),
        (lambda: DiscreteBayes().sample(0, 1, 0), "not trained yet"),
        (lambda: DiscreteBayes().train(X, y).sample(0, 0, 0), "n must be"),
    ],
)
def test_bad_options(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist])
def test_images_of_another_shape_are_refused(model, form):
    model.train(form(X.reshape(30, 4, 3, 3)), y)
    for shape in (36,), (12, 3), (4, 9), (1, 4, 3, 3, 1):
        assert_array_equal(model.predict(form(X.reshape(30, *shape))), y)
    for shape in (3, 4, 3), (3, 3, 4), (6, 6):
        with pytest.raises(ValueError, match=r"training had \(4, 3, 3\)"):
            model.predict(form(X.reshape(30, *shape)))
    assert_array_equal(model.train(X, y).predict(X.reshape(30, 6, 6)), y)


def test_distances_between_images_of_different_shapes_are_refused():
    assert not pairwise_distances(X.reshape(30, 4, 9), X).diagonal().any()
    with pytest.raises(ValueError, match="the shapes must match"):
        pairwise_distances(X.reshape(30, 4, 9), X.reshape(30, 9, 4))
