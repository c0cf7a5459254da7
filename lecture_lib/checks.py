"""Feedback on the exercises, and everything that an author of checks imports.

Each file notebooks/checks/NN_name_checks.py is a table of one sheet's inputs and known mistakes.
The code that tries an answer on a table is in lecture_engine/checks/.
"""

from typing import Any

from lecture_engine.checks import hard
from lecture_engine.checks.case_inputs import flat, floats, labels, numbers, pixels, shares, spreads, uint8
from lecture_engine.checks.check_answers import Unsure, carry, check, progress, solved, verify
from lecture_engine.checks.compare_results import agree, as_array, as_numbers, as_parts, compare, unpacked
from lecture_engine.checks.exercise import Array, Cases, Exercise, Hard, Named, Rng, Wrong
from lecture_engine.checks.find_exercise import shared_module
from lecture_engine.checks.use_answer import as_classifier, within_lines

from .datasets import load_gearboxes as load_gearboxes  # Released sheets import it from here.

__all__ = [
    # For sheets.
    "check",  # says whether an answer is right, and if not, why
    "solved",  # whether some exercises are right, for a cell that uses them
    "progress",  # what is done and what is left on a sheet
    "verify",  # the hidden test: it raises an error for a wrong answer
    "Unsure",  # the error for a right result that a teacher has to look at
    "carry",  # reads the checks that `lecture assign` has put into a sheet
    # For the entries of a table.
    "Exercise",  # one exercise: its reference, its cases and its known mistakes
    "hard",  # kinds of unusual input, such as hard.any_labels
    "Hard",  # a kind of unusual input of your own
    "as_classifier",  # tries a class with `train` and `predict`
    "within_lines",  # stops an answer that runs too many lines
    "Array",  # these three are for type annotations
    "Cases",
    "Rng",
    # For the inputs of cases.
    "floats",  # the given values as an array of floats
    "uint8",  # the given values as an array of bytes
    "flat",  # a stack of images as rows
    "numbers",  # random whole numbers, as floats
    "pixels",  # random bytes
    "spreads",  # random positive values
    "shares",  # random values that sum to 1
    "labels",  # random labels, each a given number of times
    # For a judge of your own.
    "Wrong",  # the error that says why a result is not acceptable
    "Named",  # a Wrong whose message names the mistake itself
    "agree",  # whether two results have the same values
    "compare",  # raises Wrong if they do not
    "as_array",  # a result as a plain array
    "as_numbers",  # a result as finite floats of a given shape
    "as_parts",  # a result as a given number of parts
    "unpacked",  # a copy of a result, with generators turned into lists
]


def __getattr__(name: str) -> Any:
    """What the course's tables share lives beside them: notebooks/checks/NAME.py is imported as NAME."""
    return shared_module(name)
