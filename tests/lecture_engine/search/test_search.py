"""Every route of the neighbor search against brute force."""

import _thread
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lecture_engine.search import NeighborIndex
from lecture_engine.search.arrays import TABLE
from lecture_engine.search.threads import in_threads

both_metrics = pytest.mark.parametrize("metric", ["l1", "l2"])
quick = settings(max_examples=30, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 2**32 - 1)
# A small table makes small inputs cross the borders between tiles and batches.
tables = st.sampled_from([2**11, 2**15, TABLE])


@pytest.fixture(params=["kernel", "numpy"], scope="module")
def route(request):
    driver = None
    if request.param == "kernel":
        pytest.importorskip("numba")
        driver = import_module("lecture_engine.search.driver")
    return lambda: patch("lecture_engine.search.index.load_driver", lambda: driver)


@contextmanager
def table_size(entries):
    with ExitStack() as patches:
        for name, module in list(sys.modules.items()):
            if name.startswith("lecture_engine.search.") and hasattr(module, "TABLE"):
                patches.enter_context(patch.object(module, "TABLE", entries))
        yield


def brute_force(X, Q, k, metric, dtype):
    X, Q = X.astype(dtype), Q.astype(dtype)
    table = np.array([(abs(X - q) ** (2 if metric == "l2" else 1)).sum(axis=1) for q in Q])
    indices = np.argsort(table, kind="stable")[:, :k]
    distances = np.take_along_axis(table, indices, axis=1).astype(float)
    return np.sqrt(distances) if metric == "l2" else distances, indices


def assert_exact(X, Q, k, metric, dtype=np.int64):
    distances, indices = NeighborIndex(X, metric).query(Q, k)
    expected = brute_force(X, Q, k, metric, dtype)
    np.testing.assert_array_equal(indices, expected[1].astype(np.intp), strict=True)
    np.testing.assert_array_equal(distances, expected[0], strict=True)


