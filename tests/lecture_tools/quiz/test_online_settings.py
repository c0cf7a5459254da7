"""An online quiz gives nothing away: not before it closes, and not through another quiz."""

import pytest

from lecture_tools.cli import main

from .read_backup import Backup
from .read_banks import read_canvas_settings, read_moodle

DURING, AFTER_CLOSE = 65536, 16  # two bits of Moodle's review options


def write(out, seed, title="Week 4"):
    kinds = ["07:posterior", "07:bayes_error"]
    assert main(["quiz", *kinds, "--out", str(out), "--seed", str(seed), "--title", title]) == 0
    return out / "private"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("quiz"), seed=1)


def test_moodle_shows_nothing_before_the_quiz_closes(folder):
    backup = Backup(folder / "moodle.mbz")
    review = {node.tag: int(node.text) for node in backup.quiz if node.tag.startswith("review")}
    assert review.pop("reviewattempt") == DURING + AFTER_CLOSE
    assert review.pop("reviewmaxmarks") & DURING
    assert len(review) == 6 and set(review.values()) == {AFTER_CLOSE}
    assert backup.quiz.findtext("attempts_number") == "1"
    assert backup.quiz.findtext("preferredbehaviour") == "deferredfeedback"
    assert backup.module.findtext("visible") == backup.module.findtext("visibleold") == "0"
    assert backup.grade_item.findtext("hidden") == "1"


def test_the_gradebook_gets_the_points_of_the_questions(folder):
    backup = Backup(folder / "moodle.mbz")
    points = str(sum(sum(questions[0].points) for questions in backup.questions_of_slots()))
    assert backup.quiz.findtext("sumgrades") == backup.quiz.findtext("grade") == points
    assert backup.grade_item.findtext("grademax") == points
    assert backup.grade_item.findtext("iteminstance") == backup.quiz.get("id")
    assert backup.references.findtext("grade_itemref/grade_item/id") == backup.grade_item.get("id")


def test_the_questions_belong_to_the_quiz_and_not_to_the_course(folder):
    backup = Backup(folder / "moodle.mbz")
    places = {(c.findtext("contextlevel"), c.findtext("contextid")) for c in backup.categories.values()}
    assert places == {("70", backup.activity.get("contextid"))}


def test_canvas_hides_its_results(folder):
    settings = read_canvas_settings(folder / "canvas.zip")
    assert settings["hide_results"] == "always" and settings["allowed_attempts"] == "1"
    assert settings["available"] == settings["show_correct_answers"] == "false"


def test_two_quizzes_with_one_title_share_no_category(folder, tmp_path):
    def names(private):
        stamps = [node.text for node in Backup(private / "moodle.mbz").xml["questions.xml"].iter("stamp")]
        in_canvas = read_canvas_settings(private / "canvas.zip")["identifier"]
        return {*read_moodle(private / "moodle.xml"), *stamps, in_canvas}

    assert not names(folder) & names(write(tmp_path, seed=2))


def test_the_same_seed_gives_the_same_bytes(folder, tmp_path):
    again = write(tmp_path, seed=1)
    for name in "moodle.mbz", "moodle.xml", "canvas.zip":
        assert (again / name).read_bytes() == (folder / name).read_bytes()


def test_a_long_title_with_a_slash_fits_moodle(tmp_path):
    private = write(tmp_path, seed=1, title="2026/27 " * 50)
    assert len(Backup(private / "moodle.mbz").quiz.findtext("name")) <= 255
    for path in read_moodle(private / "moodle.xml"):
        _course, _top, quiz, _kind = path.split("/")
        assert len(quiz) <= 255
