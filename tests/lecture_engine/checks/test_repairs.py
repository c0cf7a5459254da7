"""Causes that are found by changing a copy of the learner's code, and answers with two mistakes."""

import ast
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from lecture_engine.checks.change_kinds import KINDS
from lecture_engine.checks.changed_answer import ChangedAnswer, Runaway, list_changes
from lecture_engine.checks.exercise import Case, call
from lecture_engine.checks.explain_verdict import feedback
from lecture_engine.checks.find_exercise import find
from lecture_engine.checks.learner_program import Unchangeable, read_program
from lecture_engine.checks.packed_checks import pack, unpack
from lecture_engine.checks.short_cause import short_cause
from lecture_engine.checks.source_edits import Source
from lecture_lib.checks import Exercise, numbers
from tests.notebooks.answers import changed_solution, define


def cause(exercise, answer):
    verdict = feedback(exercise, answer)
    assert verdict.status == "not right yet"
    return " ".join(verdict.cause.split())


def written(source, **notebook):
    """The last function or class of this cell."""
    return define(source, ast.parse(source).body[-1].name, {"np": np, **notebook})


EIGENVECTOR_OF_ANY_SIGN = """
def fisher_direction(X, y):
    a, b = (X[y == c] for c in np.unique(y))
    within = sum((part - part.mean(0)).T @ (part - part.mean(0)) for part in (a, b))
    gap = b.mean(0) - a.mean(0)
    values, vectors = np.linalg.eig(np.linalg.inv(within) @ np.outer(gap, gap))
    u = vectors[:, abs(values).argmax()].real
    return u * np.sign(u[-1])  # One choice of signs among those that a processor might make.
"""
NO_MEAN_AT_ALL = """
def pca_rebuild(X_train, X_new, m):
    axes = np.linalg.eigh(np.cov(X_train, rowvar=False))[1][:, ::-1][:, :m]
    return X_new.dot(axes).dot(axes.T)
"""
UNSORTED_EIGENVALUES = """
def pca_rebuild(X_train, X_new, m):
    mu = X_train.mean(axis=0)
    values, vectors = np.linalg.eig(np.cov(X_train, rowvar=False))
    W = np.real(vectors[:, :m])
    return (X_new - mu) @ W @ W.T + mu
"""
NO_SCALE_AND_NO_SHIFT = """
def attend(Q, K, V):
    e = np.exp(Q.dot(K.T))
    return np.dot(e / e.sum(1)[:, None], V)
"""
ZERO_MEANS_PLUS = """
def count_corrections(X, y, passes):
    w, b, alpha = np.zeros(X.shape[1]), 0.0, np.zeros(len(y))
    for _ in range(passes):
        for n, x in enumerate(X):
            if np.where(x @ w + b >= 0, 1, -1) != y[n]:
                w, b = w + y[n] * x, b + y[n]
                alpha[n] += 1
    return w, b, alpha
"""


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (EIGENVECTOR_OF_ANY_SIGN, ["sign is left to chance"]),
        (NO_MEAN_AT_ALL, ["without subtracting the mean", "Add it back"]),
        (UNSORTED_EIGENVALUES, ["eigenvalues in no fixed order"]),
        (NO_SCALE_AND_NO_SHIFT, ["not divided by the root of d", "overflows"]),
        (ZERO_MEANS_PLUS, ["a score of exactly 0 as the answer +1"]),
    ],
    ids=["any sign", "no mean", "unsorted", "attention", "score of 0"],
)
def test_mistakes_that_public_code_often_has(source, words):
    answer = written(source)
    found = cause(find(answer.__name__), answer)
    assert all(part in found for part in words) and ("two mistakes" in found) == (len(words) == 2)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("majority_vote", "counts.argmax()", "counts.max()", "where its position is needed"),
        ("out_of_bag_vote", ".argmax()", ".max()", "where its position is needed"),
        ("nearest_or_none", "distances.argmin(", "distances.min(", "where its position is needed"),
        ("class_gaussians", "ridge * np.eye(X.shape[1])", "ridge", "on the diagonal only"),
        ("lda_weights", "ridge * np.eye(X.shape[1])", "ridge", "on the diagonal only"),
        ("select_k", "    means = ", "    ks = np.sort(ks)\n    means = ", "sort"),
        ("bayes_error", "priors[:, None]", "priors", "lacks an axis of length 1"),
    ],
)
def test_a_common_slip_needs_no_entry_in_a_table(name, old, new, words):
    assert words in cause(replace(find(name), mistakes=()), changed_solution(name, old, new))


def test_a_cause_quotes_the_learners_code_and_not_the_correction():
    answer = written("def ring_feature(X):\n    squares = X**2\n    return squares.sum(axis=0)")
    found = cause(find("ring_feature"), answer)
    assert found.endswith("wrong axis. Look at `squares.sum(axis=0)` in line 3.") and "axis=1" not in found


def test_a_mistake_in_a_helper_or_a_method_is_found():
    source = """
def winner(counts):
    return counts.argmin()

class MajorityClassifier:
    def train(self, X, y):
        classes, counts = np.unique(y, return_counts=True)
        self.label = classes[winner(counts)]
        return self

    def predict(self, X):
        return [self.label] * len(X)
"""
    found = cause(replace(find("MajorityClassifier"), mistakes=()), written(source))
    assert "largest and the smallest" in found and "`counts.argmin()` in line 3 of `winner`" in found


def scaled_spread(x, scale, *, mistake=""):
    center = {"median": np.median(x), "no center": 0}.get(mistake, x.mean())
    size = {"absolute": abs(x - center)}.get(mistake, (x - center) ** 2)
    return scale * (size.sum() if mistake == "sum" else size.mean())


