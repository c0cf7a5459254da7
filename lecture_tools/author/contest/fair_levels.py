"""Trying the course's methods, and setting the levels from their scores."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture_engine import contest_scores as scores
from lecture_lib.contests import Level

ROWS_TO_VALIDATE = 4000  # as in lesson 19
# Both margins count standard errors. Guessing passes the first in about one contest of 200.
ABOVE_GUESSING = 2.6
# Another version of a method makes mostly the same mistakes, so their scores differ by less than one.
BELOW_A_METHOD = 1.5
GUESSING, SIMPLE, MODEL = (
    "better than guessing",
    "as good as a simple method",
    "as good as the model solution",
)
POINTS = {GUESSING: 2, SIMPLE: 4, MODEL: 6}


@dataclass
class Method:
    name: str
    code: str  # it defines `train` and `predict`
    validated: float  # its score on the public examples
    answers: np.ndarray  # for the hidden examples
    score: float


def try_method(
    name: str, code: str, public: tuple[Any, Any], hidden: tuple[Any, Any], measure: str
) -> Method:
    """It runs the very code that the model solution would hold."""
    defined: dict[str, Any] = {"np": np}
    exec(code, defined)
    functions = defined["train"], defined["predict"]
    sample = np.arange(min(len(public[1]), ROWS_TO_VALIDATE))  # The examples are in random order.
    X, y = scores.rows_of(public[0], sample), public[1][sample]
    hits = scores.validated_hits(*functions, X, y, scores.copy_groups(X, y))
    answers = scores.answers_of(*functions, *public, hidden[0])
    validated = scores.score_of(hits, scores.example_weights(y, measure))
    score = scores.score_of(answers == hidden[1], scores.example_weights(hidden[1], measure))
    return Method(name, code, validated, answers, score)


def guessing_score(y: np.ndarray, measure: str) -> float:
    """The score for always giving the best single answer."""
    weights = scores.example_weights(y, measure)
    return max(scores.score_of(y == label, weights) for label in np.unique(y))


def above_guessing(y: np.ndarray, measure: str) -> float:
    score = guessing_score(y, measure)
    standard_error = math.sqrt(score * (1 - score) * np.sum(scores.example_weights(y, measure) ** 2))
    return math.ceil(1000 * (score + ABOVE_GUESSING * standard_error)) / 1000


def choose_model(methods: list[Method], y_public: np.ndarray, y_hidden: np.ndarray, measure: str) -> Method:
    """Of the methods that clearly beat guessing, the one that validates best. A student would choose so."""
    needed, validated_guess = above_guessing(y_hidden, measure), guessing_score(y_public, measure)
    good = [method for method in methods if method.score >= needed and method.validated > validated_guess]
    if not good:
        raise ValueError(
            f"none of the course's methods clearly beats guessing on this data. Guessing gets "
            f"{guessing_score(y_hidden, measure):.1%}, chance can raise that to {needed:.1%}, and the best "
            f"method gets {max(method.score for method in methods):.1%}. Use more examples, or more telling "
            "ones"
        )
    return max(good, key=lambda method: method.validated)


def below(method: Method, y_hidden: np.ndarray, measure: str) -> float:
    """The score that a student who uses this method is almost sure to reach."""
    weights = scores.example_weights(y_hidden, measure)
    return math.floor(1000 * scores.interval(method.score, weights, BELOW_A_METHOD)[0]) / 1000


def choose_simple(simple: list[Method], model: Method, y_hidden: np.ndarray, measure: str) -> Method:
    """The best simple method that falls short of the top level, if any does."""
    short = [method for method in simple if method.score < below(model, y_hidden, measure)]
    return max(short or simple, key=lambda method: method.score)


def levels_for(simple: Method, model: Method, y_hidden: np.ndarray, measure: str) -> list[Level]:
    """Levels that cannot be told apart merge, and earn the points of the higher one."""
    first = above_guessing(y_hidden, measure)
    needed = {
        GUESSING: first,
        SIMPLE: below(simple, y_hidden, measure),
        MODEL: below(model, y_hidden, measure),
    }
    if simple.score >= needed[MODEL]:
        del needed[SIMPLE]
    if needed[MODEL] <= first:
        needed = {MODEL: first}
    elif needed.get(SIMPLE, 1) <= first:
        del needed[SIMPLE]
    return [Level(name, score, POINTS[name]) for name, score in needed.items()]
