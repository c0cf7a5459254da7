"""The models on a student's own table, and inside scikit-learn's tools."""

import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from lecture_lib import (
    DiscreteBayes,
    GaussianBayes,
    KNearestNeighbors,
    LinearClassifier,
    NearestMean,
    cross_validate,
    linear,
    pairwise_distances,
    toy,
)

PAGE = (Path(__file__).parents[2] / "docs/classifiers.md").read_text(encoding="utf-8")
MODELS = [
    KNearestNeighbors(3),
    NearestMean(),
    LinearClassifier(),
    GaussianBayes(ridge=0.1),
    GaussianBayes(1, ridge=0.1),
    GaussianBayes("full", ridge=0.1),
    GaussianBayes("full", shared=True, ridge=0.1),
    DiscreteBayes(n_symbols=9),
]
iris = load_iris(as_frame=True)
X, y = iris.data.round().astype(int), pd.Series(iris.target_names[iris.target])


@pytest.fixture(autouse=True)
def short_descent(monkeypatch):
    monkeypatch.setattr(linear, "STEPS", 40)


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param)


def test_scikit_learns_tools(model):
    pipeline = make_pipeline(FunctionTransformer(), model)
    assert_allclose(cross_val_score(pipeline, X, y), cross_validate(model, X, y))
    assert cross_val_score(model, X, y == "virginica", scoring="roc_auc").mean() > 0.8
    calibrated = CalibratedClassifierCV(model, cv=3).fit(X, y)
    assert calibrated.classes_.tolist() == sorted(set(y))
    assert calibrated.score(X, y) > 0.7


@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc", "neg_log_loss"])
@pytest.mark.parametrize(
    "ours, theirs",
    [
        (KNearestNeighbors(5), KNeighborsClassifier(5)),
        (GaussianBayes(), GaussianNB(var_smoothing=0)),
        (GaussianBayes("full", shared=True), LinearDiscriminantAnalysis("lsqr")),
    ],
)
def test_scores_equal_those_of_scikit_learns_own_models(ours, theirs, scoring):
    points, labels = toy.blobs(150, noise=0.9)
    scores = [
        cross_val_score(make_pipeline(StandardScaler(), m), points, labels == 0, scoring=scoring)
        for m in (ours, theirs)
    ]
    assert_allclose(*scores)


def test_a_grid_search_sets_the_options():
    points, labels = toy.blobs(150, noise=0.9)
    ours = GridSearchCV(KNearestNeighbors(), {"k": np.array([1, 9]), "metric": ["l1", "l2"]})
    theirs = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 9], "p": [1, 2]})
    assert_allclose(*(search.fit(points, labels).cv_results_["mean_test_score"] for search in (ours, theirs)))
    with pytest.raises(ValueError, match="no option 'n_neighbors'"):
        KNearestNeighbors().set_params(n_neighbors=3)
    with pytest.raises(ValueError, match="unknown metric"):
        KNearestNeighbors().set_params(metric="cosine").fit(points, labels)


def test_the_decision_function_of_nearest_mean_ranks_as_scikit_learn_predicts():
    points, labels = toy.blobs(90, noise=0.9)
    scores = NearestMean().fit(points, labels).decision_function(points)
    assert_array_equal(scores.argmax(axis=1), NearestCentroid().fit(points, labels).predict(points))


def test_a_clone_forgets_the_class_frequencies():
    assert clone(GaussianBayes(ridge=1).fit(X, y)).priors is None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [*MODELS[:4], DiscreteBayes()], ids=repr)
