"""A row of marks.csv is used only if it is whole and agrees with its key."""

import re
from pathlib import Path

import pytest

from tests.helpers.tiny_sheet import quiz, save
from tests.lecture_tools.grading.classroom import (
    answered,
    line,
    mark,
    marks_lines,
    results,
    run,
    save_marks,
    table,
    type_marks,
    without_kernels,
)

pytestmark = pytest.mark.grading

CLASS = {f"{name}/a.ipynb": answered(why=f"Says {name}.") for name in ("007", "ann", "zoe")}
TYPED = {"007": "1", "ann": "2", "zoe": "4"}
MARKED = {"007": ("4", "graded"), "ann": ("5", "graded"), "zoe": ("7", "graded")}
SCORE, COMMENT, KEY = 3, 5, 8


@pytest.fixture
def root(tmp_path):
    save(quiz(), tmp_path / "private/quiz.ipynb")
    with without_kernels(tmp_path):
        assert run(tmp_path, CLASS, "--source", tmp_path / "private") == 0
        yield tmp_path


def typed(root):
    """The lines of marks.csv with a score typed for each written answer. Those are the last three."""
    lines = marks_lines(root)
    for cells in lines[-3:]:
        cells[SCORE] = TYPED[cells[0]]
    return lines


def test_the_answers_to_one_question_stand_together(root):
    header, *rows = marks_lines(root)
    assert ",".join(header) == "student,assignment,exercise,score,max_score,comment,note,answer,key,cause"
    assert [(r[2], r[0]) for r in rows] == [(e, s) for e in ("double", "square", "why") for s in TYPED]


HARMLESS = {
    "sorted with its header": sorted,
    "header last": lambda lines: lines[::-1],
    "the second release's columns": lambda lines: [cells[:-1] for cells in lines],
    "the first release's columns": lambda lines: [cells[:5] for cells in lines],
    "columns moved": lambda lines: [cells[::-1] for cells in lines],
    "empty last cells dropped": lambda lines: [cells if cells[-1] else cells[:-1] for cells in lines],
    "007 saved as 7": lambda lines: [[cells[0].lstrip("0"), *cells[1:]] for cells in lines],
    "a wide digit": lambda lines: with_cell(lines, 9, SCORE, "４"),
    "a cause typed": lambda lines: [lines[0], *([*cells[:-1], "Mine"] for cells in lines[1:])],
    "two markers' copies joined": lambda lines: [*lines, [], *lines[1:]],
}


@pytest.mark.parametrize("change", HARMLESS)
def test_whole_rows_count_wherever_they_stand(root, change):
    save_marks(root, HARMLESS[change](typed(root)))
    assert run(root, CLASS) == 0
    assert results(root) == MARKED
    assert "Mine" not in {row["cause"] for row in table(root, "marks.csv")}


def with_cell(lines, row, column, value):
    lines[row][column] = value
    return lines


def sorted_without_keys(lines):
    rows = sorted(lines[1:], key=lambda cells: cells[0])
    return [lines[0], *([*row[:KEY], *old[KEY:]] for row, old in zip(rows, lines[1:]))]


HARMFUL = {
    "sorted without keys": (sorted_without_keys, "row 3 (007, square): its key belongs to another row (ann"),
    "filled down": (lambda t: with_cell(t, 9, KEY, t[8][KEY]), "row 10 (zoe, why): its key belongs to"),
    "key cut short": (
        lambda t: with_cell(t, 9, KEY, t[9][KEY][:-2]),
        "row 10 (zoe, why): its key is missing",
    ),
    "foreign key": (lambda t: with_cell(t, 9, KEY, "k" + "0" * 12 + t[9][KEY][13:]), "no answer in this"),
    "1,5": (lambda t: [*t[:9], [*t[9][:SCORE], "1", "5", *t[9][SCORE + 1 :]]], "write 1.5 and not 1,5"),
    "row cut short": (lambda t: [*t[:9], t[9][:4]], "row 10 (zoe, why): it has only 4"),
    "renamed": (lambda t: with_cell(t, 0, COMMENT, "comments"), "no columns called 'comment'"),
    "score renamed": (lambda t: with_cell(t, 0, SCORE, "points"), "no columns called 'score'"),
    "doubled": (lambda t: [[*cells, cells[SCORE]] for cells in t], "2 columns called 'score'"),
    "no key column": (lambda t: [cells[:KEY] for cells in t], "no columns called 'key'"),
    "an own column": (
        lambda t: [[*t[0], "mine"], *([*c, "1"] for c in t[1:])],
        "a column 'mine' of your own",
    ),
    "no title": (lambda t: [[*t[0], ""], *t[1:9], [*t[9], "3"]], "'3' is in a column with no title"),
    "two marks": (
        lambda t: [*t, [*t[9][:SCORE], "0", *t[9][SCORE + 1 :]]],
        "row 11 (zoe, why): row 10 marks",
    ),
}


