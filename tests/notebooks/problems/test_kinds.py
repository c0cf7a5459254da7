"""Every kind of problem, on 200 seeds. Choose one lesson's with -k 07:"""

import json
import re
from collections import Counter
from functools import cache
from importlib import import_module
from itertools import combinations

import pytest

from lecture_engine import markdown_to_html
from lecture_engine.problems.catalog import PUBLISHED_DRAWS, course_kinds, lesson_notebook
from lecture_engine.problems.description import KEEP_DIGITS
from lecture_lib.problems import Choice, Number, Written

from .printed import as_printed

every_kind = pytest.mark.parametrize("kind", course_kinds(), ids=lambda kind: kind.name)
calculations = [kind for kind in course_kinds() if not kind.draw(0).is_written]
every_calculation = pytest.mark.parametrize("kind", calculations, ids=lambda kind: kind.name)


@cache
def draws(kind):
    return [kind.draw(seed) for seed in range(200)]


def texts(problem):
    yield problem.text
    for part in problem.parts:
        yield from [part.prompt, part.solution, *part.mistakes, *getattr(part, "options", [])]
        if isinstance(part, Written):
            yield part.answer
            for criterion in part.rubric:
                yield from [criterion.shows, criterion.not_enough]


@every_calculation
def test_an_independent_computation_agrees(kind):
    solve = getattr(import_module(f".lesson_{kind.lesson}", __package__), kind.make.__name__)
    for problem in draws(kind):
        printed = as_printed(problem)
        for part, answer in zip(problem.parts, solve(printed), strict=True):
            if isinstance(part, Choice):
                assert part.answer == answer, printed
            else:
                assert part.answer == pytest.approx(answer, abs=max(part.tolerance / 10, 1e-6)), printed


@every_calculation
def test_each_mistake_gives_an_answer_of_its_own(kind):
    for problem in draws(kind):
        assert any(part.mistakes for part in problem.parts), f"no mistake is named for {problem.text}"
        for part in problem.parts:
            for a, b in combinations([part.answer, *part.mistakes.values()], 2):
                if isinstance(part, Number):
                    assert not part.band(a).holds(b) and not part.band(b).holds(a)
                else:
                    assert a != b
            assert all(name.strip().endswith((".", "?")) for name in part.mistakes), "write whole sentences"


@every_kind
def test_the_numbers_suit_a_pencil(kind):
    for problem in draws(kind):
        for text in [problem.text, *(part.question for part in problem.parts)]:
            assert not re.search(r"\d\.\d{5}|\de[-+]\d", text), text
        for text in texts(problem):
            assert not re.search(r"\d\.\d{9}|np\.(int|float|str)|array\(|\bnan\b|\binf\b|-0\b(?!\.)", text), (
                text
            )


@every_kind
def test_the_texts_can_be_typeset(kind):
    for text in {text for problem in draws(kind)[:30] for text in texts(problem)}:
        outside_formulas = re.sub(r"(?s)<(math|code)\b.*?</\1>", "", markdown_to_html.paragraphs(text))
        assert not re.search(r"[$\\\a\b\f\t\v]|\*\*|\| ---", outside_formulas), text
        assert not re.search(r"[\a\b\f\t\v\r]", text), f"a formula needs a raw string: {text!r}"


@every_kind
def test_every_draw_has_the_same_parts_and_the_last_stands_alone(kind):
    assert 2 <= kind.minutes <= 8
    shapes = {tuple((type(part), part.points) for part in problem.parts) for problem in draws(kind)}
    assert len(shapes) == 1
    for problem in draws(kind):
        for text in texts(problem):  # Canvas asks only the last part, and shows no labels.
            assert not re.search(r"(?<!\S)\([abc]\)|(?i:\b(previous|first|last) (part|question)\b)", text)


@every_kind
def test_every_draw_asks_for_intermediate_digits_in_the_same_parts(kind):
    assert len({tuple(KEEP_DIGITS in part.prompt for part in problem.parts) for problem in draws(kind)}) == 1


@every_kind
def test_there_are_thirty_different_draws_besides_the_published_ones(kind):
    assert len(kind.different_draws(1, 30 + PUBLISHED_DRAWS)) == 30 + PUBLISHED_DRAWS


@every_kind
def test_no_answer_can_be_guessed(kind):
    """Always giving one answer, or picking by position or length, must do little better than luck."""
    for parts in zip(*(problem.parts for problem in draws(kind))):
        wins = Counter(f"the answer {part.written(part.answer)}" for part in parts)
        limit = 0.5
        if isinstance(parts[0], Choice):
            limit = 0.2 + sum(1 / len(part.options) for part in parts) / len(parts)
            for part in parts:
                wins[f"position {part.options.index(part.answer)}"] += 1
                for name, extreme in [("the longest option", max), ("the shortest option", min)]:
                    wins[name] += extreme(part.options, key=len) == part.answer
        guess, count = wins.most_common(1)[0]
        assert count / len(parts) <= limit, f"{guess} is right too often for: {parts[0].question}"


@every_kind
def test_the_section_is_a_heading_of_the_lesson(kind):
    cells = json.loads(lesson_notebook(kind).read_bytes())["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    assert kind.section in re.findall(r"(?m)^#{2,3} (.+)$", prose)


@every_kind
def test_a_picture_can_be_drawn_and_is_described(kind):
    first = draws(kind)[0]
    assert all(bool(problem.picture) == bool(problem.alt) == bool(first.picture) for problem in draws(kind))
    if first.picture:
        assert first.picture().png(quick=True).startswith(b"\x89PNG")
