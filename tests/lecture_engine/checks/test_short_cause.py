"""Students who make the same mistake get the same short cause, whatever their code looks like."""

import numpy as np
import pytest

from lecture_engine.checks.find_exercise import find, sheets
from lecture_engine.checks.short_cause import first_sentence, short_cause
from tests.notebooks.answers import define

ROWS = "X.reshape(len(X), -1)"
RIGHT = f"abs({ROWS}.astype(float) - x.ravel()).sum(axis=1)"


@pytest.mark.parametrize(
    ("bodies", "start"),
    [
        ([f"return abs({ROWS} - x.ravel()).sum(1)", "return [abs(r - x).sum() for r in X]"], "uint8 arith"),
        (["raise NotImplementedError()", "pass\n    raise NotImplementedError"], "not attempted"),
        (["return X.foo", "y = 1\n    return y.bar"], "raises AttributeError"),
        (["return foo", "return bar(X)"], "raises NameError"),
        ([RIGHT, f"d = {RIGHT}"], "your code returns nothing"),
        (["return np.zeros(17)", "return np.ones((7, 7))"], "the result has the wrong shape"),
        ([f"return np.cos({RIGHT})", f"return np.sin({RIGHT})"], "wrong result, cause unknown"),
    ],
)
def test_the_same_mistake_has_the_same_cause(bodies, start):
    answers = [define(f"def f(X, x):\n    {body}", "f", {"np": np}) for body in bodies]
    (cause,) = {short_cause(find("l1_distances"), answer) for answer in answers}
    assert cause.startswith(start)


@pytest.mark.parametrize(
    ("changes", "end"),
    [
        (["2.5 * d", "7 * d", "d * (1.5 + x.max())"], "is a multiple of the expected one"),
        (["d + 2.5", "d - 7"], "is off by a constant"),
    ],
)
def test_a_cause_has_no_gap_where_a_number_was(changes, end):
    answers = [
        define(f"def f(X, x):\n    d = {RIGHT}\n    return {change}", "f", {"np": np}) for change in changes
    ]
    assert {short_cause(find("l1_distances"), answer) for answer in answers} == {
        f"each time, your result {end}"
    }


def test_a_students_own_score_is_left_out():
    def guess(seed):
        return lambda X, y, X_new: np.random.default_rng(seed).choice(y, len(X_new))

    (cause,) = {short_cause(find("classify_gearboxes"), guess(seed)) for seed in range(2)}
    assert cause == "your classifier gets too few new recordings right"


def test_a_cause_is_one_whole_sentence():
    assert first_sentence("Your `W` is off, as in np.cov. Look at `b`.") == "your `W` is off, as in np.cov"
    assert first_sentence("NumPy counts 0, 1, ... So look it up.") == "NumPy counts 0, 1, ... So look it up"
    for sheet in sheets().values():
        for exercise in sheet:
            assert all(first_sentence(text) for text, _ in exercise.mistakes)