@pytest.mark.parametrize("change", HARMFUL)
def test_any_other_row_stops_the_run_and_nothing_is_used_or_lost(root, capsys, change):
    damage, message = HARMFUL[change]
    whole, history = typed(root), table(root, "history.csv")
    damaged = damage(typed(root))
    save_marks(root, damaged)
    assert run(root, CLASS) == 1
    assert message in capsys.readouterr().err
    assert marks_lines(root) == damaged

    (root / "out/marks.csv").unlink()  # as the message advises
    assert run(root, CLASS) == 0
    assert table(root, "history.csv") == history
    save_marks(root, whole)
    assert run(root, CLASS) == 0
    assert results(root) == MARKED


def test_a_table_without_keys_does_not_give_an_old_mark_to_a_new_answer(root, capsys):
    type_marks(root, {("ann", "quiz", "why"): {"score": "4"}})
    assert run(root, CLASS) == 0
    outdated = [cells[:5] for cells in marks_lines(root)]
    changed = {"ann/a.ipynb": answered(why="No idea.")}
    assert run(root, changed) == 0
    save_marks(root, outdated)
    assert run(root, changed) == 1
    assert "row 9 (ann, why): it has no key" in capsys.readouterr().err
    save_marks(root, outdated[:8] + outdated[9:])
    assert run(root, changed) == 0
    assert line(root, "ann", "why")["score"] == ""


ANN, ZOE = ("ann", "quiz", "why"), ("zoe", "quiz", "why")


def give(root, edits, table_that_stayed_open=None):
    type_marks(root, edits, table_that_stayed_open)
    return run(root, CLASS)


@pytest.mark.parametrize(("column", "first", "back"), [("score", "3", ""), ("comment", "Why?", "")])
def test_an_edit_that_is_taken_back_in_an_open_table_is_named(root, capsys, column, first, back):
    stayed_open = table(root, "marks.csv")
    assert give(root, {ANN: {column: first}}, stayed_open) == 0
    assert give(root, {ANN: {column: first}, ZOE: {"score": "1"}}, stayed_open) == 0  # Marking goes on.
    assert give(root, {ANN: {column: back}, ZOE: {"score": "1"}}, stayed_open) == 1
    said = capsys.readouterr().err
    assert "(ann, why)" in said and "zoe" not in said
    key = re.search(r"change its key to (\S+)", said)[1]
    assert give(root, {ANN: {column: back, "key": key}, ZOE: {"score": "1"}}, stayed_open) == 0
    assert line(root, "ann", "why")[column] == back and line(root, "zoe", "why")["score"] == "1"


@pytest.mark.parametrize("newer", ["4", "", "Formgrader"])
def test_an_old_copy_does_not_overwrite_a_newer_mark(root, capsys, newer):
    old = table(root, "marks.csv")
    assert give(root, {ANN: {"score": "3"}}, old) == 0
    if newer == "Formgrader":
        mark(root, "ann", "why", 4)
    else:
        assert give(root, {ANN: {"score": newer}}) == 0
    assert give(root, {ANN: {"score": "3"}, ZOE: {"score": "1"}}, old) == 1
    assert "(ann, why): its score is 3" in capsys.readouterr().err
    assert give(root, {}, [row for row in old if tuple(row.values())[:3] != ANN]) == 0
    assert line(root, "ann", "why")["score"] == ("4" if newer else "")


def test_each_marker_hands_back_a_copy(root, capsys):
    handed_out = table(root, "marks.csv")
    assert give(root, {ANN: {"score": "3"}}, handed_out) == 0
    assert give(root, {ZOE: {"score": "1"}, ANN: {"comment": "Fine."}}, handed_out) == 1
    folder = Path(re.search(r"move it into the folder (.*) and grade", capsys.readouterr().err)[1])
    (root / "out/marks.csv").rename(folder / "second marker.csv")
    assert run(root, CLASS) == 0
    assert [(row["score"], row["comment"]) for row in table(root, "marks.csv")[-2:]] == [
        ("3", "Fine."),
        ("1", ""),
    ]
    assert not list(folder.iterdir()) and list(root.glob("out/kept/*/from-markers/second marker.csv"))


@pytest.mark.parametrize(("name", "column"), [("grades.csv", 2), ("totals.csv", 2), ("totals.csv", 3)])
def test_a_score_typed_into_another_table_stops_the_run(root, capsys, name, column):
    lines = [text.split(",") for text in (root / "out" / name).read_text().splitlines()]
    (root / "out" / name).write_text("\n".join(";".join(cells) for cells in lines))  # only saved again
    assert run(root, CLASS) == 0
    (root / "out" / name).write_text("\n".join(map(",".join, with_cell(lines, 2, column, "6"))))
    assert run(root, CLASS) == 1
    assert "for ann, and the record has 3. Marks count only in marks.csv" in capsys.readouterr().err
