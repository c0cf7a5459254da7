"""Turning Markdown, formulas and plain text into pages that need no script and no network."""

import contextlib
import functools
import html
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lecture_engine.markdown_to_html import Pictures, mathml, notebook_cell

from ..record.rows import number

MOST_COMMANDS = 500  # in one formula; the converter's stack overflows on one that is nested very deeply
ENVIRONMENT = re.compile(r"\\begin\{.*\\end\{|\\substack.*", re.DOTALL)
CODE_OR_FORMULA = re.compile(
    r"(```.+?```|`[^`\n]+`|\$\$.+?\$\$|\$[^$\s](?:[^$\n]*[^$\s])?\$(?!\d))", re.DOTALL
)


def page(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode(errors="replace")


def markdown(source: str, pictures: Pictures | None = None) -> Markup:
    """HTML for a Markdown text. HTML inside the text stays text."""
    return Markup(notebook_cell(source, formula, pictures)) if pictures else without_pictures(source)


@functools.lru_cache(maxsize=2000)  # headings and questions come up for every student
def without_pictures(source: str) -> Markup:
    return Markup(notebook_cell(source, formula, {}))


def inline(source: str) -> Markup:
    """HTML for one line of Markdown. As a heading, a line such as "1. Sorting" does not become a list."""
    return Markup(str(markdown(f"# {source}")).strip().removeprefix("<h1>").removesuffix("</h1>"))


def with_code(words: str) -> Markup:
    """HTML for plain text in which only `code` is formatted."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(words)))


def literal(words: str) -> str:
    """Markdown that shows these words as they are, on one line. An underscore inside a word is harmless."""
    return re.sub(r"[\\`*\[\]<>&$~#|]|\b_|_\b", as_entity, " ".join(words.split()))


def as_typed(comment: str) -> str:
    """Markdown that shows a comment as it was typed, except for its `code` and its $formulas$."""
    parts = CODE_OR_FORMULA.split(comment)
    for index in range(0, len(parts), 2):  # the parts between those two
        text = re.sub(
            r"[\\`*_\[\]<>&$~#|]|(?m:^ *[-+=: ]|(?<=^\d)[.)]|(?<=^\d\d)[.)])", as_entity, parts[index]
        )
        parts[index] = text.replace("\n", "  \n")
    return "".join(parts)


def as_entity(match: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in match[0])


def fenced(code: str) -> str:
    """Markdown that shows this code, whichever backticks it holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def formula(latex: str, is_block: bool) -> str:
    """The formula as MathML, which browsers draw by themselves, or else as its source."""
    if not is_beyond_the_converter(latex):
        with contextlib.suppress(ValueError):
            return mathml(latex, is_block)
    style = "white-space: pre-wrap; display: block" if is_block else "white-space: pre-wrap"
    return f'<code style="{style}">{html.escape(latex.strip())}</code>'


def is_beyond_the_converter(latex: str) -> bool:
    """Whether the formula would come out with a part missing, and with no error."""
    breaks_a_line_by_itself = "\\\\" in ENVIRONMENT.sub("", latex)
    has_comment_sign = re.search(r"(?<!\\)%", latex)
    is_struck_out = re.search(r"\\[bx]?cancel|\\sout", latex)  # Chromium draws no such line
    is_huge = len(re.findall(r"[\\{^_]", latex)) > MOST_COMMANDS
    return bool(breaks_a_line_by_itself or has_comment_sign or is_struck_out or is_huge)


TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, undefined=StrictUndefined
)
TEMPLATES.filters |= {
    function.__name__: function for function in (markdown, inline, with_code, literal, fenced, number)
}
