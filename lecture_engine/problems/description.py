"""The one description of a drawn problem, from which practice, papers and question banks are written.

Every text is Markdown with formulas between dollar signs. It may be indented with the code around it.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import combinations
from numbers import Integral
from typing import Any, NamedTuple

from .notation import EXACT_PLACES, is_exact, is_halfway, num
from .sketch import Axes

KEEP_DIGITS = "Keep at least three significant digits in intermediate results."
ROUNDING_RULE = "Where you are asked to round, your last digit may be off by one."
RUBRIC_RULE = (
    "Judge each line of the rubric by itself, and give all of its points or none. Other words or symbols "
    "with the same meaning count, wherever they stand in the answer. A statement that the answer also "
    "contradicts does not count."
)
MOST_LINES = 25  # of handwriting, which fill a page


class Band(NamedTuple):
    """A number as the key prints it, and how far from it a student's number may lie."""

    center: float
    tolerance: float

    def holds(self, value: float) -> bool:
        return abs(value - self.center) <= self.tolerance


@dataclass
class Number:
    """A part whose answer is a number: exact, or else rounded to `places` decimal places.

    `mistakes` maps a sentence that names a mistake to the wrong answer that it gives. None in place of
    that answer says that the mistake cannot be made with these numbers. `follows` maps a wrong answer to an
    earlier part, in words, to the answer that follows from it. The key gives that all the points.
    """

    question: str
    answer: Any
    _: KW_ONLY
    solution: str
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    follows: Mapping[str, Any] = field(default_factory=dict)
    places: int | None = None
    points: int = 1
    has_steps: bool = field(default=False, init=False)  # whether the kind calls `step`

    def __post_init__(self) -> None:
        if self.places is not None and self.places not in range(EXACT_PLACES + 1):
            raise ValueError(f"places must be a whole number from 0 to {EXACT_PLACES}, not {self.places!r}")
        self.is_count = isinstance(self.answer, Integral)
        self.answer = float(self.answer)
        self.mistakes = {name: float(wrong) for name, wrong in self.mistakes.items() if wrong is not None}

    def band(self, answer: float) -> Band:
        """The numbers that count as `answer`, which is the right one or a mistake's. See ROUNDING_RULE."""
        printed = float(num(answer, self.places))
        if self.places is None and is_exact(answer):
            return Band(printed, 1e-6)
        places = EXACT_PLACES if self.places is None else self.places
        # A little more than one unit, since 0.32 - 0.31 is above 0.01 in binary.
        return Band(printed, round(1.001 * 10**-places, places + 3))

    @property
    def tolerance(self) -> float:
        return self.band(self.answer).tolerance

    @property
    def prompt(self) -> str:
        """The question, with the digits wanted."""
        question = self.question.strip()
        if self.places is None:
            return question if self.is_count else f"{question} Do not round."
        digits = {0: "a whole number", 1: "1 decimal place"}.get(self.places, f"{self.places} decimal places")
        prompt = f"{question} Round to {digits}."
        return f"{prompt} {KEEP_DIGITS}" if self.has_steps else prompt

    def written(self, answer: Any) -> str:
        """An answer as the key shows it."""
        return f"${num(answer, self.places)}$"

    def flaw(self) -> str | None:
        """Why these numbers cannot be used, if they cannot."""
        answers = {"the right answer": self.answer} | {repr(name): x for name, x in self.mistakes.items()}
        for name, value in answers.items():
            if not math.isfinite(value):
                return f"{name} is not a finite number"
        if self.places is None and not is_exact(self.answer):
            return f"the answer has more than {EXACT_PLACES} decimal places; say how to round it with places="
        if self.places is not None and self.answer != 0 and self.band(self.answer).holds(0):
            return "the answer is too close to 0 for its decimal places"
        if self.places is not None and is_halfway(self.answer, self.places):
            return "the answer is halfway between two roundings, or looks so with one more decimal place"
        for (first, a), (second, b) in combinations(answers.items(), 2):
            if self.band(a).holds(self.band(b).center) or self.band(b).holds(self.band(a).center):
                return f"{second} gives the same number as {first}"
        return None


