"""The runner: which draws it throws away, and what it says about a kind that fails."""

import pytest

from lecture_engine.problems.description import KEEP_DIGITS
from lecture_lib.problems import (
    Axes,
    Choice,
    Criterion,
    Number,
    Problem,
    Written,
    equals,
    kind,
    num,
    pick,
    require,
    step,
)


def made(function):
    return kind("A title", minutes=2)(function)


def asking(answer, text="", **options):
    return Problem(text, [Number("What?", answer, solution="So.", **options)])


def answers(function):
    return {made(function).draw(seed).parts[0].answer for seed in range(60)}


def test_a_mistake_may_collide_neither_with_the_answer_nor_with_another():
    def square(rng):
        x = pick(rng, range(6))
        return asking(x**2, mistakes={"Doubled.": 2 * x, "Three added.": x + 3, "Not here.": None})

    assert answers(square) == {1, 16, 25}  # At 0 and 2, doubling is right. At 3, both mistakes give 6.


def test_a_mistake_collides_when_one_typed_number_could_match_both():
    def near(rng):
        x = pick(rng, [0.51, 0.514, 0.52])
        return asking(x, places=2, mistakes={"A half.": 0.5})

    assert answers(near) == {0.52}


@pytest.mark.parametrize(
    ("answer", "accepted"), [(0.3111, [30, 31, 32]), (0.8710, [86, 87, 88]), (-0.298, [-31, -30, -29])]
)
def test_the_last_digit_may_be_off_by_one(answer, accepted):
    (part,) = asking(answer, places=2).parts
    assert [n for n in range(-100, 100) if part.band(answer).holds(n / 100)] == accepted


def test_a_mistake_is_known_both_exactly_and_as_the_key_prints_it():
    (part,) = asking(0.5, mistakes={"A third.": 1 / 3}).parts
    assert part.band(1 / 3).holds(0.3333) and part.band(1 / 3).holds(1 / 3)
    assert not part.band(0.5).holds(0.5001)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"rubric": []}, "a rubric is a list"),
        ({"rubric": ["Says why."]}, "a rubric is a list"),
        ({"rubric": [Criterion("Why.", "No.", points=0)]}, "whole number from 1 up"),
        ({"lines": 99}, "lines must be"),
        ({"axes": (0, 5)}, "give axes as"),
    ],
)
def test_a_faulty_written_part_is_refused(options, says):
    with pytest.raises(ValueError, match=says):
        Written("Why?", "So", solution="So.", **{"rubric": [Criterion("Why.", "No.")], **options})


@pytest.mark.parametrize("ticks", [[1], [0, 1, 3], [2, 1, 0], range(100)])
def test_axes_need_evenly_rising_ticks(ticks):
    with pytest.raises(ValueError, match="evenly rising"):
        Axes(ticks, range(3))


def test_a_draw_is_unfit_if_rounding_along_the_way_spoils_its_answer():
    def magnified(rng):
        return asking(pick(rng, [3, 300]) * step(1 / 3), places=2)

    assert answers(magnified) == {1}  # 3 · 0.333 rounds to 1.00, but 300 · 0.333 is 99.9.


@pytest.mark.parametrize("value", [1 / 3, 0.25])
def test_a_kind_with_a_step_always_asks_for_digits_but_not_for_an_exact_answer(value):
    def three_parts(rng):
        exact = Number("What?", 0.5, solution="So.")
        rounded = Number("What?", step(value), places=2, solution="So.")
        return Problem("Text.", [exact, rounded, Choice("Which?", "a", ["a", "b"], solution="So.")])

    problem = made(three_parts).draw(0)
    assert problem.text == "Text."
    assert [part.prompt for part in problem.parts] == [
        "What? Do not round.",
        f"What? Round to 2 decimal places. {KEEP_DIGITS}",
        "Which?",
    ]


def test_a_kind_without_a_step_does_not_ask_for_digits():
    (part,) = made(lambda rng: asking(1 / 3, places=2)).draw(0).parts
    assert part.prompt == "What? Round to 2 decimal places."


@pytest.mark.parametrize(
    ("places", "unfit", "fit"),
    [
        (3, [0.0625, -0.0625, 0.0625 + 1e-15, 0.0625 - 1e-15], [0.0624, 0.06252, 0.065]),
        (1, [2.35, 2.349, -2.349], [2.344, 2.351, -2.351]),
        (0, [2.5], [5, 15]),
        (4, [0.03125], [0.0625]),
    ],
)
def test_an_answer_may_neither_be_nor_seem_halfway_between_two_roundings(places, unfit, fit):
    assert answers(lambda rng: asking(pick(rng, unfit + fit), places=places)) == set(fit)


def test_rounding_along_the_way_may_not_change_a_choice():
    def larger(rng):
        x = pick(rng, [0.3332, 0.4])
        winner = "third" if step(1 / 3) > x else "other"
        return Problem("", [Choice("Which?", winner, ["third", "other"], solution="So.")])

    assert answers(larger) == {"other"}


def test_an_exact_answer_must_be_a_short_decimal_and_every_answer_finite():
    assert answers(lambda rng: asking(pick(rng, [1 / 3, 1 / 8, float("nan"), float("inf")]))) == {0.125}


def test_options_are_shuffled_unless_they_are_ordered():
    def choice(rng):
        parts = [Choice("Which?", "a", ["a", "b", "c"], solution="So.", ordered=o) for o in (False, True)]
        return Problem("", parts)

    draws = [made(choice).draw(seed) for seed in range(40)]
    assert [{draw.parts[i].options.index("a") for draw in draws} for i in (0, 1)] == [{0, 1, 2}, {0}]
    assert len(made(choice).different_draws(0, 30)) == 1


def test_a_kind_that_is_never_fit_is_named_with_the_reason():
    def hopeless(rng):
        require(rng.random() < 0.9)
        return asking(4, mistakes={"Doubled.": 4})

    with pytest.raises(ValueError, match=r"hopeless found no usable draw.*'Doubled.' gives the same number"):
        made(hopeless).draw(0)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (num(0.1 + 0.2), "0.3"),
        (num(100.0), "100"),
        (num(-1e-12), "0"),
        (num(-0.001, 2), "0.00"),
        (num(0.125, 2), "0.13"),
        (num(2.675, 2), "2.68"),
        (num(20, 0), "20"),
        (equals(0.25), "= 0.25"),
        (equals(0.29999), r"\approx 0.3000"),
    ],
)
def test_numbers_are_written_as_at_school(written, expected):
    assert written == expected
