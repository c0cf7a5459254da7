"""Ways to put an answer to work, other than by calling it. They serve as an exercise's `use`."""

import sys
from types import FrameType
from typing import Any

import numpy as np

from .compare_results import unpacked
from .exercise import Array, Named
from .learner_code import is_learners
from .remote_answer import RemoteAnswer


def within_lines(limit: int, complaint: str, answer: Any, *inputs: Any) -> Any:
    """Call `answer`, and stop it with `complaint` once it has run `limit` of the learner's own lines."""
    if isinstance(answer, RemoteAnswer):
        return answer.within_lines(limit, complaint, *inputs)
    left, debugger = limit, sys.gettrace()

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal left
        if not is_learners(frame.f_globals):
            return None
        if (left := left - 1) < 0:
            raise Named(complaint)
        return count

    sys.settrace(count)
    try:
        return unpacked(answer(*inputs))
    finally:
        sys.settrace(debugger)


def train_and_predict(model: Any, other: Any, X: Array, y: Array, X_new: Array) -> Any:
    """Use `model` as a lesson would, while a second model of its class learns something else."""
    trained = model.train(X, y)
    if trained is None:
        raise Named("Your `train` returns nothing. End it with `return self`, so that calls can be chained.")
    other.train(X, np.full_like(y, y[0]))
    return trained.predict(X_new)


def as_classifier(Model: Any, *inputs: Any) -> Any:
    """A `use` for a class, where the inputs are its settings, then X, y and X_new."""
    *settings, X, y, X_new = inputs
    return train_and_predict(Model(*settings), Model(*settings), X, y, X_new)
