"""The cause of a wrong answer in a few words, which are the same for all who made the same mistake."""

import re
from typing import Any

from .exercise import Exercise, Wrong
from .explain_verdict import BORROWED, SMALL, feedback
from .runner import NOT_ATTEMPTED, RIGHT, find_fault, run
from .wording import TWO_MISTAKES

UNKNOWN = "wrong result, cause unknown"
ONLY_HIDDEN = "right on the visible inputs, wrong on hidden ones"
BORROWS = "lets the library or the reference do the work"
NUMBER = r"-?\d+(\.\d+)?(e[-+]?\d+)?"
# What was measured on one student's answer, and the words that hold for all who made that mistake.
IN_GENERAL = {
    rf"is {NUMBER} times the expected one|is a multiple of the expected one, here {NUMBER} times": (
        "is a multiple of the expected one"
    ),
    rf"is off by {NUMBER}": "is off by a constant",
    rf"gets {NUMBER}% of (.*) right, and the goal is {NUMBER}%": r"gets too few \3 right",
    rf"has ([a-z ]+) {NUMBER}, and the best one has {NUMBER}": r"has a lower \1 than the best one",
    r"(has shape \([\d, ]*\), and )?should have shape \([\d, ]*\)": "has the wrong shape",
    r"\d+(\.\d+)?%|\d+\.\d+(e[-+]?\d+)?|(?<=line )\d+|(?<=shape )\([\d, ]*\)": "…",
}


def short_cause(exercise: Exercise, answer: Any) -> str:
    """Why an answer failed `verify`. It draws only on the visible inputs."""
    verdict = feedback(exercise, answer)
    general = {NOT_ATTEMPTED: NOT_ATTEMPTED, RIGHT: ONLY_HIDDEN, BORROWED: ONLY_HIDDEN}
    if verdict.status in general:
        return general[verdict.status]
    cause = " ".join(verdict.cause.split())
    cause = cause.replace(f"{TWO_MISTAKES} First, ", "")  # The answer counts under one of the two.
    for listed, _ in exercise.mistakes:
        if " ".join(listed.split()) in cause:
            return first_sentence(listed)
    fault = first_fault(exercise, answer)
    if fault is not None and not isinstance(fault, Wrong) and verdict.cause in ("", str(fault)):
        return raises(type(fault).__name__)
    if cause:
        sentence = first_sentence(cause.removeprefix("Likely cause: "))
        for measured, general_words in IN_GENERAL.items():
            sentence = re.sub(measured, general_words, sentence)
        return sentence
    if "should have shape" in str(fault) or "should be a single value" in str(fault):
        return "the result has the wrong shape"
    return UNKNOWN


def first_fault(exercise: Exercise, answer: Any) -> BaseException | None:
    """What is wrong on the case that `check` shows."""
    for case in sorted(exercise.visible_cases(), key=lambda case: max(SMALL, case.size)):
        if fault := find_fault(exercise, case, run(answer, case, exercise.use)):
            return fault
    return None


def raises(error_name: str) -> str:
    return f"raises {error_name}"


def first_sentence(text: str) -> str:
    """Without its period, and with a small first letter unless it begins with a name such as `W` or NumPy."""
    sentence = re.split(r"(?<=[^.][.?]) (?=[A-Z`]|np\.)", " ".join(text.split()))[0].removesuffix(".")
    if re.match(r"[A-Z][a-z]+ ", sentence):
        return sentence[0].lower() + sentence[1:]
    return sentence