@dataclass
class Choice:
    """A part whose answer is one of `options`. They are shuffled, unless they are `ordered`.

    `mistakes` maps a sentence that names a mistake to the option that it leads to, or to None.
    `follows` is as for a Number.
    """

    question: str
    answer: str
    options: Sequence[str]
    _: KW_ONLY
    solution: str
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    follows: Mapping[str, Any] = field(default_factory=dict)
    ordered: bool = False
    points: int = 1

    def __post_init__(self) -> None:
        self.answer, self.options = str(self.answer), [str(option) for option in self.options]
        self.mistakes = {name: str(wrong) for name, wrong in self.mistakes.items() if wrong is not None}
        if len(self.options) < 2:
            raise ValueError("a choice needs at least two options")
        for answer in [self.answer, *self.mistakes.values()]:
            if answer not in self.options:
                raise ValueError(f"{answer!r} is not among the options {self.options}")

    @property
    def prompt(self) -> str:
        return self.question.strip()

    def written(self, answer: Any) -> str:
        return answer

    def flaw(self) -> str | None:
        """Why this draw cannot be used, if it cannot."""
        if len(set(self.options)) < len(self.options):
            return "two options are the same"
        answers = {"the right answer": self.answer} | {repr(name): x for name, x in self.mistakes.items()}
        for (first, a), (second, b) in combinations(answers.items(), 2):
            if a == b:
                return f"{second} gives the same option as {first}"
        return None


@dataclass
class Criterion:
    """One line of a rubric: what an answer must show to earn `points`, and what does not earn them."""

    shows: str
    not_enough: str
    _: KW_ONLY
    points: int = 1


@dataclass
class Written:
    """A part that a person marks: an explanation, a derivation or a sketch.

    `answer` is the result in a few words, and `solution` is the model answer. The part is worth the points
    of its `rubric`. A paper gives it room for `lines` lines of handwriting, and prints its `axes`.
    """

    question: str
    answer: str
    _: KW_ONLY
    solution: str
    rubric: Sequence[Criterion]
    lines: int = 5
    axes: Axes | None = None

    def __post_init__(self) -> None:
        is_list = isinstance(self.rubric, Sequence) and len(self.rubric) > 0
        if not is_list or not all(isinstance(criterion, Criterion) for criterion in self.rubric):
            raise ValueError('a rubric is a list of Criterion("what earns a point", "what does not")')
        for criterion in self.rubric:
            if not isinstance(criterion.points, int) or criterion.points < 1:
                raise ValueError(f"points must be a whole number from 1 up, not {criterion.points!r}")
        if not isinstance(self.lines, int) or not 0 <= self.lines <= MOST_LINES:
            raise ValueError(f"lines must be a whole number from 0 to {MOST_LINES}, not {self.lines!r}")
        if self.axes is not None and not isinstance(self.axes, Axes):
            raise ValueError("give axes as axes=Axes(range(-4, 5), range(-4, 5))")
        self.answer = " ".join(str(self.answer).split())
        self.mistakes: Mapping[str, Any] = {}  # The rubric names them.

    @property
    def points(self) -> int:
        return sum(criterion.points for criterion in self.rubric)

    @property
    def prompt(self) -> str:
        return self.question.strip()

    def written(self, answer: Any) -> str:
        return answer

    def flaw(self) -> str | None:
        return None


Part = Number | Choice | Written


@dataclass
class Problem:
    """A text and one to three parts. The last part must make sense without the others.

    `picture` is a function that returns one of the course's plots, and is called only to show it. Its
    `alt` text gives a reader who cannot see it the same facts. `data` holds what only the picture shows.
    """

    text: str
    parts: Sequence[Part]
    _: KW_ONLY
    picture: Callable[[], Any] | None = None
    alt: str = ""
    data: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.parts, Sequence) or not all(isinstance(part, Part) for part in self.parts):
            raise ValueError("the parts must be a list, and each of them a Number, a Choice or a Written")
        if not 1 <= len(self.parts) <= 3:
            raise ValueError(f"a problem has one to three parts, not {len(self.parts)}")
        for part in self.parts:
            if not isinstance(part.points, int) or part.points < 1:
                raise ValueError(f"points must be a whole number from 1 up, not {part.points!r}")
        if self.picture is not None and not (callable(self.picture) and self.alt):
            raise ValueError('give a picture as picture=lambda: plots.plane(...), with alt="what it shows"')

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)

    @property
    def is_written(self) -> bool:
        """Whether a person must mark some part."""
        return any(isinstance(part, Written) for part in self.parts)

    @property
    def identity(self) -> str:
        """What two draws share if they are the same problem. The order of the options does not count."""
        options = [sorted(part.options) for part in self.parts if isinstance(part, Choice)]
        return repr([self.text, self.alt, self.data, [part.question for part in self.parts], options])