def images(rng, kind, count, D):
    """Bytes drawn from a pool with replacement, so that duplicates are common."""
    if kind == "noise":
        pool = rng.integers(0, 256, (count, D))
    elif kind == "blocks":  # The bound is tight on these, and rounding decides it.
        pool = rng.integers(0, 5, (count, 1)) + rng.integers(0, 2, (count, D // 64 + 1)).repeat(64, 1)[:, :D]
        pool = pool + 1 - (rng.random((count, D)) < 0.05)
    elif kind == "extremes":
        pool = 255 * (np.arange(D) < rng.integers(0, D + 1, (count, 1)))
    else:
        pool = (rng.integers(0, 256, (count, 1)) + rng.integers(-4, 5, (count, D)).cumsum(1)).clip(0, 255)
    return pool[rng.integers(0, count, count)].astype(np.uint8)


VIEWS = [
    lambda A: A,
    np.asfortranarray,
    lambda A: A[::-1, ::-1],
    lambda A: A.repeat(2, axis=1)[:, ::2],
    lambda A: np.broadcast_to(A, A.shape),  # read-only
]


@both_metrics
@quick
@given(
    seed=seeds,
    kind=st.sampled_from(["noise", "blocks", "extremes", "smooth"]),
    N=st.integers(1, 20) | st.integers(200, 400),
    D=st.integers(1, 300) | st.integers(1000, 1300) | st.integers(4090, 4400),
    k=st.integers(1, 12) | st.just(400),
    view=st.sampled_from(VIEWS),
    table=st.sampled_from([2**16, TABLE]),
)
def test_bytes_equal_brute_force(route, metric, seed, kind, N, D, k, view, table):
    data = images(np.random.default_rng(seed), kind, N + 5, D)
    with route(), table_size(table):
        assert_exact(view(data[:N]), view(data[N:]), min(k, N), metric)


@both_metrics
@pytest.mark.parametrize("D", [64, 128, 320, 1100, 4200])
@pytest.mark.parametrize("low, high", [(0, 9), (9, 0)])
def test_rounded_means_never_rule_out_the_nearest(route, metric, D, low, high):
    # One lowered feature in four drops a mean by a whole step. The last example wins by a hair.
    dented = np.full(D, 100 + low) - (np.arange(D) % 4 == 0) * (low < high)
    other = np.full(D, 100 + high) - (np.arange(D) % 4 == 0) * (high < low)
    X = np.vstack([np.full((200, D), 255), other, np.zeros((400, D)), other])
    X[200, 1] += np.sign(high - low)
    with route():
        assert_exact(X.astype(np.uint8), dented[None].astype(np.uint8), 1, metric)


@both_metrics
@pytest.mark.parametrize("D", [32_768, 33_026, 40_001, 70_000])
def test_black_against_white_does_not_overflow(route, metric, D):
    X = np.array([[255], [0], [255]], np.uint8).repeat(D, axis=1)
    with route():
        distances, indices = NeighborIndex(X, metric).query(X[:2], 3)
    far = 255 * D if metric == "l1" else np.sqrt(255**2 * D)
    assert distances.tolist() == [[0, 0, far], [0, far, far]]
    assert indices.tolist() == [[0, 2, 1], [1, 0, 2]]


@both_metrics
@pytest.mark.parametrize("kind", ["noise", "smooth"])
def test_many_queries(route, metric, kind):
    data = images(np.random.default_rng(0), kind, 750, 70)
    with route():
        assert_exact(data[:150], data[150:], 4, metric)


@both_metrics
@quick
@given(st.data(), st.sampled_from([1, 2, 9, 40]), tables)
def test_integers_of_any_types_are_exact(metric, data, D, table):
    dtypes = st.sampled_from(["?", "u1", "i1", "i2", ">u2", "i4", "u4", "i8", "u8"])
    X = data.draw(arrays(dtypes, (data.draw(st.integers(1, 12)), D)))
    Q = data.draw(arrays(dtypes, (3, D)))
    with table_size(table):
        assert_exact(X, Q, data.draw(st.integers(1, len(X))), metric, object)


@both_metrics
@pytest.mark.parametrize("D", [2, 20])
def test_integers_that_floats_cannot_tell_apart(metric, D):
    small = np.random.default_rng(0).integers(0, 900, (110, D))
    with table_size(2**11):
        assert_exact(2**62 + small[:100], 2**62 + small[100:], 3, metric, object)
        assert_exact(small[:100], 2**62 + small[100:], 3, metric, object)


@both_metrics
@quick
@given(
    seed=seeds,
    N=st.integers(1, 150),
    M=st.sampled_from([3, 70]),
    D=st.sampled_from([1, 2, 5, 9, 50, 131]),
    k=st.integers(1, 12) | st.just(150),
    offset=st.sampled_from([0, 1e6, 1e12]),
    table=tables,
)
def test_floats_keep_ties_in_order_under_any_offset(route, metric, seed, N, M, D, k, offset, table):
    # Sums of eighths are exact, so ties are real. Two distant clusters defeat centering.
    rng = np.random.default_rng(seed)
    data = rng.integers(0, 4, (N + M, D)) / 8 + offset + rng.choice([0, 2**19], (N + M, 1))
    with route(), table_size(table):
        assert_exact(data[:N], data[N:], min(k, N), metric, float)


@both_metrics
@pytest.mark.parametrize("dtype", [np.float32, np.float64, ">f4"])
@pytest.mark.parametrize("scale", [2.0**-120, 2.0**-70, 1, 2.0**100])
@pytest.mark.parametrize("rivals", [9, 99])
def test_neighbors_that_float32_sums_cannot_tell_apart(route, metric, dtype, scale, rivals):
    # Shuffled copies of one row lie at one distance from 0, but for a hair in one feature.
    rng = np.random.default_rng(0)
    X = rng.permuted(np.tile(rng.integers(2**20, size=299), (201, 1)), axis=1)
    X = np.c_[X, rng.permutation(201)] * np.where(rng.permutation(201) < rivals, 1, 2)[:, None]
    with route(), table_size(2**11):
        assert_exact((X * scale).astype(dtype), np.zeros((3, 300), dtype), 4, metric, float)


@both_metrics
@pytest.mark.parametrize("D", [2, 100])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_floats_agree_with_brute_force_and_duplicates_are_at_zero(metric, D, dtype):
    X = np.random.default_rng(0).normal(size=(200, D)).astype(dtype)
    X[150:] = X[:50]
    distances, indices = NeighborIndex(X, metric).query(X, 5)
    expected = brute_force(X, X, 5, metric, float)
    np.testing.assert_array_equal(indices, expected[1])
    np.testing.assert_allclose(distances, expected[0], rtol=1e-13, atol=0)


@both_metrics
@pytest.mark.parametrize("D", [2, 20])
@pytest.mark.parametrize("scale", [2.0**-1000, 2.0**-600, 2.0**600, 2.0**1023])
def test_extreme_floats_neither_overflow_nor_vanish(metric, D, scale):
    X = np.random.default_rng(0).integers(-8, 9, (70, D)) / 8
    distances, indices = NeighborIndex(X * scale, metric).query(X * scale, 70)
    expected = brute_force(X, X, 70, metric, float)
    np.testing.assert_array_equal(indices, expected[1])
    with np.errstate(over="ignore"):
        np.testing.assert_array_equal(distances, expected[0] * scale)


@both_metrics
def test_queries_keep_their_own_type(metric):
    X = images(np.random.default_rng(0), "smooth", 50, 70)
    assert_exact(X, X[:5] - 100.5, 3, metric, float)
    assert_exact(X + 0.5, X[:5], 3, metric, float)
    assert_exact(X > 128, X[:5], 3, metric)


@pytest.mark.parametrize("dtype", [np.uint8, float])
def test_index_survives_a_changed_array_and_pickling(dtype):
    X = images(np.random.default_rng(0), "smooth", 50, 128).astype(dtype)
    Q, index = X[:5].copy(), NeighborIndex(X, "l1")
    expected = brute_force(X, Q, 3, "l1", float)
    X[:] = 0
    np.testing.assert_array_equal(index.query(Q, 3), expected)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(index)).query(Q, 3), expected)


