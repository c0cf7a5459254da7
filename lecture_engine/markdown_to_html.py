"""Markdown as HTML, for problems and for grading. Whatever looks like HTML in a text stays text."""

import html
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

Formula = Callable[[str, bool], str]  # From LaTeX, and whether it has a line of its own, to HTML.
Pictures = dict[str, dict[str, str]]  # A notebook cell's attachments.
TIMES_OR_POWER = r"(?<=[\w)\]])\*\*?(?=[\w(\[-])"
# A dollar sign after a digit, or one whose partner stands before a digit. The plugin has an option for
# this, but before version 0.8 it also rejects a formula at the start of a text that ends with a digit.
CURRENCY_SIGN = r"(?<=\d)\$|\$(?=(?:\\.|[^$\\])+\$\d)"
PLAIN_SIGN = re.compile(f"{TIMES_OR_POWER}|{CURRENCY_SIGN}")
ENVIRONMENT = re.compile(r"\\begin\{([a-z]+\*?)\}.*?\\end\{\1\}", re.DOTALL)
EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,")  # This is how Colab stores one.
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


def notebook_cell(text: str, formula: Formula, pictures: Pictures) -> str:
    """A text cell as Jupyter shows it, but with no picture from outside the notebook."""
    return _parser(formula, for_notebook=True).render(text, {"pictures": pictures})


@cache
def _parser(formula: Formula, for_notebook: bool = False) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=for_notebook, double_inline=True)
    parser.inline.ruler.before("math_inline", "plain_sign", _keep_plain_sign)
    if for_notebook:
        parser.enable("strikethrough")
        parser.inline.ruler.before("escape", "environment", _read_environment)
        parser.add_render_rule("image", _render_picture)
    else:  # What is left out here would swallow a <, >, # or & that a problem's author meant as text.
        parser.disable(["heading", "lheading", "blockquote", "entity", "autolink", "image", "reference"])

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


def _keep_plain_sign(state: Any, silent: bool) -> bool:
    """A rule for the parser: 2*x*y and x**2 + y**2 hold no emphasis, and "$5 or $6" holds no formula."""
    sign = PLAIN_SIGN.match(state.src, state.pos)
    if sign is None:
        return False
    if not silent:
        state.pending += sign[0]
    state.pos = sign.end()
    return True


def _read_environment(state: Any, silent: bool) -> bool:
    """A rule for the parser: as in Jupyter, \\begin{...} starts a formula that needs no dollar signs."""
    found = ENVIRONMENT.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        state.push("math_inline_double", "math", 0).content = found[0]
    state.pos = found.end()
    return True


def _render_picture(_renderer: Any, tokens: Any, index: int, _options: Any, given: dict[str, Any]) -> str:
    address, description = tokens[index].attrs["src"], tokens[index].content
    if attached := given["pictures"].get(unquote(address).removeprefix("attachment:")):
        kind, data = next(iter(attached.items()))
        address = f"data:{kind};base64,{data}"
    elif not EMBEDDED_PICTURE.match(address):
        return f"[a picture that is not in the notebook: {html.escape(address[:100])}]"
    return f'<img alt="{html.escape(description)}" src="{html.escape(address)}">'
