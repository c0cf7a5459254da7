"""The two kinds of template: class means and trained weights."""

import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lecture_lib import LinearClassifier, NearestMean, accuracy, softmax, toy


def test_nearest_mean_agrees_with_scikit_learn_and_is_linear():
    X, Q = np.random.default_rng(0).integers(0, 256, (2, 900, 6), np.uint8)
    y = np.arange(900) % 7 % 4
    model, peer = NearestMean().train(X, y), NearestCentroid().fit(X / 1, y)
    assert_allclose(model.means, peer.centroids_)
    assert_array_equal(model.predict(Q), peer.predict(Q / 1))
    assert_array_equal(model.predict(Q), (Q @ model.means.T - (model.means**2).sum(axis=1) / 2).argmax(1))
    assert_array_equal(model.predict(Q), NearestMean().train(X + 1e9, y).predict(Q + 1e9))


def test_a_far_class_does_not_blur_the_border_between_near_ones():
    model = NearestMean().train([[-1e12], [1e9], [1e9 + 1]], [0, 1, 2])
    assert model.predict([[1e9 + 0.499], [1e9 + 0.5], [1e9 + 0.501]]).tolist() == [1, 1, 2]


def test_nearest_mean_gives_a_tie_to_the_smallest_label():
    assert NearestMean().train([[1], [-1]], ["b", "a"]).predict([[0]]) == ["a"]


def standardized_regression():
    return make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10, max_iter=2000))


def raw_table(name):
    if hasattr(datasets, f"load_{name}"):
        return getattr(datasets, f"load_{name}")(return_X_y=True)
    X, y = datasets.make_classification(1500, 12, n_informative=8, n_classes=5, random_state=0)
    return (np.exp(X / 2) if name == "skewed" else X) * 10.0 ** np.arange(-6, 6), y


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "mixed units", "skewed"])
def test_raw_tables_come_within_two_points_of_standardized_logistic_regression(name):
    X, y = raw_table(name)
    ours, theirs = (
        cross_val_score(m, X, y, cv=3).mean() for m in (LinearClassifier(), standardized_regression())
    )
    assert ours > theirs - 0.02


def test_pixels_keep_their_common_unit():
    rng = np.random.default_rng(0)
    X, y = rng.integers(256, size=(90, 300)), np.arange(90) % 3
    X[:, 0] = np.arange(90) == 0  # A corner that is hardly ever lit must not get a huge weight.
    weights = np.abs(LinearClassifier().train(X, y).W).max(axis=0)
    assert weights[0] < np.median(weights) / 10


@pytest.mark.parametrize("n, tolerance", [(150, 1e-4), (1000, 0.03)])
def test_descent_finds_the_optimum_that_scikit_learn_finds(n, tolerance):
    X, y = toy.blobs(n, noise=0.8)
    peer = standardized_regression().fit(X, y)
    model = LinearClassifier().train(X, y)
    assert_allclose(softmax(model.scores(X)), peer.predict_proba(X), atol=tolerance)
    assert_allclose(model.scores(X), X @ model.W.T + model.b)


@pytest.mark.parametrize("penalty", [0.001, 0.05, 1, 30, 1e6])
def test_a_penalty_on_a_table_is_that_of_standardized_logistic_regression(penalty):
    X, y = raw_table("wine")
    N, D = X.shape
    peer = standardized_regression().set_params(logisticregression__C=1 / (N * D * penalty)).fit(X, y)
    model = LinearClassifier(penalty=penalty).train(X, y)
    assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-4)


def noisy_pixels():
    return np.random.default_rng(0).integers(256, size=(60, 256)), np.arange(60) % 3


@pytest.mark.parametrize("penalty", [0.001, 0.1])
def test_a_penalty_on_pixels_is_that_of_logistic_regression(penalty):
    X, y = noisy_pixels()
    scaled = (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0).sum())
    peer = LogisticRegression(C=1 / (len(X) * penalty), tol=1e-10, max_iter=2000).fit(scaled, y)
    model = LinearClassifier(penalty=penalty).train(X, y)
    assert_allclose(model.predict_proba(X), peer.predict_proba(scaled), atol=1e-4)


@pytest.mark.parametrize("data, penalty", [(noisy_pixels(), 0.0003), (toy.blobs(60), 1 / (60 * 2))])
def test_the_default_penalty_is_the_documented_one(data, penalty):
    assert_array_equal(LinearClassifier().train(*data).W, LinearClassifier(penalty=penalty).train(*data).W)


def test_a_penalty_of_zero_is_not_the_default():
    X, y = toy.blobs(60, noise=0.2)
    free, default = LinearClassifier(penalty=0).train(X, y), LinearClassifier().train(X, y)
    assert np.linalg.norm(free.W) > 1.5 * np.linalg.norm(default.W)


def test_scikit_learn_can_tune_the_penalty():
    search = GridSearchCV(LinearClassifier(), {"penalty": [100, 0.001]}, cv=2).fit(*raw_table("wine"))
    assert search.best_params_ == {"penalty": 0.001}


@pytest.mark.parametrize("penalty", [-1, np.nan, np.inf, "l2", [0.1, 1]])
def test_a_bad_penalty_is_refused(penalty):
    with pytest.raises(ValueError, match="penalty must be a finite number, 0 or more"):
        LinearClassifier(penalty=penalty)
    with pytest.raises(ValueError, match="penalty must be a finite number, 0 or more"):
        LinearClassifier().set_params(penalty=penalty).train(*toy.blobs(60))


@pytest.mark.parametrize("scale, offset", [(1e-30, 0), (1e30, 0), (1, 1e9)])
def test_units_and_offsets_need_no_tuning(scale, offset):
    X, y = toy.blobs(60)
    moved = X * scale + offset
    expected = LinearClassifier().train(X, y).scores(X)
    assert_allclose(LinearClassifier().train(moved, y).scores(moved), expected, atol=1e-4)


def test_the_seed_decides_the_weights():
    X, y = toy.blobs(300)
    first, again, other = (LinearClassifier(seed).train(X, y).W for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).any()


@pytest.mark.parametrize("value", [0, 0.1, 1e9 / 7])
def test_constant_features_leave_the_class_frequencies(value):
    X, y = np.full((30, 2), value), np.arange(30) < 6
    assert_allclose(softmax(LinearClassifier().train(X, y).scores(X[:1])), [[0.8, 0.2]], atol=1e-3)


def test_one_far_outlier_does_not_wreck_the_descent():
    X, y = toy.blobs(1000, noise=0.2)
    X[0] *= 100
    assert accuracy(LinearClassifier().train(X, y).predict(X), y) > 0.95


@pytest.mark.parametrize(
    "scores", [np.array([[1000.0, 999, -np.inf], [0, 0, 0]]), np.array([3, 5, 0], np.uint8), [1, 2.5]]
)
def test_softmax_agrees_with_scipy(scores):
    assert_allclose(softmax(scores), scipy.special.softmax(np.array(scores, float), axis=-1))


@pytest.mark.parametrize("scores", [[0, np.nan], [0, np.inf], [-np.inf, -np.inf]])
def test_softmax_never_returns_nan(scores):
    with pytest.raises(ValueError, match="finite"):
        softmax(np.array([[0, 0], scores]))
