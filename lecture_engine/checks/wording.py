"""Putting values and exceptions into words."""

import re
import textwrap
from decimal import Decimal
from typing import Any

import numpy as np

from .exercise import Exercise
from .learner_code import learner_frames

WIDTH = 100
TWO_MISTAKES = "two mistakes at once."
# What an error means, by a part of its text. None of these says why this answer met it.
INDEX_TOO_LARGE = "An index is too large. Positions start at 0, so the last one is the length minus 1."
NOT_AN_INDEX = (
    "An index must be a whole number. `/` and np.round give floats, and so does an array from np.zeros."
)
NEEDS_ONE_NUMBER = (
    "A function that takes one number, such as `int`, `float` or one from `math`, got a whole array. "
    "NumPy's functions and `astype` work on arrays."
)
NO_POWER = "`^`, `&` and `|` work on bits and masks. A power is `**`, and `&` needs parentheses around `==`."
EMPTY_AXIS = (
    "One of these shapes holds a 0, so that array is empty. Look at the slice or mask that made it. "
    "For example, `[:-n]` is empty when n is 0."
)
SHAPE_WITH_ZERO = re.compile(r"shapes? .*[(,] ?0[,)]")
ADVICE = {
    "could not be broadcast": "NumPy lines shapes up from the right, and these two do not fit. Write down "
    "what each axis of the two stands for. [:, None] and keepdims=True give an axis of length 1.",
    "could not broadcast input": "The place on the left of `=` has another shape than the values on the "
    "right. Print both shapes.",
    "mismatch in its core dimension": "In A @ B, the last axis of A must be as long as the first axis of B. "
    "Write down both shapes, and what each axis stands for.",
    "not aligned": "A dot product needs two axes of the same length. Write down both shapes, and what each "
    "axis stands for.",
    "cannot reshape": "`reshape` keeps every value, so the new lengths must multiply to the old size.",
    "Cannot cast ufunc": "An operator such as -= or /= writes into an array and keeps its dtype, so floats "
    "do not fit into integers. Compute a new array instead.",
    "out of bounds for uint8": "A uint8 holds only 0 to 255. Convert before you compute.",
    "is out of bounds for axis": INDEX_TOO_LARGE,
    "index out of range": INDEX_TOO_LARGE,
    "out of bounds for array of dimension": "The array has no such axis. Axes are counted from 0.",
    "too many indices": "The array has fewer axes than you give indices. Print its shape.",
    "boolean index did not match": "A mask must be as long as the axis that it selects from.",
    "arrays used as indices must be": NOT_AN_INDEX,
    "are valid indices": NOT_AN_INDEX,
    "slice indices must be": NOT_AN_INDEX,
    "truth value of an array": "`if`, `and`, `or` and Python's `max` need single values, and got an array. "
    "NumPy has np.where, &, | and np.maximum for whole arrays.",
    "can be converted to Python scalars": NEEDS_ONE_NUMBER,
    "only integer scalar arrays": "An array stands where one whole number is needed. A plain list cannot "
    "take an array as its index. The second argument of np.max, np.min and np.concatenate is an axis; to "
    "compare entry by entry, use np.maximum or np.minimum.",
    "'bitwise_xor' not supported": NO_POWER,
    "'bitwise_and' not supported": NO_POWER,
    "for ^": NO_POWER,
    "'list' object has no attribute": "This value is a plain list. np.array(...) makes an array of it.",
    "'numpy.ndarray' object has no attribute": "This value is an array, which lacks the methods of a list. "
    "`list(...)` makes a list of it.",
    "must match exactly": "Arrays that are joined must have the same length along every other axis.",
    "is not defined": "If the spelling is right, run the cell that defines this name. The imports are at "
    "the top of the sheet, and have to be run again after every restart.",
    "inhomogeneous shape": "The pieces that you put into one array differ in length. Print their shapes.",
    "values to unpack": "The number of names on the left does not fit. If you unpack a shape, the input "
    "may have another number of axes than you expect.",
    "'float' object cannot be interpreted as an integer": "A size or a range needs whole numbers. `/` gives "
    "a float where `//` gives an integer.",
    "'tuple' object cannot be interpreted as an integer": "A whole number is needed where you give a tuple. "
    "`*shape` spreads a tuple out.",
    "same number of dimensions": "Only arrays with equally many axes can be joined. A column has the shape "
    "(N, 1), and not (N,).",
    "division by zero": "On this input, the number that you divide by is 0.",
    "zero-size array": "This array is empty, so it has no largest or smallest value.",
    "of an empty sequence": "This array is empty, so it has no largest or smallest value. What does the "
    "exercise ask for in that case?",
    "math range error": "The result is too large for a float. `exp` overflows above about 709.",
    "maximum recursion depth": "Python allows about 1,000 calls inside one another. Does the recursion "
    "always reach its end? If so, use a loop.",
    "not associated with a value": "No line has set this variable yet. A loop over nothing sets nothing.",
    "Singular matrix": "This matrix has no inverse. Print it: is it the matrix that you meant?",
}


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def as_two_mistakes(first: str, second: str) -> str:
    """Three paragraphs, not yet wrapped."""
    return f"{TWO_MISTAKES}\n\nFirst, {first}\n\nSecond, {second}"


