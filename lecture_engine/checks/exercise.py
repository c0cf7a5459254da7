"""What a lesson's file says about one exercise."""

import inspect
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

Array = np.ndarray
Rng = np.random.Generator
Cases = Iterator[tuple[Any, ...]]
LARGEST_TO_HARDEN = 200  # Numbers in a case. Larger ones would only slow the check down.


class Wrong(Exception):
    """A result is not acceptable. The message tells the learner why."""


class Named(Wrong):
    """The message names the mistake itself, so no further cause is sought."""


@dataclass(frozen=True)
class Hard:
    """A kind of difficulty in the inputs called `names`, and how to add it and take it away again."""

    names: tuple[str, ...]
    harden: Callable[[list[Array]], Iterator[tuple[str, list[Array]]]]  # Yields a note, and the new inputs.
    ease: Callable[[list[Array]], list[Array]] | None = None
    finding: str = ""  # What it means if a wrong answer is right on the eased inputs.
    finding_apart: str = ""  # What it means if a wrong answer is right on each of the inputs' rows alone.


@dataclass(frozen=True)
class Case:
    note: str  # What is special about this input; it completes "In this input, ...".
    inputs: dict[str, Any]
    withheld: tuple[Any, ...]  # Facts for the judge alone, such as the true labels.

    @property
    def size(self) -> int:
        return sum(map(_size, self.inputs.values()))

    def arrays(self, names: Sequence[str]) -> list[Array]:
        """The inputs with these names, or nothing unless all are arrays with some entries."""
        values = [self.inputs[name] for name in names]
        return values if all(isinstance(value, np.ndarray) and value.size for value in values) else []

    def changed(self, names: Sequence[str], values: Sequence[Any], note: str = "") -> "Case":
        return Case(note, self.inputs | dict(zip(names, values, strict=True)), self.withheld)


def _size(value: Any) -> int:
    return sum(map(_size, value)) if isinstance(value, list | tuple) else getattr(value, "size", 1)


def fingerprint(value: Any) -> Any:
    """Something hashable that is equal for equal inputs."""
    if isinstance(value, np.ndarray):
        return (
            value.shape,
            value.dtype.str,
            repr(value.tolist()) if value.dtype == object else value.tobytes(),
        )
    if isinstance(value, dict):
        return fingerprint(list(value.items()))
    if isinstance(value, list | tuple):
        return type(value).__name__, *map(fingerprint, value)
    return repr(value)


def call(answer: Any, *inputs: Any) -> Any:
    return answer(*inputs)


@dataclass(frozen=True)
class Exercise:
    """One exercise.

    reference: computes a right result. Its name and positional parameters are the exercise's. Its
        keyword-only parameters switch mistakes on.
    cases: yields (note, *inputs, *withheld), small ones first. The first is the sheet's worked example.
    mistakes: pairs of a message and a function that makes that mistake. An answer that gives
        the same wrong results gets the message.
    parts: the names of the results, where there are several.
    judge: where many results are right, gets (result, *inputs, *withheld) and raises Wrong.
    hidden_judge: a milder judge for grading, where luck has a part in the result.
    use: how the answer is put to work on the inputs, if not by calling it.
    slack: an absolute error that is allowed on top of rounding.
    rounds: how often the cases are drawn.
    class_name: the exercise's name, where the answer is a class.
    alike: where many results are right, says whether two of them amount to the same, for `mistakes`.
    hard: the kinds of hard input that the exercise's text promises to cope with; see hard.py.
    library: the functions and classes of lecture_lib that would do the learner's work.
    """

    reference: Callable[..., Any]
    cases: Callable[[Rng], Cases]
    mistakes: Sequence[tuple[str, Any]] = ()
    parts: tuple[str, ...] = ()
    judge: Callable[..., None] | None = None
    hidden_judge: Callable[..., None] | None = None
    use: Callable[..., Any] = call
    slack: float = 0.0
    rounds: int = 3
    class_name: str = ""
    hard: Sequence[Hard] = ()
    library: Sequence[str] = ()
    alike: Callable[[Any, Any], bool] | None = None

    def __post_init__(self) -> None:
        if unknown := {name for kind in self.hard for name in kind.names} - set(self.parameters):
            raise ValueError(f"`{min(unknown)}` is not a parameter of {self.name}")

    @property
    def name(self) -> str:
        return self.class_name or self.reference.__name__

    @property
    def parameters(self) -> list[str]:
        parameters = inspect.signature(self.reference).parameters.values()
        return [
            parameter.name for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        ]

    def visible_cases(self) -> list[Case]:
        return self._draw(0, 0)

    def hidden_cases(self, seed: int) -> list[Case]:
        return self._draw(1, seed % 2**64)

    def further_cases(self) -> list[Case]:
        """Neither shown nor graded. They guard an experiment against a lucky fit to the visible cases."""
        return self._draw(2, 0)

    def _draw(self, stream: int, seed: int) -> list[Case]:
        rng, names = np.random.default_rng([stream, zlib.crc32(self.name.encode()), seed]), self.parameters
        rounds = [
            [
                Case(note, dict(zip(names, values, strict=False)), tuple(values[len(names) :]))
                for note, *values in self.cases(rng)
            ]
            for _ in range(self.rounds)
        ]
        if any(len(case.inputs) < len(names) for case in rounds[0]):
            raise ValueError(f"each case must be a note, and then {', '.join(names)}")
        harder = [
            case.changed(kind.names, values, note)
            for kind in self.hard
            for case in rounds[0]
            if case.size <= LARGEST_TO_HARDEN and (arrays := case.arrays(kind.names))
            for note, values in kind.harden(arrays)
        ]
        distinct: dict[Any, Case] = {}
        for case in chain(*rounds, harder):
            distinct.setdefault(fingerprint(case.inputs), case)
        return list(distinct.values())
