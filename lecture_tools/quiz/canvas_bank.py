"""A quiz for Canvas in QTI 1.2: a group for each kind, from which each student gets one draw.

The package text2qti writes this format too. But it refuses an answer of 0, and its files carry the date.
"""

from typing import Any

from lecture_lib.problems import Choice, Kind, Number, Problem, num

from . import bank_text
from .bank_archive import quiz_code, zipped
from .bank_text import decimal
from .draws import Draws
from .templating import fill


def canvas_zip(drawn: list[Draws], title: str, seed: int) -> bytes:
    quiz = f"quiz_{quiz_code(drawn, title, seed)}"
    groups, pictures = [], {}
    for group_number, draws in enumerate(drawn, 1):
        group, items = f"{quiz}_{group_number}", []
        for number, draw in enumerate(draws.for_banks, 1):
            picture = f"images/{group}_{number}.png"
            if draw.png:
                pictures[picture] = draw.png
            items.append(item(draws.kind, draw.problem, picture) | {"id": f"{group}_{number}"})
        groups.append({"id": group, "title": draws.kind.name, "points": draws.points, "questions": items})

    contents = {
        "imsmanifest.xml": fill("canvas_manifest.xml", quiz=quiz, pictures=pictures),
        f"{quiz}/{quiz}.xml": fill("canvas_questions.xml", quiz=quiz, title=title, groups=groups),
        f"{quiz}/assessment_meta.xml": fill("canvas_settings.xml", quiz=quiz, title=title, groups=groups),
    }
    return zipped(contents | pictures)


def item(kind: Kind, problem: Problem, picture: str) -> dict[str, Any]:
    """A question there has one answer. So an essay asks all parts, and any other question only the last."""
    address = f"%24IMS-CC-FILEBASE%24/{picture}"
    if problem.is_written:
        # Canvas has no field for markers. The comment serves as one, since the quiz hides its results.
        text, comment = bank_text.whole_problem(problem, address), bank_text.for_markers(problem)
        return {"type": "essay_question", "text": text, "comment": comment}

    last = problem.parts[-1]
    text = bank_text.render(
        "canvas_text.html",
        statement=bank_text.statement(problem, address),
        last=last,
        hint=bank_text.typing_hint([last]),
    )
    comment = bank_text.render("canvas_solution.html", kind=kind, steps=problem.parts[:-1], last=last)
    shown = {"text": text, "comment": comment}
    if isinstance(last, Choice):
        return shown | {"type": "multiple_choice_question", "options": bank_text.options(last)}
    assert isinstance(last, Number)
    center, tolerance = last.band(last.answer)
    return shown | {
        "type": "numerical_question",
        "answer": num(last.answer, last.places),
        "lowest": decimal(center - tolerance),
        "highest": decimal(center + tolerance),
    }
