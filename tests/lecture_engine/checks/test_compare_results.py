"""How close a result has to be."""

import numpy as np
import pytest

from lecture_lib.checks import agree


@pytest.mark.parametrize(
    ("yours", "ours"),
    [
        (10_000_009, 10_000_000),
        (10_000_001.0, 10_000_000),
        ([2**60 + 1, 5], [2**60, 5]),
        (float(2**60), 2**60 + 1),
        (3.001, 3),
        ([1e6, 15], [1e6, 1.0]),
        ([1e6, 1.1], [1e6, 1.0]),
        ([1e6, 0.1], [1e6, 0.0]),
        ([1.01e-8, 2e-8], [1e-8, 2e-8]),
        ([0.0, 0.0], [1e-8, 2e-8]),
    ],
)
def test_a_wrong_entry_is_noticed_whatever_stands_beside_it(yours, ours):
    assert not agree(yours, ours)


@pytest.mark.parametrize(
    ("yours", "ours"),
    [
        (10_000_000.0, 10_000_000),
        (np.int64(2**60), 2**60),
        (np.float32(0.1) * 30, 3),
        ([True, False], [1, 0]),
        (np.uint8([200]), [200]),
        (0.1 + 0.2 - 0.3, 0.0),
    ],
)
def test_another_type_or_rounding_does_no_harm(yours, ours):
    assert agree(yours, ours)


@pytest.mark.parametrize("scale", [1e-6, 1, 255, 1e6])
def test_float32_and_another_order_of_summing_are_right(scale):
    rng = np.random.default_rng(0)
    for _ in range(50):
        X = scale * rng.random((20, 4))
        ours, narrow = X - X.mean(axis=0), X.astype(np.float32)
        assert agree(narrow - narrow.mean(axis=0), ours)
        assert agree(X - sum(X[::-1] / len(X)), ours)
