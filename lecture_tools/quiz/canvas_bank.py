"""A quiz for Canvas in QTI 1.2: a group for each kind, from which each student gets one draw.

The package text2qti writes this format too. But it refuses an answer of 0, and its files carry the date.
"""

import hashlib
import io
import zipfile
from typing import Any

from lecture_lib.problems import Choice, Kind, Problem

from . import bank_text
from .bank_text import decimal
from .draws import Draws
from .templating import fill


def canvas_zip(drawn: list[Draws], title: str, seed: int) -> bytes:
    # Canvas overwrites what it once imported under the same identifier, so each quiz gets its own.
    recipe = repr([seed, title, [draws.kind.name for draws in drawn]])
    quiz = "quiz_" + hashlib.sha256(recipe.encode()).hexdigest()[:16]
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
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (contents | pictures).items():
            entry = zipfile.ZipInfo(name)  # It has a fixed date, so the same seed gives the same bytes.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def item(kind: Kind, problem: Problem, picture: str) -> dict[str, Any]:
    """A question there has one part, so it asks the last. The other parts are steps of its solution."""
    last = problem.parts[-1]
    text = bank_text.render(
        "canvas_text.html",
        statement=bank_text.statement(problem, f"%24IMS-CC-FILEBASE%24/{picture}"),
        last=last,
        asks_for_a_number=bank_text.asks_for_a_number(last),
    )
    solution = bank_text.render("canvas_solution.html", kind=kind, steps=problem.parts[:-1], last=last)
    shown = {"text": text, "solution": solution}
    if isinstance(last, Choice):
        return shown | {"options": bank_text.options(last)}
    limits = {
        "lowest": decimal(last.answer - last.tolerance),
        "highest": decimal(last.answer + last.tolerance),
    }
    return shown | {"options": [], "answer": decimal(last.answer)} | limits