def show(label: str, value: Any) -> str:
    """A few indented lines that give a value after its label."""
    lines = _text(value).splitlines() or [""]
    if len(lines) > 14:
        lines = [*lines[:6], "...", *lines[-6:]]
    return f"    {label}" + ("\n    " + " " * len(label)).join(line[: 2 * WIDTH] for line in lines)


def _text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return _sequence_text(value)
    if isinstance(value, np.ndarray) and value.ndim:
        return _array_text(value)
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if isinstance(value, int) and abs(value) > 10**80:
        return f"an int of about {Decimal(value):.4g}"
    if isinstance(value, float):
        digits = 4 if abs(value) < 10 else 6
        return f"{value + 0.0:.{digits}g}"  # Adding 0.0 turns -0.0 into 0.0.
    return repr(value)


def _sequence_text(value: tuple[Any, ...] | list[Any]) -> str:
    """The items on one line if they are short, and otherwise one below the other."""
    items = [_text(item) for item in value[:30]]
    if len(value) > 30:
        items.append("...")
    is_long = any("\n" in item or "#" in item for item in items) or sum(map(len, items)) > 70
    if isinstance(value, tuple):
        return "\n".join(items) if is_long else f"({', '.join(items)})"
    body = "\n".join(items).replace("\n", "\n ") if is_long else ", ".join(items)
    return f"[{body}]"


def _array_text(array: np.ndarray) -> str:
    """The values on few lines, and a comment with the type and shape where they are hard to see."""
    text = np.array2string(array, 80, separator=", ", threshold=60, edgeitems=2, formatter={"all": _text})
    fits_one_line = array.size <= (24 if array.ndim == 2 else 12)
    if array.ndim > 1 and fits_one_line:
        text = " ".join(text.split())
    elif array.ndim > 2 and array.size <= 60:
        text = "[" + ",\n ".join(_text(part.tolist()).replace("\n", "") for part in array) + "]"
    text = text.replace("\n\n", "\n")
    facts = []
    if array.dtype == np.uint8:
        facts.append("uint8")
    if array.ndim > 2 or array.size > 24:
        facts.append(f"shape {array.shape}")
    return f"{text}   # {', '.join(facts)}" if facts else text


def locate(error: BaseException) -> list[str]:
    """The learner's line at which an exception arose, if there is one."""
    if not (frames := learner_frames(error)):
        return []
    function = next((frame.name for frame in reversed(frames) if frame.name.isidentifier()), "your cell")
    return [f"in {function}, line {frames[-1].lineno}:", f"    {frames[-1].line}"]


def explain_error(error: BaseException, exercise: Exercise) -> str:
    text = str(error)
    lines = [paragraph(f"Your code raised {type(error).__name__}: {text[:300]}"), *locate(error)]
    if learner_frames(error) and SHAPE_WITH_ZERO.search(text):
        advice = EMPTY_AXIS
    elif learner_frames(error):
        advice = next((advice for sign, advice in ADVICE.items() if sign in text), "")
    elif exercise.class_name:
        advice = "Keep the methods and their parameters as the sheet gives them, with `self` first."
    else:
        advice = f"The check calls it as {exercise.name}({', '.join(exercise.parameters)})."
    return "\n".join(lines) + (f"\n\n{paragraph(advice)}" if advice else "")
