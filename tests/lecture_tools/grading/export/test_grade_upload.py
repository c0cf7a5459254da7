"""--gradebook, on exports written after the platforms' documented formats."""

import csv
import io
import zipfile

import nbformat
import pytest

from tests.helpers.tiny_sheet import quiz, save
from tests.lecture_tools.grading.classroom import (
    answered,
    cubed,
    hand_in,
    run,
    table,
    without_kernels,
    zipped,
)

pytestmark = pytest.mark.grading

WRONG = "def square(x):\n    return 0"
CANVAS = [
    ["Student", "ID", "SIS User ID", "Section", "Essay (70)", "Quiz (71)", "Current Score"],
    ["", "", "", "", "Manual Posting", "", ""],
    ["    Points Possible", "", "", "", "5.00", "10.00", "(read only)"],
    ["Müller, Zoë", "11", "007", "A", "4.50", "", "90.00"],
    ["=1+1", "12.0", "008", "A", "N/A", "2.00", ""],
    ["Waits, Tom", "13", "009", "A", "", "1.50", ""],
    ["Excused, Eve", "14", "010", "A", "", "EX", ""],
    ["Absent, Al", "15", "011", "A", "", "6.50", ""],
]
FROM_CANVAS = {
    "müllerzoë_11_901_a.ipynb": answered(),
    "11_LATE_12_902_b.zip": zipped({"a.ipynb": answered(square=WRONG)}),
    "waitstom_13_903_a.ipynb": answered(why="Signs."),
    "excusedeve_14_904_a.ipynb": answered(),
    "stranger_16_905_a.ipynb": answered(),
}
HEADERS = {
    "Participant ": "Identifier|Full name|Status|Grade|Maximum grade|Last modified (submission)|"
    "Last modified (grade)|Feedback comments",
    "Teilnehmer/in": "ID|Vollständiger Name|Status|Bewertung|Bestwertung|Zuletzt geändert (Abgabe)|"
    "Zuletzt geändert (Bewertung)|Feedback als Kommentar",
}
FROM_MOODLE = {
    "Zoë O'Neil_31_assignsubmission_file/a.ipynb": answered(),
    "Tom Waits_32_assignsubmission_file/a.ipynb": answered(why="Signs."),
    "Team Blue_33_assignsubmission_file/a.ipynb": answered(),
}
# As the platform writes it in English and German, and as a spreadsheet saves it in either.
FORMS = [(",", ".", "utf-8"), (",", ",", "utf-8-sig"), (";", ",", "utf-8-sig"), (";", ",", "cp1252")]


@pytest.fixture
def root(tmp_path):
    save(quiz(), tmp_path / "private/quiz.ipynb")
    with without_kernels(tmp_path):
        yield tmp_path


def fill(root, download, lines, *options, form=FORMS[0]):
    """The cells that the upload changes, by row and column."""
    delimiter, decimal, encoding = form
    lines = [[value.replace(".", decimal) for value in line] for line in lines]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(lines)
    export = hand_in(root, {"export.csv": text.getvalue().encode(encoding)}) / "export.csv"
    if run(root, download, "--source", root / "private", "--gradebook", export, *options):
        return None
    with (root / "out/upload/export.csv").open(encoding=encoding, newline="") as file:
        filled = list(csv.reader(file, delimiter=delimiter))
    assert list(map(len, filled)) == list(map(len, lines))
    return {(r, c): new for r, line in enumerate(filled) for c, new in enumerate(line) if new != lines[r][c]}


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_canvas_gets_the_finished_marks_and_nothing_else(root, capsys, form):
    changed = fill(root, FROM_CANVAS, CANVAS, "--column", "quiz", form=form)
    assert changed == {(3, 5): f"4{form[1]}29", (4, 5): f"1{form[1]}43"}  # 3/7 and 1/7 of 10
    said = capsys.readouterr().out
    for remark in "not matched: stranger_16", "not finished: waitstom_13", "left at EX", "00 becomes 1":
        assert remark in said
    with zipfile.ZipFile(root / "out/upload/feedback.zip") as archive:
        assert set(archive.namelist()) == set(list(FROM_CANVAS)[:2])
        notebook = nbformat.reads(archive.read("müllerzoë_11_901_a.ipynb").decode(), 4)
        assert zipfile.ZipFile(archive.open("11_LATE_12_902_b.zip")).namelist() == ["feedback.html"]
    nbformat.validate(notebook)
    assert "3 of 7" in notebook.cells[1].source and "secret" not in str(notebook)


