"""Choosing a quiz's kinds of problem, drawing them, and handing the draws to a writer for each output."""

from pathlib import Path

from lecture_engine.problems.catalog import course_kinds, select, with_private_kinds
from lecture_lib.problems import Kind

from . import canvas_bank, moodle_backup, moodle_bank, papers
from .draws import draw_kind
from .quiz_folder import HAND_OUT, PRIVATE, write_folder


def chosen_kinds(lessons: list[str], source: Path | None) -> list[Kind]:
    """The kinds that `lessons` names, or all of them if it is empty."""
    known = with_private_kinds(source) if source else list(course_kinds())
    return select(lessons, known) if lessons else known


def write_quiz(
    lessons: list[str], source: Path | None, out: Path, versions: int, seed: int, heading: papers.Heading
) -> None:
    kinds = chosen_kinds(lessons, source)
    # Everything is made before anything is written, so that a kind that fails leaves the folder as it was.
    drawn = []
    for number, kind in enumerate(kinds, 1):
        print(f"Drawing {number} of {len(kinds)}: {kind.name}")
        drawn.append(draw_kind(kind, seed, versions))
    command = f"lecture quiz {' '.join(lessons)} --versions {versions} --seed {seed}"
    contents = papers.papers_and_key(drawn, heading, command)

    # A quiz of whole lessons marks itself, so a written kind goes online only if it is named.
    named = select([request for request in lessons if request.partition(":")[2]], kinds)
    online = [draws for draws in drawn if draws.kind in named or not draws.is_written]
    if online:
        contents[f"{PRIVATE}/moodle.mbz"] = moodle_backup.moodle_mbz(online, heading.title, seed)
        contents[f"{PRIVATE}/moodle.xml"] = moodle_bank.moodle_xml(online, heading.title, seed)
        contents[f"{PRIVATE}/canvas.zip"] = canvas_bank.canvas_zip(online, heading.title, seed)
    write_folder(out, contents)

    points, minutes = sum(draws.points for draws in drawn), sum(kind.minutes for kind in kinds)
    print(f"Wrote {', '.join(contents)} to {out}")
    print(f"Students may see only what is in {out / HAND_OUT}")
    if left_out := [draws.kind.name for draws in drawn if draws not in online]:
        print(f"Only the papers have {', '.join(left_out)}. Name a written kind to have it online too.")
    print(f"Each paper has {points} points and takes about {minutes} minutes. The seed is {seed}.")


def print_kinds(kinds: list[Kind]) -> None:
    rows = [(kind.name, kind.draw(0).points, kind.minutes, kind.title) for kind in kinds]
    total = ("Together", sum(row[1] for row in rows), sum(row[2] for row in rows), "")
    width = max(len(row[0]) for row in [*rows, total])
    for name, points, minutes, title in [("Kind", "Points", "Minutes", "Asks for"), *rows, total]:
        print(f"{name:{width}}  {points:>6}  {minutes:>7}  {title}".rstrip())
