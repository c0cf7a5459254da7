"""Which dollar signs start a formula. The answer must not depend on the version of the Markdown plugin."""

import pytest

from lecture_engine.markdown_to_html import mathjax, phrase


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$0.72$ after k = 1", r"\(0.72\) after k = 1"),
        ("$5 or $6", "$5 or $6"),
        ("5$ or 6$", "5$ or 6$"),
        ("$5,$6 and $x$", r"$5,$6 and \(x\)"),
        ("$$5 + x$$", r"\(\displaystyle 5 + x\)"),
    ],
)
def test_formulas_and_prices_are_told_apart(text, expected):
    assert phrase(text, mathjax) == expected