@pytest.mark.parametrize("form", FORMS, ids=str)
@pytest.mark.parametrize("participant", HEADERS)
def test_moodle_gets_the_finished_marks_and_keeps_its_comments(root, capsys, participant, form):
    people = [(31, "Zoë O'Neil", ""), (32, "Tom Waits", "8.00"), (33, "Al Absent", "")]
    lines = [
        [f"{participant}{n}", name, "", old, "70.00", "-", "-", '=1+1; "so",\nthere']
        for n, name, old in people
    ]
    changed = fill(root, FROM_MOODLE, [HEADERS[participant].split("|"), *lines], form=form)
    assert changed == {(1, 3): "30"} | ({(2, 3): "8.00"} if form[1] == "," else {})
    assert "not matched: Team Blue_33" in capsys.readouterr().out
    with zipfile.ZipFile(root / "out/upload/feedback.zip") as archive:
        assert archive.namelist() == ["Zoë O'Neil_31_assignsubmission_file/feedback.html"]


def test_code_only_finishes_everyone_and_is_scaled_to_the_code(root):
    changed = fill(root, FROM_CANVAS, CANVAS, "--column", "Quiz (71)", "--code-only")
    assert changed == {(3, 5): "10", (4, 5): "3.33", (5, 5): "10"}


def test_several_sheets_are_added_up_once_they_are_named(root, capsys):
    (root / "course/solutions/04_cubes_solutions.ipynb").rename(root / "private/cubes.ipynb")
    download = {"zoe_11_901_a.zip": zipped({"a.ipynb": answered(), "b.ipynb": cubed()})}
    assert fill(root, download, CANVAS, "--column", "71") is None
    assert "name the sheet with --sheet" in capsys.readouterr().err
    assert fill(root, download, CANVAS, "--column", "71", "--sheet", "quiz", "--sheet", "cubes") == {
        (3, 5): "6.67"
    }


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (CANVAS, [], '--column: "Essay (70)", "Quiz (71)"'),
        (CANVAS, ["--column", "Current Score"], "name one assignment"),
        (CANVAS[:2] + CANVAS[3:], ["--column", "Quiz"], "gives no points"),
        ([["name", "mark"]], [], "is not Canvas's gradebook or Moodle's"),
    ],
)
def test_an_export_that_cannot_be_filled_is_refused_before_any_grading(root, capsys, lines, options, message):
    assert fill(root, FROM_CANVAS, lines, *options) is None
    assert message in capsys.readouterr().err and not (root / "out").exists()


def test_a_formula_stays_text_in_every_table(root):
    assert run(root, {"=1+1/a.ipynb": answered(why="=2+2")}, "--source", root / "private") == 0
    for name in "grades", "marks", "totals", "history":
        assert table(root, f"{name}.csv")[0]["student"] == "'=1+1"
    assert table(root, "marks.csv")[-1]["answer"] == "'=2+2"


def worksheet(*people, header=HEADERS["Participant "], word="Participant "):
    """`people` are numbers and names, each with an email address or without."""
    titles = header.split("|")
    lines = [[*titles[:2], "Email address", *titles[2:]]]
    for number, name, *email in people:
        lines.append([f"{word}{number}", name, "".join(email), "", "", "10.00", "-", "-", ""])
    return lines


def from_moodle(*labels, sheet=None):
    return {f"{label}_assignsubmission_file/a.ipynb": sheet or answered() for label in labels}


def feedback_names(root):
    with zipfile.ZipFile(root / "out/upload/feedback.zip") as archive:
        return archive.namelist()


@pytest.mark.parametrize(
    ("in_download", "in_worksheet", "is_matched"),
    [
        ("Group 1", "Al Group", False),
        ("Ann Lee", "Joanna Leeds", False),
        ("Ann", "Ann Lee", False),
        ("Submitted", "Ann Lee", False),
        ("Иван Петров", "Ann Lee", False),
        ("王伟", "李娜", False),
        ("कमल", "कमला", False),
        ("Иван Петров", "Иван Петров", True),
        ("王 伟", "王 伟", True),
        ("Zoë ONeil", "Zoe\u0308 O'Neil", True),
        ("Ann de Lee", "Ann de_Lee", True),
        ("Participant", "", True),
    ],
)
def test_moodle_names_are_compared_whole(root, in_download, in_worksheet, is_matched):
    lines = worksheet((7, in_worksheet))
    lines[1][3] = "Submitted in Group 1"
    assert fill(root, from_moodle(f"{in_download}_7"), lines) == ({(1, 4): "4.29"} if is_matched else {})
    assert len(feedback_names(root)) == is_matched


