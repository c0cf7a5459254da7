"""`practice` without a browser. tests/lecture_tools/learner/test_browser_practice.py uses one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_engine.problems.catalog import course_kinds, select
from lecture_engine.problems.practice_widget import RubricBox, box_for
from lecture_engine.problems.session import RETURNS_AFTER, Session, judge_number
from lecture_engine.problems.typed_answer import HINTS, read_number
from lecture_lib import practice
from lecture_lib.problems import Choice, Number, Problem
from tests.helpers.typed_answers import TYPED


@pytest.mark.parametrize(("typed", "expected"), TYPED.items())
def test_what_learners_type(typed, expected):
    if isinstance(expected, str):
        with pytest.raises(ValueError) as hint:
            read_number(typed)
        assert str(hint.value) == HINTS[expected]
    else:
        assert read_number(typed) == expected


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_number_that_python_prints_is_read_back(value):
    assert read_number(repr(value)) == value


@pytest.mark.parametrize(
    ("typed", "state", "says"),
    [
        ("0.32", "right", "0.32 is right"),
        ("9/28", "right", "is right"),
        ("0.31", "right", "is right"),
        ("0.34", "wrong", "Check your steps"),
        ("0.3", "wrong", "Check your steps"),
        ("90%", "wrong", "The likelihood &amp; no more."),
        ("a third", "hint", "Type one number"),
    ],
)
def test_verdicts(typed, state, says):
    part = Number("What?", 9 / 28, places=2, solution="So.", mistakes={"The likelihood & no more.": 0.9})
    verdict = judge_number(part, typed)
    assert verdict.state == state and says in verdict.message


def fill_in(boxes):
    for box in boxes:
        if isinstance(box, RubricBox):
            box.check()
            for tick in box.ticks:
                tick.value = True
        elif isinstance(box.part, Choice):
            box.field.index = box.part.options.index(box.part.answer)
        else:
            box.field.value = box.part.written(box.part.answer).strip("$")


@pytest.mark.parametrize("kind", course_kinds(), ids=lambda kind: kind.name)
def test_the_answers_of_the_key_are_accepted(kind):
    problem = kind.draw(0)
    boxes = [box_for(problem, index) for index in range(len(problem.parts))]
    fill_in(boxes)
    assert {box.check().state for box in boxes} == {"right"}


def test_no_number_is_not_wrong_but_a_look_at_the_solution_is():
    shown = practice("07:posterior")
    shown.boxes[0].field.value = "I do not know"
    shown.buttons["Check"].click()
    assert shown.score.value == "" and "Type one number" in shown.boxes[0].feedback.value
    fill_in(shown.boxes)
    for name in ["Check", "Check", "Show the solution"]:
        shown.buttons[name].click()
    assert shown.score.value.endswith("1 of 1") and "Answer:" in shown.solution.value

    shown.buttons["Another problem"].click()
    assert shown.solution.value == shown.boxes[0].field.value == ""
    shown.buttons["Show the solution"].click()
    fill_in(shown.boxes)
    shown.buttons["Check"].click()
    assert shown.score.value.endswith("1 of 2")


def test_a_learner_marks_a_written_answer():
    shown = practice("04:faulty_step")
    (box,) = shown.boxes
    assert not box.marking.children
    shown.buttons["Check"].click()
    assert "is faulty" in box.marking.children[0].value and shown.score.value == ""
    box.ticks[0].value = box.ticks[2].value = True
    shown.buttons["Check"].click()
    assert "2 of 4 points" in box.feedback.value and shown.score.value.endswith("0 of 1")

    shown.buttons["Another problem"].click()
    fill_in(shown.boxes)
    shown.buttons["Check"].click()
    assert shown.score.value.endswith("1 of 2")


def test_options_with_formulas_are_listed_above_their_buttons():
    box = box_for(Problem("", [Choice("Which?", "$x^2$", ["$x^2$", "$x$"], solution="So.")]), 0)
    assert box.field.options == ("Option 1", "Option 2") and "<msup>" in box.widgets[0].value


@pytest.mark.parametrize("seed", range(5))
def test_every_kind_has_its_turn_and_one_that_went_wrong_comes_back(seed):
    kinds = select(["02", "03", "07"], course_kinds())
    session, seen = Session(kinds, seed), []
    session.miss()
    for _ in range(len(kinds) + 1):
        seen.append(session.kind)
        session.another()
    assert seen[RETURNS_AFTER + 1] == seen[0] and set(seen) == set(kinds)


def test_a_learner_who_misses_everything_still_meets_every_kind():
    kinds = select(["08", "10"], course_kinds())
    session, seen = Session(kinds, 0), set()
    for _ in range(2 * len(kinds)):
        seen.add(session.kind)
        session.miss()
        session.another()
    assert seen == set(kinds)


def test_a_lesson_may_be_a_number_and_an_unknown_one_lists_the_known():
    assert practice(7).session.kind.lesson == "07"
    with pytest.raises(ValueError, match="no problems for '99'; choose from 02, 03"):
        practice("99")
