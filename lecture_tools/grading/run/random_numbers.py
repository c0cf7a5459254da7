"""Fixing the random numbers that a cell draws without a seed.

An answer then gets the same mark when it is graded again. And a given cell, such as one that splits the data,
has the same result in the judge and in the student's process.
"""

import contextlib
import pickle
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

SEEDS = random.Random(0)  # for each new generator that is given no seed


def fix_random_numbers() -> None:
    seed = random.Random.seed

    def seed_from_ours(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, SEEDS.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_from_ours  # type: ignore[method-assign]
    vars(np.random.bit_generator)["randbits"] = SEEDS.getrandbits  # default_rng() takes its seed from this
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (scikit-learn draws from this generator)


def random_state() -> bytes:
    return pickle.dumps([SEEDS.getstate(), random.getstate(), np.random.get_state()])  # noqa: NPY002


def set_random_state(state: bytes) -> None:
    seeds, pythons, numpys = pickle.loads(state)
    SEEDS.setstate(seeds)
    random.setstate(pythons)
    np.random.set_state(numpys)  # noqa: NPY002


@contextlib.contextmanager
def drawing_from(state: bytes | None) -> Iterator[list[bytes]]:
    """Run a given cell from this state. The list then holds the state in which the cell has left it.

    If the cell draws nothing, the process goes on with its own numbers, as a notebook would.
    """
    own, left = random_state(), [state or b""]
    if state is not None:
        set_random_state(state)
    before = random_state()
    yield left
    if state is not None and random_state() == before:
        set_random_state(own)
    else:
        left[0] = random_state()