@pytest.mark.parametrize("grades", [["", ""], ["8.00", "8.00"], ["", "10.00"]], ids=str)
@pytest.mark.parametrize(
    ("word", "header"),
    [
        ("Deelnemer ", "Kenmerk|Naam|Nummer|Beoordelaar|Cijfer|Maximum|Laatst gewijzigd (beoordeling)|Tekst"),
        ("参加者", "ID|氏名|番号|採点者|評点|最大評点|最終更新日時（評定）|コメント"),
        ("مشارك ", "معرف|الاسم|رقم|المصحح|الدرجة|أقصى درجة|آخر تعديل (التقدير)|نص"),
    ],
    ids=["Dutch", "Japanese", "Arabic"],
)
def test_a_worksheet_is_read_whatever_its_titles_say(root, word, header, grades):
    """The titles are model-written. As in Moodle, the word in brackets is not the grade's title."""
    lines = [header.split("|")]
    for number, name, grade in zip((31, 32), ("Ann Lee", "Bob Roe"), grades):
        lines.append([f"{word}{number}", name, "2026", "", grade, "10.00", "-", "42"])
    assert fill(root, from_moodle("Ann Lee_31"), lines) == {(1, 4): "4.29"}


def test_moodle_gets_a_decimal_point_and_the_run_gives_the_order_of_uploads(root, capsys):
    lines = worksheet((31, "Ann Lee"))
    lines[1][-1] = "An essay" * 20_000
    assert fill(root, from_moodle("Ann Lee_31"), lines, form=FORMS[2]) == {(1, 4): "4.29"}
    said = capsys.readouterr().out
    steps = ["Offline grading worksheet", "Feedback files", "1. Upload export.csv", "Semicolon", "2. Upload"]
    assert sorted(steps, key=said.index) == steps


@pytest.mark.parametrize(
    ("points", "other", "separator", "grade"),
    [
        ("1,000", "", ",", "428.57"),
        ("1,000.00", "", ",", "428.57"),
        ("1.000,00", "", ",", "428,57"),
        ("1\u202f000,00", "", ";", "428,57"),
        ("1.000", "", ";", "428,57"),
        ("1.000", "2,50", ",", "428,57"),
        ("10,000", "1,234.50", ",", "4285.71"),
        ("1.000", "", ",", None),
    ],
)
def test_canvas_points_may_have_a_sign_between_thousands(root, capsys, points, other, separator, grade):
    lines = [["Student", "ID", "Section", "Quiz (71)"], ["  Points Possible", "", "", points]]
    lines += [["Lee, Ann", "11", "A", ""], ["Roe, Bob", "12", "A", other]]
    changed = fill(root, {"leeann_11_901_a.ipynb": answered()}, lines, form=(separator, ".", "utf-8"))
    assert changed == (grade and {(2, 3): grade})
    assert grade or "more than one way" in capsys.readouterr().err


def test_an_anonymous_assignment_gets_its_feedback_and_no_one_elses_grade(root, capsys):
    download = {"anon_x7Qb2_901_a.ipynb": answered(), "LATE_anon_12345_902_a.ipynb": answered()}
    lines = [*CANVAS, ["Other, Olga", "12345", "", "A", "", "", ""]]
    assert fill(root, download, lines, "--column", "Quiz") == {}
    assert set(feedback_names(root)) == set(download)
    assert "SpeedGrader" in capsys.readouterr().out


def test_the_upload_files_of_the_week_before_are_kept(root):
    assert fill(root, FROM_CANVAS, CANVAS, "--column", "Quiz")
    week_one = {path.name: path.read_bytes() for path in (root / "out/upload").iterdir()}
    assert fill(root, FROM_CANVAS, CANVAS, "--column", "Quiz") and not (root / "out/kept").exists()

    hand_in(root, {"week2.csv": (root / "export.csv").read_bytes(), "out/upload/notes.txt": b"Mine"})
    options = ["--gradebook", root / "week2.csv", "--column", "Essay"]
    assert run(root, {"zoe_11_910_a.ipynb": cubed()}, *options) == 0
    assert {path.name: path.read_bytes() for path in root.glob("out/kept/*/upload/*")} == week_one
    assert {path.name for path in (root / "out/upload").iterdir()} == {
        "week2.csv",
        "feedback.zip",
        "notes.txt",
    }


