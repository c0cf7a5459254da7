"""Both question banks hold each draw's answers, tolerances and feedback."""

import pytest

from lecture_engine.markdown_to_html import mathjax, paragraphs, phrase
from lecture_engine.problems.catalog import course_kinds, select
from lecture_lib.problems import Choice
from lecture_tools.cli import main
from lecture_tools.quiz import draws

from .read_banks import read_canvas, read_moodle, visible

AWKWARD = r"a<b & <i>c</i> &lt; {1:NUMERICAL:=1} {#1} } # ~ ]]> $5 or $6 é \ "
AWKWARD_KINDS = f"""
from lecture_lib.problems import Choice, Number, Problem, kind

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
"""


def shown(text):
    return visible(paragraphs(text, mathjax))


def assert_holds(answers, part, with_mistakes):
    (right,) = (answer for answer in answers if answer.is_right)
    causes = {visible(phrase(cause, mathjax)): wrong for cause, wrong in part.mistakes.items()}
    if isinstance(part, Choice):
        assert [answer.value for answer in answers] == [visible(phrase(o, mathjax)) for o in part.options]
        assert answers.index(right) == part.options.index(part.answer)
        named = {answer.feedback: option for answer, option in zip(answers, part.options) if answer.feedback}
    else:
        assert right.value == pytest.approx(part.answer, abs=1e-8)
        assert all(answer.tolerance == pytest.approx(part.tolerance, rel=0.02) for answer in answers)
        named = {a.feedback: pytest.approx(a.value, abs=1e-8) for a in answers if not a.is_right}
    assert named == (causes if with_mistakes else {})


def assert_banks_hold(folder, kinds, size):
    moodle, canvas = read_moodle(folder / "moodle.xml"), read_canvas(folder / "canvas.zip")
    assert list(moodle) == [f"$course$/top/Lesson {kind.name.replace(':', '/')}" for kind in kinds]
    assert list(canvas) == [kind.name for kind in kinds]
    for kind, *banks in zip(kinds, moodle.values(), canvas.values()):
        problems = kind.different_draws(5, size)
        assert len(problems) == size
        for problem, in_moodle, in_canvas in zip(problems, *banks, strict=True):
            assert in_moodle.points == [part.points for part in problem.parts]
            for answers, part in zip(in_moodle.parts, problem.parts, strict=True):
                assert_holds(answers, part, with_mistakes=True)
                assert shown(part.prompt) in in_moodle.text
            last = problem.parts[-1]
            assert_holds(in_canvas.parts[0], last, with_mistakes=False)
            assert shown(last.prompt) in in_canvas.text and in_canvas.points == [problem.points]
            assert all(visible(phrase(cause, mathjax)) in in_canvas.solution for cause in last.mistakes)
            for question in in_moodle, in_canvas:
                assert shown(problem.text) in question.text
                assert all(shown(part.solution) in question.solution for part in problem.parts)
                assert [picture[:4] for picture in question.pictures] == [b"\x89PNG"] * bool(problem.picture)


def test_thirty_draws_of_each_kind(tmp_path):
    assert main(["quiz", "07", "--out", str(tmp_path), "--seed", "5"]) == 0
    assert_banks_hold(tmp_path, select(["07"], course_kinds()), 30)


@pytest.mark.parametrize("size", [1, pytest.param(30, marks=pytest.mark.slow)])
def test_every_kind_of_the_course(size, tmp_path, monkeypatch):
    monkeypatch.setattr(draws, "BANK_SIZE", size)
    names = [kind.name for kind in course_kinds()]
    assert main(["quiz", *names, "--out", str(tmp_path), "--seed", "5", "--versions", "1"]) == 0
    assert_banks_hold(tmp_path, course_kinds(), size)


def test_text_stays_text_in_every_format(tmp_path):
    (tmp_path / "odd_problems.py").write_text(AWKWARD_KINDS, encoding="utf-8")
    out, text = tmp_path / "out", AWKWARD.strip()
    options = ["--source", str(tmp_path), "--out", str(out), "--versions", "1", "--title", text]
    assert main(["quiz", "odd", *options]) == 0

    (both,), (number,), (choice,) = read_moodle(out / "moodle.xml").values()
    assert both.parts == number.parts + choice.parts
    assert [(a.value, a.feedback) for a in number.parts[0]] == [(0, ""), (-1, text), (2, r"\(\{x < 1\}\)")]
    assert [(a.value, a.feedback) for a in choice.parts[0]] == [(text, ""), ("=5%", ""), ("R&", text)]
    assert [both.text.count(text), both.solution.count(text), number.text.count(text)] == [3, 3, 2]

    (both,), (number,), (choice,) = read_canvas(out / "canvas.zip").values()
    assert [answer.value for answer in choice.parts[0]] == [text, "=5%", "R&"]
    assert [number.text.count(text), number.solution.count(text), number.parts[0][0].value] == [2, 2, 0]

    for name in "paper-A.html", "key.html":
        page = (out / name).read_text(encoding="utf-8")
        assert "<i>" not in page and visible(page).count(text) == visible(page).count("a<b") > 10