def test_ctrl_c_stops_every_thread(request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores Ctrl-C.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    finished, threads_before = [], threading.active_count()

    def work(rows, slices):
        for step in slices(2000, 1):
            if (rows.start, step.start) == (0, 10):
                _thread.interrupt_main()
            threading.Event().wait(0.01)
        finished.append(rows)

    with pytest.raises(KeyboardInterrupt):
        in_threads(work, 2, 1, threads=2)
    assert not finished
    assert threading.active_count() == threads_before


def test_an_error_in_a_thread_reaches_the_caller():
    def work(rows, slices):
        return 1 / rows.start

    with pytest.raises(ZeroDivisionError):
        in_threads(work, 4, 1, threads=2)


SEARCH = """
import numpy as np
from lecture_engine.search import NeighborIndex
X = np.eye(100, dtype=np.uint8)
index = NeighborIndex(X, "l1")
assert not any(map(sys.modules.get, ["numba", "matplotlib", "scipy.spatial"]))  # They are slow to import.
print(index.query(X[7:8], 2)[1].tolist(), bool(sys.modules.get("numba")))
"""


def run_search(before="", **environment):
    command = [sys.executable, "-c", f"import sys\n{before}\n{SEARCH}"]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


def test_search_works_without_numba():
    assert run_search("sys.modules['numba'] = None") == "[[7, 0]] False"


@pytest.mark.parametrize("error", ["ImportError", "OSError"])
def test_a_kernel_that_cannot_load_is_reported_once(tmp_path, error):
    (tmp_path / "numba.py").write_text(f"raise {error}('a library is missing')")
    program = f"import sys\nsys.path.insert(0, {str(tmp_path)!r})\n{SEARCH}\nindex.query(X, 1)"
    done = subprocess.run([sys.executable, "-W", "always", "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "[[7, 0]] False"
    assert done.stderr.count("could not load (a library is missing)") == 1


@pytest.mark.slow
def test_kernel_compiles_once(tmp_path):
    pytest.importorskip("numba")
    first, second = (run_search(NUMBA_CACHE_DIR=str(tmp_path), NUMBA_DEBUG_CACHE="1") for _ in range(2))
    assert "data saved" in first
    assert "data loaded" in second and "data saved" not in second
    assert second.endswith("[[7, 0]] True")


@pytest.mark.slow
@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_damaged_machine_code_is_made_again(tmp_path, files):
    pytest.importorskip("numba")
    program = SEARCH + "from lecture_engine.search.floats import l1_table\n"
    program += "table = np.empty((1, 1)); l1_table(np.ones((1, 3)), np.zeros((1, 3)), table); print(table)"

    def run():
        command = [sys.executable, "-W", "error::UserWarning", "-c", f"import sys\n{program}"]
        settings = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DEBUG_CACHE": "1"}
        return subprocess.check_output(command, env=os.environ | settings, text=True)

    run()
    for file in tmp_path.rglob(files):
        file.write_bytes(b"damaged")
    mended, later = run(), run()
    assert "data saved" in mended and "data saved" not in later
    for printed in mended, later:
        assert "[[7, 0]] True" in printed and "[[3.]]" in printed


@pytest.mark.slow
def test_kernel_compiles_where_no_cache_can_be_written():
    pytest.importorskip("numba")
    only_place = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(Path(__file__) / "a file holds no folder"),
    }
    assert run_search(**only_place) == "[[7, 0]] True"