@pytest.mark.parametrize("second_worksheet", [True, False])
def test_email_addresses_tell_namesakes_apart_and_follow_a_corrected_name(root, second_worksheet):
    (root / "course/solutions/04_cubes_solutions.ipynb").rename(root / "private/cubes.ipynb")
    first = worksheet((1, "Ann Lee", "ann@a"), (2, "Ann Lee", "lee@a"), (3, "Bob Ro", "bob@a"))
    assert fill(root, from_moodle("Ann Lee_1", "Bob Ro_3"), first)
    week_two = from_moodle("Ann Lee_12", "Bob Roe_13", sheet=cubed())
    if second_worksheet:
        second = worksheet((11, "Ann Lee", "ann@a"), (12, "Ann Lee", "lee@a"), (13, "Bob Roe", "Bob@a"))
        assert fill(root, week_two, second)
        expected = [("Ann Lee", "3", "ann@a"), ("Ann Lee", "5", "lee@a"), ("Bob Roe", "8", "bob@a")]
    else:
        assert run(root, week_two, "--source", root / "private") == 0
        expected = [("Ann Lee", "3", "ann@a"), ("Ann Lee", "5", ""), ("Bob Ro", "3", "bob@a")]
        expected.append(("Bob Roe", "5", ""))
    assert [(row["name"], row["total"], row["email"]) for row in table(root, "totals.csv")] == expected


def test_last_weeks_sheet_exports_only_what_this_download_holds(root, capsys):
    (root / "course/solutions/04_cubes_solutions.ipynb").rename(root / "private/cubes.ipynb")
    week_one = {"zoe_11_901_a.ipynb": answered(), "tom_13_902_a.ipynb": answered()}
    assert run(root, week_one, "--source", root / "private") == 0
    week_two = {"zoe_11_903_a.ipynb": cubed(), "tom_13_904_a.ipynb": cubed()}
    options = ["--sheet", "quiz", "--column", "Essay"]
    assert fill(root, week_two, CANVAS, *options) is None
    assert "nobody has handed in work on quiz" in capsys.readouterr().err
    week_two["tom_13_904_b.ipynb"] = answered()
    assert fill(root, week_two, CANVAS, *options) == {(5, 4): "2.14"}
    with zipfile.ZipFile(root / "out/upload/feedback.zip") as archive:
        told = archive.read("zoe_11_903_a.ipynb").decode()
    assert "only cubes was handed in" in told and "3 of 7" not in told


def test_a_sheet_and_a_column_that_belong_to_different_weeks_are_refused(root, capsys):
    (root / "course/solutions/04_cubes_solutions.ipynb").rename(root / "private/cubes.ipynb")
    folder = {"zoe_11_903_a.zip": zipped({"a.ipynb": answered(), "b.ipynb": cubed()})}
    assert fill(root, folder, CANVAS, "--sheet", "quiz", "--column", "Quiz")
    assert fill(root, folder, CANVAS, "--sheet", "quiz", "--column", "Essay") is None
    assert fill(root, folder, CANVAS, "--sheet", "cubes", "--column", "Quiz") is None
    said = capsys.readouterr().err
    assert "delete the column Quiz (71)" in said and "first clear that column" in said
    assert fill(root, folder, [line[:5] for line in CANVAS], "--sheet", "quiz", "--column", "Essay")
    cleared = [*CANVAS[:3], *([*line[:5], "", ""] for line in CANVAS[3:])]
    assert fill(root, folder, cleared, "--sheet", "cubes", "--column", "Quiz") == {(3, 5): "10"}


def test_a_student_whose_file_cannot_be_read_is_told_so_and_gets_no_grade(root):
    download = {"zoe_11_901_a.ipynb": b"{", "tom_13_902_a.pdf": b"%PDF", "al_15_903_a.ipynb": answered()}
    assert fill(root, download, CANVAS, "--column", "Quiz") == {(7, 5): "4.29"}
    with zipfile.ZipFile(root / "out/upload/feedback.zip") as archive:
        assert b"cut short" in archive.read("zoe_11_901_a.ipynb")
        assert b"no notebook was handed in" in archive.read("tom_13_902_a.pdf.html")
