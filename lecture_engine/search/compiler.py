"""Have Numba compile a function for the types in its annotations."""

from collections.abc import Callable
from inspect import signature
from typing import Annotated, Any

import numpy as np
from numba import njit, types

# Each name is an array to mypy, and an exact type to Numba. `::1` means that an axis has no gaps in memory.
Bytes = Annotated[np.ndarray, types.uint8[:, ::1]]
Levels = Annotated[tuple[np.ndarray, ...], types.UniTuple(types.uint8[:, ::1], 4)]
Integers = Annotated[np.ndarray, types.int64[::1]]
Heaps = Annotated[np.ndarray, types.int64[:, ::1]]
Groups = Annotated[np.ndarray, types.uint32[:, ::1]]
Sums = Annotated[np.ndarray, types.uint16[:, ::1]]
SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile now, or load from the cache. Threads may run the result at once.

    Numba renews its cache only when the function's own file changes: after an edit to simd.py,
    save kernel.py too.
    """
    parameters = signature(function).parameters.values()
    kinds = tuple(_numba_type(parameter.annotation) for parameter in parameters)
    return cached_if_possible([kinds])(function)


def _numba_type(annotation: Any) -> Any:
    if annotation in SCALARS:
        return SCALARS[annotation]
    return annotation.__metadata__[0]  # The second part of Annotated[…, …].


def cached_if_possible(signatures: Any, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Numba's decorator `njit`, with the machine code kept on disk if there is a place for it."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(signatures, nogil=True, cache=True, **options)(function)
        except (RuntimeError, OSError):  # No folder can hold the cache.
            return njit(signatures, nogil=True, **options)(function)
        except Exception:  # A damaged cache file can raise anything. A fault in our code raises again.
            njit(cache=True)(function).recompile()  # This empties the function's cache.
            return njit(signatures, nogil=True, cache=True, **options)(function)

    return decorate
