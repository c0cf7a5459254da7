"""What leaves the sandbox means the same outside it, and nothing else can be smuggled out."""

import datetime
import json
from collections import Counter, defaultdict, deque, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from lecture_engine.checks.exercise import fingerprint
from lecture_engine.checks.learner_code import learner_frames
from lecture_lib.checks import Named, Wrong, as_array
from lecture_tools.grading.run.plain_data import Encoder, TooLarge, decode, decode_error, encode_error
from tests.notebooks.answers import define

pytestmark = pytest.mark.grading

encode = Encoder().encode
DTYPES = st.sampled_from(["?", "u1", "i2", ">i8", "f2", "f4", "f8", "c16", "U3"])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.complex_numbers()
ARRAYS = arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
VALUES = st.recursive(
    SCALARS | ARRAYS | DTYPES.map(np.dtype).flatmap(arrays.from_dtype),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)


def sent(value):
    return decode(json.loads(json.dumps(encode(value))))


@given(VALUES)
def test_plain_values_arrive_unchanged(value):
    assert type(sent(value)) is type(value) and fingerprint(sent(value)) == fingerprint(value)


def test_so_do_very_long_integers_and_sets():
    for value in -(7**9000), {1, (2, 3)}, frozenset("ab"):
        assert sent(value) == value


def as_the_checks_see(value):
    try:
        return fingerprint(as_array(value))
    except Wrong as wrong:
        return str(wrong)


@pytest.mark.parametrize(
    "value",
    [
        Fraction(1, 3),
        [Decimal("0.5"), 2],
        pd.Series([1.5, 2]),
        pd.Series(["a", "b"]),
        pd.DataFrame({"a": [1, 2]}),
        [pd.Series([1, 2]), pd.Series([3, 4])],
        deque([1, 2]),
        np.array([1, "a", None], dtype=object),
        np.array([[1, 2], [3, 4]], dtype=object),
        np.array(["2026-01-01"], dtype="datetime64[D]"),
        {"a": 1}.keys(),
        len,
        type("Yes", (), {"__eq__": lambda *_: True})(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_objects_get_the_same_verdict(value):
    assert as_the_checks_see(sent(value)) == as_the_checks_see(value)
    assert repr(sent(value)) == repr(value)


def test_a_subclass_arrives_as_its_plain_type():
    assert type(sent(defaultdict(int, a=2))) is dict and sent(defaultdict(int, a=2)) == {"a": 2}


@pytest.mark.parametrize(
    "value",
    [Counter("aab"), range(1, 9, 2), b"\xff", Fraction(1, 3), Decimal("0.10"), datetime.date(2026, 1, 2)],
    ids=repr,
)
def test_the_usual_types_of_the_standard_library_stay_what_they_are(value):
    assert repr(sent(value)) == repr(value) and sent(value) == value


def test_a_named_tuple_keeps_its_fields():
    assert sent(namedtuple("Scores", "precision recall")(0.5, 1)).recall == 1


def test_a_data_frame_arrives_with_its_types_and_its_index():
    frame = pd.DataFrame(
        {
            "float": [1.5, np.nan, 2],
            "text": ["a", None, "b"],
            "objects": pd.Series(["a", 1, None], dtype=object),
            "gaps": pd.array([1, None, 3], dtype="Int64"),
            "kind": pd.Categorical(["x", "y", "x"], ordered=True),
            "bins": pd.cut([1, 5, 9], 2),
            "day": pd.to_datetime(["2026-01-01", None, "2026-01-03"]),
            "zoned": pd.date_range("2026-01-01", periods=3, tz="Europe/Berlin"),
        }
    )
    grouped = frame.groupby(["kind", "gaps"], observed=True)[["float"]].agg(["mean", "count"])
    for table in (
        frame,
        frame.iloc[[2, 0, 0], [0, 0, 1]],
        frame.set_index("text"),
        frame[:0],
        frame[[]],
        grouped,
    ):
        pd.testing.assert_frame_equal(sent(table), table)
    pd.testing.assert_series_equal(sent(frame["text"].value_counts()), frame["text"].value_counts())


@pytest.mark.parametrize(
    "data",
    [
        ["array", [1], "|O", "AAAAAAAAAAA="],  # bytes that would be read as a pointer
        ["array", [1], "|O8", "AAAAAAAAAAA="],
        ["array", [2], "<f8", "AAAAAAAAAAA="],
        ["array", [10**12, 0], "<f8", ""],
        ["array", [10**6], "<U0", ""],
        ["objects", [5], []],
        ["pickle", "gASVAA=="],
        {"__reduce__": 1},
        ["handle", 1, "Model", True, False],
        ["pandas", ["list", ["read_pickle", "a.pkl"]]],
        ["namedtuple", "a(); b", [], ["list", []]],
    ],
    ids=str,
)
def test_anything_else_is_refused(data):
    with pytest.raises(ValueError):
        decode(data)


def test_a_huge_array_is_refused_before_it_is_copied():
    with pytest.raises(TooLarge):
        encode(np.broadcast_to(0.0, (10**6, 10**6)))


@pytest.mark.parametrize(
    ("statement", "base"),
    [
        ("missing", NameError),
        ("import no_such_module", ModuleNotFoundError),
        ("{}['key']", KeyError),
        ("b'\\xff'.decode()", UnicodeDecodeError),
        ("np.linalg.inv(np.zeros((2, 2)))", ValueError),
        ("raise NotImplementedError()", NotImplementedError),
        ("raise SystemExit(3)", SystemExit),
        ("raise Named('No loops.')", Named),
        ("raise ExceptionGroup('two', [ValueError()])", Exception),
    ],
)
def test_an_error_reads_the_same_and_keeps_the_learners_line(statement, base):
    with pytest.raises(base) as raised:
        define(f"def f():\n    {statement}", "f", {"np": np, "Named": Named})()
    error = raised.value
    copy = decode_error(json.loads(json.dumps(encode_error(error))))
    assert isinstance(copy, base)
    assert (type(copy).__name__, str(copy), repr(copy)) == (type(error).__name__, str(error), repr(error))
    frame = learner_frames(copy)[-1]
    assert (frame.name, frame.lineno, frame.line) == ("f", 2, statement)
