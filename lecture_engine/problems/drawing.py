"""A kind of problem, and drawing it again and again until the draw is fit to use."""

import inspect
import traceback
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from .description import Choice, Number, Problem

T = TypeVar("T")
ATTEMPTS = 5_000  # for one fit draw
PATIENCE = 300  # After so many repeats in a row, we take it that a kind has no further draws.


class Unfit(Exception):
    """These numbers cannot be used, and others will be drawn."""


@dataclass
class Pencil:
    """How `step` behaves during one call of a kind, whether it was called, and whether it had to round."""

    rounds: bool
    used: bool = False
    needed: bool = False


_pencil: ContextVar[Pencil] = ContextVar("pencil")


def require(condition: Any, reason: str = "a condition of require() does not hold") -> None:
    """Give up this draw unless the condition holds."""
    if not condition:
        raise Unfit(reason)


def pick(rng: Generator, options: Sequence[T]) -> T:
    """One of the options. Unlike `rng.choice`, it returns tuples and strings as they are."""
    return options[int(rng.integers(len(options)))]


def step(value: Any, places: int | None = None) -> Any:
    """Mark a number or an array that a student writes down, and so rounds, on the way to an answer.

    It returns the value unchanged. But the kind is then run once more, with each such value rounded to
    three significant digits, or to `places` decimal places. The draw is fit only if its answers still pass.
    """
    if places is None:
        rounded = np.reshape([float(f"{x:.3g}") for x in np.ravel(value).astype(float)], np.shape(value))[()]
    else:
        rounded = np.round(np.asarray(value, dtype=float), places)
    pencil = _pencil.get()
    pencil.used = True
    if not np.allclose(rounded, np.asarray(value, dtype=float), rtol=1e-9, atol=1e-12):
        pencil.needed = True
    return rounded if pencil.rounds else value


@dataclass(frozen=True)
class Kind:
    """A function from a random generator to a problem. `lesson` is the start of its file's name."""

    make: Callable[[Generator], Problem]
    lesson: str
    title: str
    minutes: int
    section: str

    @property
    def name(self) -> str:
        return f"{self.lesson}:{self.make.__name__}"

    def draw(self, seed: int, number: int = 0) -> Problem:
        """A fit problem. The same seed and number give the same one."""
        rng = np.random.default_rng([seed, number, zlib.crc32(self.name.encode())])
        reasons: Counter[str] = Counter()
        for _ in range(ATTEMPTS):
            try:
                return self._attempt(rng)
            except Unfit as reason:
                reasons[str(reason)] += 1
            except Exception as error:
                raise ValueError(f"{self.name} failed{self.place_of(error)}: {describe(error)}") from error
        commonest = reasons.most_common(1)[0][0]
        raise ValueError(
            f"{self.name} found no usable draw in {ATTEMPTS:,} attempts; most often, {commonest}"
        )

    def different_draws(self, seed: int, count: int) -> list[Problem]:
        """`count` problems that all differ, or as many as the kind has."""
        found: dict[str, Problem] = {}
        number = repeats = 0
        while len(found) < count and repeats < PATIENCE:
            problem = self.draw(seed, number)
            repeats = repeats + 1 if problem.identity in found else 0
            found.setdefault(problem.identity, problem)
            number += 1
        return list(found.values())

    def place_of(self, error: Exception) -> str:
        """The line of the kind's own file from which an error came."""
        return place_in(inspect.getfile(self.make), error)

    def _attempt(self, rng: Generator) -> Problem:
        start = rng.bit_generator.state
        pencil = Pencil(rounds=False)
        problem = self._call(rng, pencil)
        for part in problem.parts:
            if flaw := part.flaw():
                raise Unfit(flaw)
        if pencil.needed:
            same_rng = np.random.default_rng(0)
            same_rng.bit_generator.state = start
            by_hand = self._call(same_rng, Pencil(rounds=True))
            require(_same_answers(problem, by_hand), "rounding along the way changes an answer")
        for part in problem.parts:
            if isinstance(part, Number):
                part.has_steps = pencil.used  # also where no step needs rounding, so that versions read alike
            if isinstance(part, Choice) and not part.ordered:
                part.options = [part.options[i] for i in rng.permutation(len(part.options))]
        return problem

    def _call(self, rng: Generator, pencil: Pencil) -> Problem:
        _pencil.set(pencil)
        with np.errstate(all="ignore"):  # A result that is not finite makes the draw unfit.
            problem = self.make(rng)
        if not isinstance(problem, Problem):
            raise TypeError(f"it must return a Problem, but returned {type(problem).__name__}")
        return problem


def kind(title: str, *, minutes: int, section: str = "") -> Callable[[Callable[[Generator], Problem]], Kind]:
    """Make a function a kind of problem. `section` is the heading under which its lesson teaches it."""
    if not isinstance(title, str) or not isinstance(minutes, int) or minutes < 1:
        raise ValueError('write @kind("A title", minutes=3), with a whole number of minutes')

    def decorate(make: Callable[[Generator], Problem]) -> Kind:
        lesson = Path(inspect.getfile(make)).stem.partition("_")[0]
        return Kind(make, lesson, title, minutes, section)

    return decorate


def _same_answers(exact: Problem, by_hand: Problem) -> bool:
    """Whether a student who rounds along the way, and again at the end, gets every part right."""
    for part, rounded in zip(exact.parts, by_hand.parts, strict=True):
        if isinstance(part, Number) and isinstance(rounded, Number):
            written = rounded.answer if part.places is None else round(rounded.answer, part.places)
            if not part.band(part.answer).holds(written):
                return False
        elif rounded.answer != part.answer:
            return False
    return True


def place_in(file: str, error: Exception) -> str:
    """Words such as " in line 7 of mine.py", for the last line of `file` on the way to an error."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f" in line {lines[-1]} of {Path(file).name}" if lines else ""


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
