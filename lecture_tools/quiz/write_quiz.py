"""Choosing a quiz's kinds of problem, drawing them, and handing the draws to a writer for each output."""

import re
from pathlib import Path

from lecture_engine.problems.catalog import course_kinds, select, with_private_kinds
from lecture_lib.problems import Kind

from ..notebook import files
from . import canvas_bank, moodle_bank, papers
from .draws import draw_kind


def chosen_kinds(lessons: list[str], source: Path | None) -> list[Kind]:
    """The kinds that `lessons` names, or all of them if it is empty."""
    known = with_private_kinds(source) if source else list(course_kinds())
    return select(lessons, known) if lessons else known


def write_quiz(kinds: list[Kind], out: Path, versions: int, seed: int, title: str) -> None:
    # Everything is made before anything is written, so that a kind that fails leaves the folder as it was.
    drawn = []
    for number, kind in enumerate(kinds, 1):
        print(f"Drawing {number} of {len(kinds)}: {kind.name}")
        drawn.append(draw_kind(kind, seed, versions))
    contents = papers.papers_and_key(drawn, title, seed)
    contents["moodle.xml"] = moodle_bank.moodle_xml(drawn)
    contents["canvas.zip"] = canvas_bank.canvas_zip(drawn, title, seed)
    replace_output(out, contents)

    points, minutes = sum(draws.points for draws in drawn), sum(kind.minutes for kind in kinds)
    print(f"Wrote {', '.join(contents)} to {out}")
    print(f"Each paper has {points} points and takes about {minutes} minutes. The seed is {seed}.")


def print_kinds(kinds: list[Kind]) -> None:
    rows = [(kind.name, kind.draw(0).points, kind.minutes, kind.title) for kind in kinds]
    total = ("Together", sum(row[1] for row in rows), sum(row[2] for row in rows), "")
    width = max(len(row[0]) for row in [*rows, total])
    for name, points, minutes, title in [("Kind", "Points", "Minutes", "Asks for"), *rows, total]:
        print(f"{name:{width}}  {points:>6}  {minutes:>7}  {title}".rstrip())


def replace_output(out: Path, contents: dict[str, bytes]) -> None:
    """Write the files, and remove an earlier quiz's other papers, which the new key does not fit."""
    earlier = files.refuse_foreign(out, "quiz") - {files.RECORD}
    if (key := out / "key.html").is_file() and (seed := re.search(rb"--seed (\d+)", key.read_bytes())):
        print(f"This replaces the quiz in {out} that had the seed {seed[1].decode()}.")
    files.claim_output(out, "quiz", contents)
    for name, content in contents.items():
        files.write_file(out / name, content)
    for paper in out.glob("paper-?.html"):
        if paper.name in earlier and paper.name not in contents:
            paper.unlink()