def test_check_estimator_fails_only_where_the_manual_says_why(model):
    results = check_estimator(model, on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed <= set(re.findall(r"`(check_\w+)`", PAGE))
    assert len(results) - len(failed) > 35


def test_a_class_that_one_fold_lacks(model):
    rare = y.mask(y.index == 7, "rare")
    assert cross_validate(model, X, rare, seed=0).mean() > 0.7


def test_what_a_rare_class_or_symbol_says_when_it_cannot_work():
    rare = y.mask(y.index == 7, "rare")
    priors = rare.value_counts(normalize=True)
    assert cross_validate(GaussianBayes(ridge=1, priors=priors), X, rare, seed=0).mean() > 0.7
    with pytest.raises(ValueError, match="4 priors for 3 classes.*dict"):
        cross_validate(GaussianBayes(ridge=1, priors=[0.25] * 4), X, rare, seed=0)
    with pytest.raises(ValueError, match="class 'rare' has 1 example.*ridge"):
        cross_validate(GaussianBayes(), iris.data, rare, seed=0)
    with pytest.raises(ValueError, match="n_symbols=21"):
        cross_validate(DiscreteBayes(), np.r_[X.to_numpy()[1:], [[20, 0, 0, 0]]], y, seed=0)


CHANGES = {
    "penalty": 0.1,
    "k": 15,
    "metric": "l1",
    "seed": 1,
    "order": 2,
    "shared": True,
    "stationary": True,
    "ridge": 3,
    "priors": [0.01, 0.01, 0.98],
    "smoothing": 9,
    "n_symbols": 30,
}


@pytest.mark.parametrize(
    "model, name", [(m, name) for m in [*MODELS[:4], MODELS[-1]] for name in m.get_params()], ids=repr
)
def test_a_changed_option_takes_effect_or_is_refused(model, name):
    model = clone(model).train(X, y)
    expected = clone(model).set_params(**{name: CHANGES[name]}).train(X, y).predict_proba(X)
    setattr(model, name, CHANGES[name])
    if name not in ("k", "priors"):
        with pytest.raises(ValueError, match=f"{name} is .* in training; call train again"):
            model.predict(X)
        model.train(X, y)
    assert_allclose(model.predict_proba(X), expected)


def test_columns_are_matched_by_name(model):
    expected = model.train(X, y).predict(X.to_numpy())
    assert_array_equal(model.predict(X.iloc[:, ::-1]), expected)
    for changed, cause in [
        (
            X.rename(columns={X.columns[0]: "length"}),
            r"missing \['sepal length \(cm\)'\], unexpected \['length'\]",
        ),
        (X.assign(id=1), r"unexpected \['id'\]"),
        (X.iloc[:, [0, 1, 2, 3, 3]], "several columns have one name"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.predict(changed)


def test_distances_match_columns_by_name_too():
    assert not pairwise_distances(X, X.iloc[:, ::-1]).diagonal().any()
    model = KNearestNeighbors(metric=lambda a, b: abs(a - b).sum()).train(X, y)
    assert not model.neighbors(X.iloc[:5, ::-1])[0].any()


@pytest.mark.parametrize("form", [dict, pd.Series])
@pytest.mark.parametrize("kind", [GaussianBayes, DiscreteBayes])
def test_priors_go_by_label(kind, form):
    model = kind(priors=form({2: 0.7, 0: 0.1, 1: 0.2})).train([[0], [1]] * 3, [0, 0, 1, 1, 2, 2])
    assert_allclose(model.posterior([[0]]), [[0.1, 0.2, 0.7]])


@pytest.mark.parametrize("dtype", [np.uint8, float])
def test_read_only_data_and_a_memory_mapped_model(model, dtype, tmp_path):
    wide = np.tile(X.to_numpy(dtype), 10)  # Wide enough for the compiled search.
    expected = clone(model).train(wide, y).predict(wide)
    joblib.dump((wide, y.to_numpy(str)), tmp_path / "data")
    mapped, labels = joblib.load(tmp_path / "data", mmap_mode="r")
    assert_array_equal(model.train(mapped, labels).predict(mapped), expected)
    joblib.dump(model, tmp_path / "model")
    assert_array_equal(joblib.load(tmp_path / "model", mmap_mode="r").predict(mapped), expected)


def test_nullable_and_categorical_columns(model):
    expected = clone(model).train(X, y).predict(X)
    for labels in y.astype("string"), y.astype("category"):
        assert_array_equal(model.train(X.astype("Int64"), labels).predict(X.astype("Float64")), expected)


def test_refusals(model):
    gap, codes = y.index == 3, iris.target
    for examples, labels, cause in [
        (sparse.csr_matrix(X), y, "sparse"),
        (sparse.coo_array(X), y, "sparse"),
        (X.astype("Int64").mask(X == 5), y, "missing values|nan"),
        (X, np.ma.array(codes, mask=gap), "masked"),
        (X, y.astype("string").mask(gap), "missing value"),
        (X, y.astype("category").mask(gap), "missing value"),
        (X, codes.astype("Int64").mask(gap), "missing value"),
        (X, (codes > 0).astype("boolean").mask(gap), "missing value"),
        (X, [pd.NA, *codes[1:]], "missing value"),
    ]:
        for call in model.train, lambda X, y: cross_validate(model, X, y):
            with pytest.raises(ValueError, match=cause):
                call(examples, labels)


def test_integers_near_1e18_are_exact_or_refused(model):
    huge = X + 10**18
    if isinstance(model, KNearestNeighbors):
        assert_array_equal(model.train(huge, y).predict(huge), model.train(X, y).predict(X))
    else:
        with pytest.raises(ValueError, match="a float would round; subtract an offset"):
            model.train(huge, y)
    for mixed in huge.assign(weight=0.5), [[10**18 + 1, 0.5]] * 150, [[10**30 + 1]] * 150:
        with pytest.raises(ValueError, match="a float would round"):
            model.train(mixed, y)
    labels = iris.target + 10**18
    assert_array_equal(model.train(X, labels).predict(X) - 10**18, model.train(X, iris.target).predict(X))


def test_the_manuals_pipeline(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert float(capsys.readouterr().out.split()[-1]) > 0.95
