"""No verdict and no cause may hang on rounding, which differs between processors.

Other rounding is imitated by changing the last digits of the floats that an answer or a listed mistake gets.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from lecture_engine.checks.exercise import call, fingerprint
from lecture_engine.checks.explain_verdict import feedback
from lecture_engine.checks.find_exercise import find
from lecture_lib.checks import agree
from tests.notebooks import answers
from tests.notebooks.answers import ANSWERS, PLANTED, mutant

answers.load()
STEPS = np.random.default_rng(0).integers(8, size=10_007)
# These read the answer's own frames or inputs, and here it gets copies through a wrapper.
OUT_OF_REACH = ("changed its input", "with `self` first")
# A mistake meets a tie there that the right answer does not. Every processor computes that tie exactly.
EXACT_TIES = {"to_images": "1.5 * 255 lies between two integers", "select_k": "means of eighths are equal"}
MOST_DELICATE = ["is_singular", "whitening_matrix"]


def is_floats(value):
    return isinstance(value, np.ndarray) and value.dtype == np.float64


def nudged(value, seed):
    """Each float but 0 and 1 is moved away from 0 by up to 7 in its last place. Equal values stay equal."""
    if not is_floats(value):
        return value
    bits = np.ascontiguousarray(value).view(np.uint64)
    steps = STEPS[(bits + np.uint64(97 * seed)) % np.uint64(len(STEPS))]
    with np.errstate(all="ignore"):
        return np.where(
            np.isfinite(value) & ~np.isin(value, [0, 1]), value + steps * np.spacing(value), value
        )


def holds_a_tie(exercise, inputs):
    """Whether the right result itself changes with the last digits, as at a ReLU's 0 or a tied distance."""
    if exercise.judge:
        return False
    right = exercise.reference(*inputs)
    others = (exercise.reference(*(nudged(value, seed) for value in inputs)) for seed in range(100, 116))
    return not all(agree(other, right, exercise.parts, exercise.slack) for other in others)


def with_other_rounding(exercise, seed):
    ties = {}

    def use_nudged(use, seed, answer, *inputs):
        if (key := fingerprint(inputs)) not in ties:
            ties[key] = holds_a_tie(exercise, inputs)
        if ties[key]:
            return use(answer, *inputs)
        return use(answer, *(nudged(value, seed) for value in inputs))

    # A listed mistake computes in another order than the answer, so it gets a rounding of its own.
    mistakes = [(text, partial(use_nudged, call, seed + 50, mistake)) for text, mistake in exercise.mistakes]
    return replace(exercise, use=partial(use_nudged, exercise.use, seed), mistakes=mistakes)


def assert_same_causes(name, seeds):
    for seed in seeds:
        exercise = with_other_rounding(find(name), seed)
        assert feedback(exercise, ANSWERS[name]).status == "right"
        if name in EXACT_TIES:
            continue
        for planted_in, old, new, words in PLANTED:
            if planted_in == name and not words.startswith(OUT_OF_REACH):
                text = " ".join(feedback(exercise, mutant(name, old, new)).details.split())
                assert words in text, (seed, words, text[-200:])


@pytest.mark.parametrize("name", ANSWERS)
def test_a_tie_is_made_of_numbers_that_every_processor_computes_exactly(name):
    exercise = find(name)
    for case in exercise.visible_cases():
        inputs = list(case.inputs.values())
        if not all(
            np.array_equal(x, x.astype(np.float32), equal_nan=True) for x in filter(is_floats, inputs)
        ):
            assert not holds_a_tie(exercise, inputs), case


@pytest.mark.parametrize("name", MOST_DELICATE)
def test_the_most_delicate_causes_do_not_hang_on_rounding(name):
    assert_same_causes(name, [0])


@pytest.mark.slow
@pytest.mark.parametrize("name", ANSWERS)
def test_no_verdict_and_no_cause_hangs_on_rounding(name):
    assert_same_causes(name, [1, 2, 3] if name in MOST_DELICATE else [1])