def spread_cases(rng):
    for N in 4, 5, 7:
        yield "", numbers(rng, N), float(rng.integers(2, 9))


NEW_EXERCISE = Exercise(
    scaled_spread,
    spread_cases,
    [
        *((f"{text}.", partial(scaled_spread, mistake=text)) for text in ("median", "absolute", "sum")),
        ("root of the scale.", lambda x, scale: scaled_spread(x, scale**0.5)),
        ("last one lost.", lambda x, scale: scaled_spread(x[:-1], scale)),
    ],
)
PAIRS = [
    ("scale * abs(x - np.median(x)).mean()", ["median", "absolute"]),
    ("scale * abs(x - x.mean()).sum()", ["absolute", "sum"]),
    ("scale**0.5 * np.mean((x - np.median(x)) ** 2)", ["median", "root of the scale"]),
    ("scale**0.5 * np.var(x[:-1])", ["root of the scale", "last one lost"]),
]


@pytest.mark.parametrize(("formula", "words"), PAIRS)
@pytest.mark.parametrize("is_packed", [False, True])
def test_listed_mistakes_combine_on_a_new_sheet(formula, words, is_packed):
    exercise = unpack(pack([NEW_EXERCISE]))[0] if is_packed else NEW_EXERCISE
    answer = eval(f"lambda x, scale: {formula}")  # It has no source, so only the table can help.
    assert cause(exercise, answer).endswith("two mistakes at once. First, {}. Second, {}.".format(*words))


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("scale * np.mean((x[:-1] + x[:-1].mean()) ** 2)", ["last one lost", "a sign is wrong"]),
        ("np.var(x, ddof=1) / scale", ["N and N - 1", "multiplying and dividing"]),
    ],
)
def test_a_mistake_that_no_table_lists_can_be_one_of_two(formula, words):
    found = cause(NEW_EXERCISE, written(f"def scaled_spread(x, scale):\n    return {formula}"))
    assert "two mistakes" in found and all(part in found for part in words)


@pytest.mark.parametrize(
    ("name", "old", "new", "false_words"),
    [
        ("cheapest_contender", "np.inf", "0", "two mistakes"),
        ("cheapest_contender", "np.inf", "1e9", "square root"),
        ("nearest_mean_weights", "return means,", "return means / variance,", "their total"),
        ("best_threshold", "distinct[:-1]", "distinct", "largest value of the left group"),
        ("points_to_cover", "per_axis**D", "D", "two mistakes"),
        ("binary_weights", "on - off,", "off,", "two mistakes"),
        ("accepting_threshold", " / 100", "", "rounding error"),
    ],
)
def test_a_change_that_helps_by_accident_is_not_named(name, old, new, false_words):
    assert false_words not in cause(find(name), changed_solution(name, old, new))


def test_the_class_report_counts_a_repair_without_its_place():
    bodies = ["return (X**2).sum(axis=0)", "s = X * X\n    return np.sum(s, 0)"]
    answers = [written(f"def ring_feature(X):\n    {body}") for body in bodies]
    causes = {short_cause(find("ring_feature"), answer) for answer in answers}
    assert causes == {"a step works along the wrong axis"}


@pytest.mark.parametrize(
    "line",
    [
        "open('notes.txt', 'w')",
        "np.save('notes', X)",
        "X.tofile('notes')",
        "import os",
        "from numpy import savetxt",
        "np.random.seed(0)",
        "np.pi = 3",
        "log.write('called')",
        "helper()",
        "import itertools; sum(itertools.count())",
    ],
)
def test_code_that_may_do_more_than_compute_is_never_changed(line):
    source = f"def helper():\n    input()\n\ndef ring_feature(X):\n    {line}\n    return X"
    with pytest.raises(Unchangeable):
        read_program(written(source, log=object()))


def test_a_changed_copy_leaves_the_notebooks_variables_alone():
    source = (
        "def ring_feature(X):\n    power = POWER.copy()\n    power += 1\n    return (X**power).sum(axis=0)"
    )
    power = np.ones(1)
    assert "wrong axis" in cause(find("ring_feature"), written(source, POWER=power))
    assert power == 1


ENDLESS_IF_CHANGED = """
def f(n):
    kept, total, k = [], 2, 0
    while k < n:
        k += 1
        total = total * 3
        if k > 1:
            kept.append(k)
    return np.c_[kept, kept].sum() + total
"""


def test_every_changed_copy_ends():
    answer = written(ENDLESS_IF_CHANGED)
    changes = list_changes(answer)
    assert {kind for kind, *_ in changes} <= set(KINDS)
    case = Case("", {"n": 30}, ())
    outcomes = [ChangedAnswer(answer, (number,), 1000).run(case, call) for number in range(len(changes))]
    assert any(isinstance(outcome.error, Runaway) for outcome in outcomes)
    assert not any(isinstance(outcome.error, SyntaxError) for outcome in outcomes)


def test_a_changed_copy_does_not_make_lapack_print(capfd):
    answer = written("def f(X):\n    return np.linalg.lstsq(X / X.sum(), X[:, 0], rcond=None)[0]")
    list_changes(answer)
    outcome = ChangedAnswer(answer, (), 1000).run(Case("", {"X": np.zeros((3, 2))}, ()), call)
    assert isinstance(outcome.error, Runaway)
    assert capfd.readouterr() == ("", "")


def test_an_edit_inside_another_takes_effect_too():
    source = Source("größe = a - b * c\n")
    difference = source.tree.body[0].value
    product = difference.right
    edits = [
        source.edit(product, "{0} + {1}", product.left, product.right),
        source.edit(difference, "{1} / {0}", difference.left, product),
    ]
    names = {"a": 2, "b": 3, "c": 5}
    exec(source.edited(edits), names)
    assert names["größe"] == (3 + 5) / 2
