"""Every written question has a rubric that tells a marker what earns each point."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from lecture_tools.notebook.cell_roles import role
from lecture_tools.notebook.make_sheet import is_solution_only

SOLUTIONS = sorted((Path(__file__).parents[2] / "notebooks" / "solutions").glob("*.ipynb"))
HEADING = "**Rubric.**\n\n"
BULLET = re.compile(r"- (\d+(?:\.\d+)?) points?: \S")


def is_written_answer(cell):
    return cell.cell_type == "markdown" and role(cell, "solution") and role(cell, "grade")


def fault(answer, rubric):
    """What is wrong with the cell after a model answer, or None if it is a sound rubric."""
    if rubric is None or rubric.id != f"{answer.id}-rubric":
        return "is not followed by its rubric"
    if not is_solution_only(rubric):
        return "has a rubric that would be handed out with the sheet"
    if rubric.cell_type != "markdown" or not rubric.source.startswith(HEADING):
        return "has a rubric without the heading"
    bullets = [BULLET.match(line) for line in rubric.source.removeprefix(HEADING).splitlines()]
    if not all(bullets):
        return "has a line in its rubric that names no points"
    total, points = sum(float(bullet[1]) for bullet in bullets), answer.metadata.nbgrader.points
    if total != points:
        return f"has {points} points, but its rubric gives {total:g}"
    return None


def faults(cells):
    found = []
    for cell, following in zip(cells, [*cells[1:], None]):
        if is_written_answer(cell) and (problem := fault(cell, following)):
            found.append(f"{cell.id} {problem}")
    return found


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_every_written_question_has_a_rubric_whose_points_add_up(path):
    cells = nbformat.read(path, as_version=4).cells
    assert any(map(is_written_answer, cells))
    assert faults(cells) == []


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda cells: cells.pop(), "not followed"),
        (lambda cells: cells[1].update(id="other-rubric"), "not followed"),
        (lambda cells: cells[1].metadata.clear(), "handed out"),
        (lambda cells: cells[1].update(source="- 3 points: says why."), "without the heading"),
        (lambda cells: cells[1].update(source=HEADING + "- says why."), "names no points"),
        (lambda cells: cells[0].metadata.nbgrader.update(points=4), "has 4 points, but its rubric gives 3"),
    ],
)
def test_each_fault_of_a_rubric_is_found(spoil, words):
    graded = {"nbgrader": {"solution": True, "grade": True, "points": 3}}
    bullets = "- 1 point: says what.\n- 2 points: says why."
    cells = [
        new_markdown_cell("**Model answer.** Because.", id="why", metadata=graded),
        new_markdown_cell(HEADING + bullets, id="why-rubric", metadata={"tags": ["solution-only"]}),
    ]
    assert faults(cells) == []
    spoil(cells)
    (found,) = faults(cells)
    assert words in found
