"""The lessons whose pages .ci/run opens in a browser. The others are marked slow, so .ci/full opens them."""

import pytest

SAMPLE = {"00", "02", "06", "12", "19"}  # They have sliders, long formulas, pictures and tables.


def is_in_sample(name):
    """`name` begins with a lesson's number. What belongs to no lesson, such as the glossary, is included."""
    return name[:2] in SAMPLE or not name[:2].isdecimal()


def sample_or_slow(names):
    return [name if is_in_sample(name) else pytest.param(name, marks=pytest.mark.slow) for name in names]
