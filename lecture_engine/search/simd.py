"""The kernel's arithmetic, 64 bytes in one step (SIMD: single instruction, multiple data).

The three functions at the end are what kernel.py calls. Those before them compute nothing: they
write instructions into `code`, which LLVM, Numba's compiler, translates for whichever processor it
runs on. Plain loops give the same sums, more slowly. Every row is padded with zeros to a multiple
of 64 bytes.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from .compiler import Bytes, Integers, compiled

SPAN = 32_768  # This many squared differences of bytes still add up to an int32.

Term = Callable[[Any, Any, Any], Any]


def lanes(count: int, bits: int) -> Any:
    """The type of `count` integers that the processor handles side by side."""
    return ir.VectorType(ir.IntType(bits), count)


def absolute_differences(code: Any, a: Any, b: Any) -> Any:
    """All 64 values of |a − b|, widened first because bytes wrap around."""
    wide = lanes(64, 32)
    difference = code.sub(code.zext(a, wide), code.zext(b, wide))
    return code.select(code.icmp_signed("<", difference, wide(None)), code.neg(difference), difference)


def in_fours(power: int) -> Term:
    """16 sums, each of four adjacent values of |a − b| ** power."""

    def term(code: Any, a: Any, b: Any) -> Any:
        larger = code.icmp_unsigned(">", a, b)
        gaps = code.sub(code.select(larger, a, b), code.select(larger, b, a))
        # Read each pair of bytes as one 16-bit number, and part it into its low byte and its high byte.
        both = code.bitcast(gaps, lanes(32, 16))
        low, high = code.and_(both, both.type([255] * 32)), code.lshr(both, both.type([8] * 32))
        if power == 1:  # Add the two, and repeat the step on pairs of 16-bit numbers.
            pairs = code.bitcast(code.add(low, high), lanes(16, 32))
            return code.add(
                code.and_(pairs, pairs.type([65535] * 16)), code.lshr(pairs, pairs.type([16] * 16))
            )
        return code.add(paired_squares(code, low), paired_squares(code, high))

    return term


def paired_squares(code: Any, numbers: Any) -> Any:
    """Square 32 numbers and add them in pairs, which is one step for most processors."""
    numbers = code.sext(numbers, lanes(32, 32))
    squares = code.mul(numbers, numbers)
    even, odd = (lanes(16, 32)(list(range(first, 32, 2))) for first in (0, 1))
    return code.add(code.shuffle_vector(squares, squares, even), code.shuffle_vector(squares, squares, odd))


def load(context: Any, code: Any, matrix: Any, row: Any, column: Any, kind: Any) -> Any:
    """The bytes from matrix[row, column] on, as a value of the given kind."""
    array = context.make_array(types.uint8[:, ::1])(context, code, matrix)
    offset = code.add(code.mul(row, code.extract_value(array.shape, 1)), column)
    return code.load(code.bitcast(code.gep(array.data, [offset]), kind.as_pointer()), align=1)


def one_distance(term: Term, count: int) -> Any:
    """Build f(Q, q, X, i, start, stop): the distance from Q[q, start:stop] to X[i, start:stop]."""

    def write(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        Q, q, X, i, start, stop = arguments
        totals = cgutils.alloca_once_value(code, lanes(count, 32)(None))
        with cgutils.for_range_slice(code, start, stop, start.type(64)) as (j, _):
            a, b = load(context, code, Q, q, j, lanes(64, 8)), load(context, code, X, i, j, lanes(64, 8))
            code.store(code.add(code.load(totals), term(code, a, b)), totals)
        kind = ir.FunctionType(ir.IntType(32), [lanes(count, 32)])
        add_up = cgutils.get_or_insert_function(code.module, kind, f"llvm.vector.reduce.add.v{count}i32")
        return code.call(add_up, [code.load(totals)])

    whole = types.intp
    return intrinsic(
        lambda _, Q, q, X, i, start, stop: (types.int32(Q, whole, X, whole, whole, whole), write)
    )


def many_within(term: Term) -> Any:
    """Build f(Q, q, T, first, width, limit): 64 bits that say which images are within `limit` of Q[q].

    Row j of T holds features 4j to 4j+3 of one image after another, so one step serves 16 images.
    """

    def write(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        Q, q, T, first, width, limit = arguments
        whole, sums = first.type, lanes(16, 32)

        def repeated(number: Any) -> Any:
            """The number in all 16 lanes."""
            return code.shuffle_vector(
                code.insert_element(sums(None), number, whole(0)), sums(None), sums(None)
            )

        # Four totals of 16 lanes hold the distances to 64 images.
        totals = [cgutils.alloca_once_value(code, sums(None)) for _ in range(4)]
        with cgutils.for_range_slice(code, whole(0), width, whole(4)) as (j, row):
            a = code.bitcast(repeated(load(context, code, Q, q, j, ir.IntType(32))), lanes(64, 8))
            for part, total in enumerate(totals):
                column = code.add(code.mul(first, whole(4)), whole(64 * part))
                b = load(context, code, T, row, column, lanes(64, 8))
                code.store(code.add(code.load(total), term(code, a, b)), total)
        # Each comparison gives 16 bits. Put the four results side by side.
        bits = whole(0)
        for part, total in enumerate(totals):
            within = code.bitcast(code.icmp_signed("<=", code.load(total), repeated(limit)), ir.IntType(16))
            bits = code.or_(bits, code.shl(code.zext(within, whole), whole(16 * part)))
        return bits

    whole = types.int64
    return intrinsic(
        lambda _, Q, q, T, first, width, limit: (whole(Q, whole, T, whole, whole, types.int32), write)
    )


l1, squared_l2 = one_distance(absolute_differences, 64), one_distance(in_fours(2), 16)
l1_within, squared_l2_within = many_within(in_fours(1)), many_within(in_fours(2))


@compiled
def measure(Q: Bytes, q: int, X: Bytes, rows: Integers, n: int, l2: bool, out: Integers) -> None:
    """Write the L1 or squared L2 distances from Q[q] to the first n of X[rows] into out."""
    width = X.shape[1]
    for start in range(0, width, SPAN):
        stop = start + SPAN if start + SPAN < width else width
        for c in range(n):
            part = squared_l2(Q, q, X, rows[c], start, stop) if l2 else l1(Q, q, X, rows[c], start, stop)
            out[c] = out[c] + part if start else part


@compiled
def lay_out(X: Bytes, first: int, count: int, width: int, tile: Bytes) -> None:
    """Copy `count` rows of X into a tile that began as zeros, in the order that `many_within` reads."""
    for c in range(count):
        for j in range(width):
            tile[j >> 2, 4 * c + (j & 3)] = X[first + c, j]  # j >> 2 is j // 4, and j & 3 is j % 4.


@compiled
def list_within(
    Q: Bytes, q: int, tile: Bytes, first: int, count: int, width: int, limit: int, l2: bool, rows: Integers
) -> int:
    """List in `rows` the images of the tile that lie within `limit` of Q[q], and return how many."""
    n = 0
    for c in range(0, count, 64):
        if limit >= 2**31:
            bits = -1  # All are set.
        elif l2:
            bits = squared_l2_within(Q, q, tile, c, width, limit)
        else:
            bits = l1_within(Q, q, tile, c, width, limit)
        if count - c < 64:
            bits &= (1 << (count - c)) - 1  # Clears the bits beyond the last image.
        while bits:
            rows[n] = first + c + trailing_zeros(bits)  # type: ignore[call-arg]
            bits &= bits - 1  # Clears the lowest set bit.
            n += 1
    return n
