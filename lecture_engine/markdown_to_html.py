"""A problem's Markdown as HTML. Whatever looks like HTML in a text stays text."""

import html
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

Formula = Callable[[str, bool], str]  # From LaTeX, and whether it has a line of its own, to HTML.
PUNCTUATION = (".", ",", ":", ";", "?")
_MATHML = LatexToMathML(xml_namespace=True, fancy_error=False)


def mathml(latex: str, display: bool) -> str:
    """A formula that a browser shows without any script."""
    try:
        return _MATHML.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ValueError(f"the formula ${latex}$ cannot be typeset: {error}") from error


def mathjax(latex: str, display: bool) -> str:
    """A formula for a page that runs MathJax."""
    escaped = html.escape(" ".join(latex.split()), quote=False)
    # Round brackets are the one delimiter that Moodle, Canvas and the site all know.
    return rf"\(\displaystyle {escaped}\)" if display else rf"\({escaped}\)"


@lru_cache(maxsize=4096)  # Many draws share a text, and each is written to several files.
def paragraphs(text: str, formula: Formula = mathml) -> str:
    """A text with paragraphs, lists and tables. Its lines may be indented."""
    return _parser(formula).render("\n".join(line.strip() for line in text.splitlines())).strip()


@lru_cache(maxsize=4096)
def phrase(text: str, formula: Formula = mathml) -> str:
    """A text that stands within a line, such as an option."""
    return _parser(formula).renderInline(" ".join(text.split()))


@cache
def _parser(formula: Formula) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    # What is left out here would swallow a <, >, # or & that the author meant as text.
    parser.disable(["heading", "lheading", "blockquote", "entity", "autolink", "image", "reference"])
    # With these options, "$5 or $6" is no formula.
    parser.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )

    def render(_renderer: Any, tokens: Any, index: int, *_rest: Any) -> str:
        token = tokens[index]
        written = formula(token.content.strip(), token.type != "math_inline")
        if token.type == "math_block":
            return f'<div class="formula">{written}</div>\n'
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        if following and following.type == "text" and following.content.startswith(PUNCTUATION):
            # A browser would otherwise let the mark begin the next line.
            mark, following.content = following.content[0], following.content[1:]
            return f'<span style="white-space: nowrap">{written}{mark}</span>'
        return written

    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, render)
    return parser
