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
from lecture_engine.problems.catalog import course_kinds, lesson_notebook
from lecture_lib.problems import Choice, Kind, Problem

from ..notebook import files
from . import cells
from .web_templates import render

FOLDER = "_static/problems"
DRAWS = 20  # of each kind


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


def markdown(lessons: dict[Path, NotebookNode], kinds: list[Kind]) -> str:
    numbers = {kind.lesson for kind in kinds}
    titles = {path.name[:2]: cells.title(lessons[path]) for path in lessons if path.name[:2] in numbers}
    rules = {
        "patterns": typed_answer.PATTERNS,
        "hints": typed_answer.HINTS,
        "words": session.WORDS,
        "returnsAfter": session.RETURNS_AFTER,
    }
    return render("practice.md", titles=titles, rules=json.dumps(rules))


def write_problems(kinds: list[Kind], site: Path) -> None:
    """A script for each lesson, since a page that is opened from disk may fetch nothing else."""
    lessons: dict[str, list[dict[str, Any]]] = {}
    for kind in kinds:
        draws = []
        for number, problem in enumerate(kind.different_draws(0, DRAWS)):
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
    """A choice's answers are the positions of its options, with the tolerance 0."""
    parts = []
    for index, part in enumerate(problem.parts):
        answers = [part.answer, *part.mistakes.values()]
        if isinstance(part, Choice):
            answers = [part.options.index(answer) for answer in answers]
            form = {"options": [phrase(option, mathjax) for option in part.options], "tolerance": 0}
        else:
            form = {"tolerance": part.tolerance}
        causes = [phrase(cause, mathjax) for cause in part.mistakes]
        parts.append(
            {
                "question": fragments.question(problem, index, mathjax),
                "answer": answers[0],
                "mistakes": list(zip(answers[1:], causes, strict=True)),
                **form,
            }
        )
    return {
        "statement": fragments.statement(problem, mathjax, picture),
        "parts": parts,
        "solution": fragments.worked_solution(problem, mathjax),
    }
