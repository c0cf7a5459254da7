"""The files for Moodle and Canvas hold each draw's answers, tolerances and feedback."""

import re

import pytest

from lecture_engine.markdown_to_html import mathjax, paragraphs, phrase
from lecture_engine.problems.catalog import course_kinds, select
from lecture_lib.problems import Choice, Written
from lecture_tools.cli import main
from lecture_tools.quiz import draws

from .read_backup import Backup
from .read_banks import first_match, read_canvas, read_moodle, visible

AWKWARD = r"a<b & <i>c</i> &lt; {1:NUMERICAL:=1} {#1} } # ~ ]]> $5 or $6 é \ "
AWKWARD_KINDS = f"""
from lecture_lib.problems import Choice, Criterion, Number, Problem, Written, kind

TEXT = {AWKWARD!r}

def number():
    return Number(TEXT, 0, solution=TEXT, mistakes={{TEXT: -1, r"$\\{{x < 1\\}}$": 2}})

def choice():
    return Choice(TEXT, TEXT, [TEXT, "=5%", "R&"], solution=TEXT, mistakes={{TEXT: "R&"}}, ordered=True)

@kind(TEXT, minutes=2)
def both(rng):
    return Problem(TEXT, [number(), choice()])

@kind(TEXT, minutes=2)
def only_number(rng):
    return Problem(TEXT, [number()])

@kind(TEXT, minutes=2)
def only_choice(rng):
    return Problem(TEXT, [choice()])

@kind(TEXT, minutes=2)
def written(rng):
    return Problem(TEXT, [Written(TEXT, TEXT, solution=TEXT, rubric=[Criterion(TEXT, TEXT)])])
"""


def shown(text):
    return visible(paragraphs(text, mathjax))


def assert_options_hold(answers, part, with_mistakes):
    assert [answer.value for answer in answers] == [visible(phrase(o, mathjax)) for o in part.options]
    assert [answer.is_right for answer in answers] == [option == part.answer for option in part.options]
    causes = {visible(phrase(cause, mathjax)): wrong for cause, wrong in part.mistakes.items()}
    named = {answer.feedback: option for answer, option in zip(answers, part.options) if answer.feedback}
    assert named == (causes if with_mistakes else {})


def assert_right_number_holds(answers, part):
    printed = part.written(part.answer).strip("$")
    (right,) = (answer for answer in answers if answer.is_right)
    assert right.stored == printed and first_match(answers, printed) is right
    # Only the last digit of a rounded answer may be off, and only by one.
    unit = 10 ** -(4 if part.places is None else part.places)
    passes = [first_match(answers, float(printed) + units * unit) is right for units in (-2, -1, 1, 2)]
    assert passes == [False, part.places is not None, part.places is not None, False]


def assert_mistakes_are_named(answers, part, in_popup):
    assert len(answers) == 1 + len(part.mistakes)
    for cause, wrong in part.mistakes.items():
        matched = first_match(answers, part.written(wrong).strip("$"))
        expected = visible(phrase(cause, mathjax))
        assert not matched.is_right
        if in_popup:
            words = re.split(r"\\\(.+?\\\)", expected)
            assert re.fullmatch(r"[^\\^_]+".join(map(re.escape, words)), matched.feedback)
        else:
            assert matched.feedback == expected


def assert_marks_itself(problem, in_moodle, in_canvas):
    assert in_moodle.points == [part.points for part in problem.parts]
    for answers, part in zip(in_moodle.parts, problem.parts, strict=True):
        assert shown(part.prompt) in in_moodle.text
        if isinstance(part, Choice):
            assert_options_hold(answers, part, with_mistakes=True)
        else:
            assert_right_number_holds(answers, part)
            assert_mistakes_are_named(answers, part, in_popup=len(problem.parts) > 1)
            assert "with a point" in in_moodle.text
    last = problem.parts[-1]
    if isinstance(last, Choice):
        assert_options_hold(in_canvas.parts[0], last, with_mistakes=False)
    else:
        assert_right_number_holds(in_canvas.parts[0], last)
        assert "with a point" in in_canvas.text
    assert shown(last.prompt) in in_canvas.text and in_canvas.points == [problem.points]
    assert all(visible(phrase(cause, mathjax)) in in_canvas.solution for cause in last.mistakes)


