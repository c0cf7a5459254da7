"""What an author of problems for pencil and paper imports. docs/problems.md shows how."""

from numpy.random import Generator

from lecture_engine.problems.description import Choice, Criterion, Number, Problem, Written
from lecture_engine.problems.drawing import Kind, kind, pick, require, step
from lecture_engine.problems.notation import (
    add_up,
    dot,
    equals,
    factor,
    frac,
    linear,
    listed,
    matrix,
    num,
    numbered,
    percent,
    table,
    vector,
)
from lecture_engine.problems.sketch import Axes

__all__ = [
    "Axes",  # A grid on which a student sketches.
    "Choice",  # A part of a problem that is answered by choosing one option.
    "Criterion",  # One line of a rubric: what earns a point, and what does not.
    "Generator",  # The type of `rng`, from which a kind takes all its randomness.
    "Kind",  # What @kind makes of a function.
    "Number",  # A part of a problem that is answered with a number.
    "Problem",  # A text, one to three parts, and perhaps a picture.
    "Written",  # A part of a problem that is answered in words, and marked by a rubric.
    "add_up",  # Writes a sum: 3 - 2 + 1.
    "dot",  # Writes out the terms of a dot product.
    "equals",  # Writes "= 0.25", or "≈ 0.3333" for a rounded number.
    "factor",  # Writes a number, in brackets if it is negative.
    "frac",  # Writes a fraction.
    "kind",  # Marks a function that draws a problem, and gives it a title.
    "linear",  # Writes a linear function: x_1 - 2 x_2 + 3.
    "listed",  # Writes "A, B and C".
    "matrix",  # Writes a matrix in round brackets.
    "num",  # Writes a number, rounded if you give the decimal places.
    "numbered",  # Writes a numbered list.
    "percent",  # Writes 0.25 as 25%.
    "pick",  # Draws one of several options.
    "require",  # Rejects this draw unless a condition holds.
    "step",  # Marks a number that a student rounds before the final answer.
    "table",  # Writes a table from a header and rows.
    "vector",  # Writes (1, -2).
]
