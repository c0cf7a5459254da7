"""A formula is shown right or as its source, and a comment as it was typed."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_engine.markdown_to_html import paragraphs
from lecture_tools.grading.export.markup import as_typed, markdown

pytestmark = pytest.mark.grading


def shown(source, render=markdown):
    return html.unescape(re.sub("<[^>]*>", "", render(source))).strip()


@pytest.mark.parametrize("name", ["aligned", "align", "align*", "gather", "gathered", "cases"])
@pytest.mark.parametrize("dollars", ["$$", ""])
def test_the_lines_of_a_formula_stay_apart(name, dollars):
    lines = "a = 1 \\\\\nb = 2" if "gather" in name else "a &= 1 \\\\\nb &= 2"
    assert markdown(f"{dollars}\\begin{{{name}}}{lines}\\end{{{name}}}{dollars}").count("<mtr>") == 2


@pytest.mark.parametrize(
    "latex",
    [
        r"\begin{eqnarray} a &=& 1 \\ b &=& 2 \end{eqnarray}",
        r"a = 1 \\ b = 2",
        r"p = 50% + x",
        r"\frac{\cancel{x} y}{\cancel{x}}",
        r"\nosuchcommand{x} < y",
        r"\sqrt" * 1000 + " x",
    ],
    ids=range(6),
)
def test_what_cannot_be_drawn_right_is_shown_as_its_source(latex):
    assert shown(f"$${latex}$$") == latex


@pytest.mark.parametrize(
    "text", ["2*x*y", "x**2 + y**2", "(a + b)*c*(d)", "a*-b*-c", "2 * x * y", "$5 or $6"]
)
@pytest.mark.parametrize("render", [markdown, paragraphs], ids=["feedback", "problem"])
def test_stars_between_operands_and_prices_stay_text(text, render):
    assert shown(f"So {text} is **large**, *very* large.", render) == f"So {text} is large, very large."


@pytest.mark.parametrize(
    "comment",
    [
        "__init__ and *args, **options",
        "> 0\n# of rows\n1. no\n- 1\n===",
        "costs $5, not $6",
        "a\\*b &lt; [c](d)",
    ],
)
def test_a_comment_is_shown_as_it_was_typed(comment):
    assert shown(as_typed(comment)) == comment


@given(st.text("ab1 \n*_#>-+=.:|~[]()<&\\!", max_size=20))
def test_a_comment_loses_no_sign(comment):
    assert shown(as_typed(comment)).split() == comment.split()


def test_a_comment_may_hold_code_and_formulas():
    page = markdown(as_typed("Use `x*y*z`, since $x_1^2$ is 2*x*y."))
    assert "<code>x*y*z</code>" in page and "<msubsup>" in page and "is 2*x*y." in page
