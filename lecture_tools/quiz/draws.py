"""The draws of one kind that a quiz uses: some for the papers, and others for the question banks."""

from dataclasses import dataclass

from lecture_engine.markdown_to_html import paragraphs
from lecture_engine.problems import fragments
from lecture_engine.problems.catalog import published_draws
from lecture_engine.problems.drawing import describe
from lecture_lib.problems import Kind, Number, Problem, Written

BANK_SIZE = 30
SPARE = 30  # further draws, so that the papers have a choice


@dataclass
class Draw:
    problem: Problem
    png: bytes  # empty without a picture


@dataclass(eq=False)
class Draws:
    kind: Kind
    for_papers: list[Draw]
    for_banks: list[Draw]

    @property
    def points(self) -> int:
        return self.for_banks[0].problem.points

    @property
    def is_written(self) -> bool:
        return self.for_banks[0].problem.is_written


def draw_kind(kind: Kind, seed: int, versions: int) -> Draws:
    """Draw a kind and its pictures. Whatever is wrong with the kind comes out here, under its name."""
    published = {problem.identity for problem in published_draws(kind)}
    found = kind.different_draws(seed, BANK_SIZE + SPARE + len(published))
    problems = [problem for problem in found if problem.identity not in published]
    if len(problems) < versions:
        raise ValueError(
            f"{kind.name} has too few different draws for {versions} versions; "
            f"leave it out, or give --versions {len(problems)}"
        )
    if len({tuple(part.points for part in problem.parts) for problem in problems}) > 1:
        raise ValueError(f"{kind.name} must have the same parts and points in every draw")
    on_papers = least_alike(problems, versions)
    # The banks take the papers' draws only if the kind has too few others.
    others = [index for index in range(len(problems)) if index not in on_papers]
    in_banks = (others + on_papers)[:BANK_SIZE]
    draws = {}
    try:
        for index in {*on_papers, *in_banks}:
            problem = problems[index]
            typeset(kind, problem)
            draws[index] = Draw(problem, fragments.png(problem) if problem.picture else b"")
    except Exception as error:
        raise ValueError(f"{kind.name} cannot be shown{kind.place_of(error)}: {describe(error)}") from error
    return Draws(kind, [draws[index] for index in on_papers], [draws[index] for index in in_banks])


def least_alike(problems: list[Problem], count: int) -> list[int]:
    """The positions of `count` problems. Each shares as few answers as possible with those before it."""
    chosen: list[int] = []
    shared = dict.fromkeys(range(len(problems)), 0)
    while len(chosen) < count:
        best = min(shared, key=shared.__getitem__)
        chosen.append(best)
        del shared[best]
        for index in shared:
            shared[index] += shared_points(problems[best], problems[index])
    return chosen


def shared_points(first: Problem, second: Problem) -> int:
    """What a student earns on one problem by copying the right answers to the other."""
    points = 0
    for a, b in zip(first.parts, second.parts, strict=True):
        if isinstance(a, Number) and isinstance(b, Number):
            is_same = a.band(a.answer).holds(b.band(b.answer).center)
        else:
            is_same = a.answer == b.answer
        if is_same:
            points += a.points
        elif isinstance(a, Written) and isinstance(b, Written):
            points += sum(criterion.points for criterion in a.rubric if criterion in b.rubric)
    return points


def typeset(kind: Kind, problem: Problem) -> None:
    """Raise an error for a text that cannot be typeset, or that no XML file may hold."""
    texts = [kind.title, problem.text, problem.alt]
    for part in problem.parts:
        texts += [part.prompt, part.solution, *part.mistakes, *getattr(part, "options", [])]
        if isinstance(part, Written):
            texts.append(part.answer)
            for criterion in part.rubric:
                texts += [criterion.shows, criterion.not_enough]
        else:
            texts += part.follows
    for text in texts:
        if any(character < " " and character != "\n" for character in text):
            raise ValueError(
                f"{text.strip()[:200]!r} holds a tab or a control character; "
                'a text with a backslash needs a raw string, as in rf"..."'
            )
        paragraphs(text)
