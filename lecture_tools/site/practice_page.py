"""The site's practice page. Its problems are drawn beforehand, and web/static/practice.js shows them."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docutils.nodes import make_id
from nbformat import NotebookNode

from lecture_engine.markdown_to_html import mathjax, phrase
from lecture_engine.problems import fragments, session, typed_answer
from lecture_engine.problems.catalog import course_kinds, lesson_notebook, published_draws
from lecture_engine.problems.description import ROUNDING_RULE, Part
from lecture_lib.problems import Choice, Kind, Problem, Written

from ..notebook import files
from . import cells
from .web_templates import render

FOLDER = "_static/problems"


def kinds_of(lessons: Iterable[Path]) -> list[Kind]:
    """The kinds of problem that belong to these lessons."""
    numbers = {lesson.name.partition("_")[0] for lesson in lessons}
    return [kind for kind in course_kinds() if kind.lesson in numbers]


def address(lesson_name: str) -> str:
    return f"practice.html?lessons={lesson_name[:2]}"


def link_to_own_problems(text: str, lesson_name: str) -> str:
    """Let a lesson's link to the practice notebook open the page with that lesson chosen."""
    link = rf"\[([^\]]+)\]\({re.escape(files.PRACTICE)}\)"
    return re.sub(link, rf'<a href="{address(lesson_name)}">\1</a>', text)


def markdown(lessons: dict[Path, NotebookNode], kinds: list[Kind], links: list[str]) -> str:
    numbers = {kind.lesson for kind in kinds}
    titles = {path.name[:2]: cells.title(lessons[path]) for path in lessons if path.name[:2] in numbers}
    rules = {
        "patterns": typed_answer.PATTERNS,
        "hints": typed_answer.HINTS,
        "words": session.WORDS,
        "returnsAfter": session.RETURNS_AFTER,
    }
    return render(
        "practice.md", titles=titles, links=links, rounding_rule=ROUNDING_RULE, rules=json.dumps(rules)
    )


def write_problems(kinds: list[Kind], site: Path) -> None:
    """A script for each lesson, since a page that is opened from disk may fetch nothing else."""
    lessons: dict[str, list[dict[str, Any]]] = {}
    for kind in kinds:
        draws = []
        for number, problem in enumerate(published_draws(kind)):
            picture = f"{FOLDER}/{kind.name.replace(':', '_')}_{number}.png"
            if problem.picture:
                files.write_file(site / picture, fragments.png(problem))
            draws.append(as_data(problem, picture))
        notebook = lesson_notebook(kind)
        lessons.setdefault(kind.lesson, []).append(
            {
                "title": f"Lesson {kind.lesson} · {phrase(kind.title, mathjax)}",
                "section": f"lesson {kind.lesson}, “{phrase(kind.section, mathjax)}”",
                "link": f"{notebook.stem}.html#{make_id(kind.section)}",
                "draws": draws,
            }
        )
    for lesson, content in lessons.items():
        script = f"PROBLEMS[{json.dumps(lesson)}] = {json.dumps(content)};"
        files.write_file(site / FOLDER / f"{lesson}.js", script.encode())


def as_data(problem: Problem, picture: str) -> dict[str, Any]:
    parts = []
    for index, part in enumerate(problem.parts):
        question = fragments.question(problem, index, mathjax) + fragments.axes(part)
        parts.append({"question": question, **answer_data(part)})
    has_own_solutions = all(isinstance(part, Written) for part in problem.parts)
    return {
        "statement": fragments.statement(problem, mathjax, picture),
        "parts": parts,
        "solution": "" if has_own_solutions else fragments.worked_solution(problem, mathjax),
    }


def answer_data(part: Part) -> dict[str, Any]:
    """An answer is a center and a tolerance. For a choice, these are the option's position and 0."""
    if isinstance(part, Written):
        points = [criterion.points for criterion in part.rubric]
        rubric = list(zip(points, fragments.criteria(part, mathjax), strict=True))
        return {"model": fragments.worked_part(part, mathjax), "rubric": rubric}
    data: dict[str, Any] = {}
    answers: list[Any] = [part.answer, *part.mistakes.values()]
    bands: list[tuple[float, float]]
    if isinstance(part, Choice):
        data["options"] = [phrase(option, mathjax) for option in part.options]
        bands = [(part.options.index(answer), 0) for answer in answers]
    else:
        bands = [part.band(answer) for answer in answers]
    causes = [phrase(cause, mathjax) for cause in part.mistakes]
    return {**data, "answer": bands[0], "mistakes": list(zip(bands[1:], causes, strict=True))}