def assert_is_essay(problem, question):
    assert question.parts == [] and question.points == [problem.points]
    for part in problem.parts:
        assert shown(part.prompt) in question.text
        assert visible(phrase(part.written(part.answer), mathjax)) in question.for_markers
        if isinstance(part, Choice):
            assert all(visible(phrase(option, mathjax)) in question.text for option in part.options)
        if isinstance(part, Written):
            assert all(visible(phrase(line.shows, mathjax)) in question.for_markers for line in part.rubric)
    assert "Not enough:" not in question.text


def assert_banks_hold(folder, kinds, size):
    moodle, canvas = read_moodle(folder / "moodle.xml"), read_canvas(folder / "canvas.zip")
    assert [path.rpartition("/")[2] for path in moodle] == list(canvas) == [kind.name for kind in kinds]
    assert Backup(folder / "moodle.mbz").questions_of_slots() == list(moodle.values())
    for kind, *banks in zip(kinds, moodle.values(), canvas.values()):
        drawn = draws.draw_kind(kind, 5, 1).for_banks
        assert 1 <= len(drawn) <= size
        for draw, in_moodle, in_canvas in zip(drawn, *banks, strict=True):
            problem = draw.problem
            if problem.is_written:
                assert_is_essay(problem, in_moodle)
                assert_is_essay(problem, in_canvas)
                assert "Not enough:" not in in_moodle.solution
            else:
                assert_marks_itself(problem, in_moodle, in_canvas)
            for question in in_moodle, in_canvas:
                assert shown(problem.text) in question.text
                assert all(shown(part.solution) in question.solution for part in problem.parts)
                assert [picture[:4] for picture in question.pictures] == [b"\x89PNG"] * bool(problem.picture)


def test_thirty_draws_of_each_kind(tmp_path):
    assert main(["quiz", "07", "--out", str(tmp_path), "--seed", "5", "--versions", "1"]) == 0
    kinds = [kind for kind in select(["07"], course_kinds()) if not kind.draw(0).is_written]
    assert_banks_hold(tmp_path / "private", kinds, 30)
    assert {len(questions) for questions in read_moodle(tmp_path / "private/moodle.xml").values()} == {30}


@pytest.mark.parametrize("size", [1, pytest.param(30, marks=pytest.mark.slow)])
def test_every_kind_of_the_course(size, tmp_path, monkeypatch):
    monkeypatch.setattr(draws, "BANK_SIZE", size)
    names = [kind.name for kind in course_kinds()]
    assert main(["quiz", *names, "--out", str(tmp_path), "--seed", "5", "--versions", "1"]) == 0
    assert_banks_hold(tmp_path / "private", course_kinds(), size)


def test_text_stays_text_in_every_format(tmp_path):
    (tmp_path / "odd_problems.py").write_text(AWKWARD_KINDS, encoding="utf-8")
    out, text = tmp_path / "out", AWKWARD.strip()
    options = ["--source", str(tmp_path), "--out", str(out), "--versions", "1", "--title", text]
    assert main(["quiz", "odd:both", "odd:only_number", "odd:only_choice", "odd:written", *options]) == 0

    bank = list(read_moodle(out / "private/moodle.xml").values())
    (both,), (number,), (choice,), (written,) = bank
    assert [(a.value, a.feedback) for a in number.parts[0]] == [(0, ""), (-1, text), (2, r"\(\{x < 1\}\)")]
    assert [(a.value, a.feedback) for a in both.parts[0]] == [(0, ""), (-1, text), (2, "{x < 1}")]
    assert [(a.value, a.feedback) for a in choice.parts[0]] == [(text, ""), ("=5%", ""), ("R&", text)]
    assert both.parts[1] == choice.parts[0]
    assert [both.text.count(text), both.solution.count(text), number.text.count(text)] == [3, 3, 2]
    assert [written.text.count(text), written.for_markers.count(text)] == [2, 4]

    backup = Backup(out / "private/moodle.mbz")
    assert backup.questions_of_slots() == bank and backup.quiz.findtext("name") == text

    (both,), (number,), (choice,), (written,) = read_canvas(out / "private/canvas.zip").values()
    assert [answer.value for answer in choice.parts[0]] == [text, "=5%", "R&"]
    assert [number.text.count(text), number.solution.count(text), number.parts[0][0].value] == [2, 2, 0]
    assert [written.text.count(text), written.for_markers.count(text)] == [2, 4]

    for name in "hand-out/paper-A.html", "private/key.html":
        page = (out / name).read_text(encoding="utf-8")
        assert "<i>" not in page and visible(page).count(text) == visible(page).count("a<b") > 10
