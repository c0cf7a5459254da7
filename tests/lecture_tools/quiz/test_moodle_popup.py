"""Formulas without MathJax or MathML keep their meaning."""

import pytest

from lecture_tools.quiz.moodle_popup import one_line_formula


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("x_1 = -2", "x<sub>1</sub> = −2"),
        ("e^{s - 1} < t^2", "e<sup>s−1</sup> &lt; t<sup>2</sup>"),
        (r"p(x \mid y)", "p(x ∣ y)"),
        (r"\frac{x_1}{n + 1}", "x<sub>1</sub>/(n+1)"),
        (r"1 - \frac{1}{2n}", "1 − 1/(2n)"),
        (r"\frac{1}{2} x", "(1/2)x"),
        (r"\sqrt{2} + \sqrt[3]{a + b}", "√2 + <sup>3</sup>√(a + b)"),
        (r"\log_2 x", "log<sub>2</sub> x"),
        (r"\sum_{i=1}^n \hat{y}", "∑<sub>i=1</sub><sup>n</sup>y\u0302"),
        (r"\binom{n}{2}", "(n choose 2)"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "(1, 2; 3, 4)"),
        (r"\sigma \text{ of both}", "σ of both"),
    ],
)
def test_a_formula_in_one_line(latex, expected):
    assert one_line_formula(latex, False).replace("<i>", "").replace("</i>", "") == expected
