"""A cached file gives back exactly what was written, or nothing."""

import numpy as np

from lecture_engine import cache

# The second array is larger than zipfile's buffer, so a reader can stop before its end.
ARRAYS = {"keys": np.array([b"ab", b"cd"]), "rows": np.arange(6_000, dtype=np.float32).reshape(2, 3_000)}


def test_any_damaged_header_gives_the_arrays_or_nothing(tmp_path):
    file = tmp_path / "entry.npz"
    cache.write(file, ARRAYS)
    content = file.read_bytes()
    assert cache.read(file, *ARRAYS).keys() == ARRAYS.keys()
    refused = 0
    for place in [*range(400), *range(len(content) - 140, len(content))]:
        for bit in 1, 2, 64:
            damaged = bytearray(content)
            damaged[place] ^= bit
            file.write_bytes(damaged)
            if found := cache.read(file, *ARRAYS):
                for name, array in ARRAYS.items():
                    np.testing.assert_array_equal(found[name], array, strict=True)
            else:
                refused += 1
    assert refused > 800


def test_a_missing_file_or_array_gives_nothing(tmp_path):
    assert cache.read(tmp_path / "entry.npz", "keys") == {}
    cache.write(tmp_path / "entry.npz", ARRAYS)
    assert cache.read(tmp_path / "entry.npz", "keys", "other") == {}
