"""The draws of one kind that a quiz uses: some for the papers, and others for the question banks."""

from dataclasses import dataclass

from lecture_engine.markdown_to_html import paragraphs
from lecture_engine.problems import fragments
from lecture_engine.problems.drawing import describe
from lecture_lib.problems import Kind, Problem, Written

BANK_SIZE = 30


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
    problems = kind.different_draws(seed, BANK_SIZE + versions)
    if len(problems) < versions:
        raise ValueError(
            f"{kind.name} has too few different draws for {versions} versions; "
            f"leave it out, or give --versions {len(problems)}"
        )
    if len({tuple(part.points for part in problem.parts) for problem in problems}) > 1:
        raise ValueError(f"{kind.name} must have the same parts and points in every draw")
    try:
        for problem in problems:
            typeset(kind, problem)
        draws = [Draw(problem, fragments.png(problem) if problem.picture else b"") for problem in problems]
    except Exception as error:
        raise ValueError(f"{kind.name} cannot be shown{kind.place_of(error)}: {describe(error)}") from error
    # The papers take draws that are not in the banks, as far as there are any.
    return Draws(kind, (draws[BANK_SIZE:] + draws)[:versions], draws[:BANK_SIZE])


def typeset(kind: Kind, problem: Problem) -> None:
    """Raise an error for a text that cannot be typeset, or that no XML file may hold."""
    texts = [kind.title, problem.text, problem.alt]
    for part in problem.parts:
        texts += [part.prompt, part.solution, *part.mistakes, *getattr(part, "options", [])]
        if isinstance(part, Written):
            texts.append(part.answer)
            for criterion in part.rubric:
                texts += [criterion.shows, criterion.not_enough]
    for text in texts:
        if any(character < " " and character != "\n" for character in text):
            raise ValueError(
                f"{text.strip()[:200]!r} holds a tab or a control character; "
                'a text with a backslash needs a raw string, as in rf"..."'
            )
        paragraphs(text)
