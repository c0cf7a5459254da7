"""Turning Markdown, formulas and plain text into pages that need no script and no network."""

import functools
import html
import re
from typing import Any
from urllib.parse import unquote

from math_core import LatexError, LatexToMathML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

Pictures = dict[str, dict[str, str]]  # a cell's attachments

PAGE = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}
</body>
</html>
"""
STYLE = """\
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
body { overflow-wrap: break-word; }
h1 { font-size: 1.6rem; }
h2 { font-size: 1.3rem; margin-top: 2.5rem; }
h3 { font-size: 1.05rem; border-top: 1px solid #ccc; padding-top: 1rem; }
div { overflow-x: auto; }
img { max-width: 100%; }
pre { font-size: 0.85rem; }
math { font-family: "STIX Two Math", "Cambria Math", "Noto Sans Math", "DejaVu Math TeX Gyre", math; }
mtd { text-align: center; }
menclose { border: 1px solid; padding: 0.2em; }
td, th { border: 1px solid #ccc; padding: 0.2rem 0.5rem; }
table { border-collapse: collapse; margin: 1rem 0; }
"""
CONVERTER = LatexToMathML()
MOST_COMMANDS = 500  # in one formula; the converter's stack overflows on one that is nested very deeply
ENVIRONMENT = re.compile(r"\\begin\{.*\\end\{|\\substack.*", re.DOTALL)
TIMES_OR_POWER = r"(?<=[\w)\]])\*\*?(?=[\w(\[-])"
CODE_OR_FORMULA = re.compile(
    r"(```.+?```|`[^`\n]+`|\$\$.+?\$\$|\$[^$\s](?:[^$\n]*[^$\s])?\$(?!\d))", re.DOTALL
)


def page(title: str, body: str, style: str) -> bytes:
    return PAGE.format(title=html.escape(title), style=STYLE + style, body=body).encode(errors="replace")


def markdown(source: str, pictures: Pictures | None = None) -> str:
    """HTML for a Markdown text. HTML inside the text stays text."""
    if "attachment:" not in source:
        return cached_markdown(source)
    RENDERER.attachments = pictures or {}
    return str(MARKDOWN.render(source))


@functools.lru_cache(maxsize=2000)  # headings and questions come up for every student
def cached_markdown(source: str) -> str:
    RENDERER.attachments = {}
    return str(MARKDOWN.render(source))


def inline(source: str) -> str:
    """HTML for one line of Markdown. As a heading, a line such as "1. Sorting" does not become a list."""
    return markdown(f"# {source}").strip().removeprefix("<h1>").removesuffix("</h1>")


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
        try:
            return str(CONVERTER.convert_with_local_state(latex, displaystyle=is_block))
        except LatexError:
            pass
    style = "white-space: pre-wrap; display: block" if is_block else "white-space: pre-wrap"
    return f'<code style="{style}">{html.escape(latex.strip())}</code>'


def is_beyond_the_converter(latex: str) -> bool:
    """Whether the formula would come out with a part missing, and with no error."""
    breaks_a_line_by_itself = "\\\\" in ENVIRONMENT.sub("", latex)
    has_comment_sign = re.search(r"(?<!\\)%", latex)
    is_struck_out = re.search(r"\\[bx]?cancel|\\sout", latex)  # Chromium draws no such line
    is_huge = len(re.findall(r"[\\{^_]", latex)) > MOST_COMMANDS
    return bool(breaks_a_line_by_itself or has_comment_sign or is_struck_out or is_huge)


class Renderer(IPythonRenderer):
    """nbconvert's Markdown, with formulas as MathML, and with no picture from outside the notebook."""

    def inline_math(self, body: str) -> str:
        return formula(body, is_block=False)

    def block_math(self, body: str) -> str:
        return formula(body, is_block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", is_block=True)

    def text(self, text: str) -> str:
        return html.escape(html.unescape(text))

    def image(self, text: str, url: str, title: str | None = None) -> str:
        picture = self.attachments.get(unquote(url).removeprefix("attachment:"))
        if re.match(r"data:image/(png|jpeg|gif|webp);base64,", url):  # This is how Colab stores a picture.
            return f'<img alt="{html.escape(text)}" src="{html.escape(url)}">'
        if not picture:
            return f"[a picture that is not in the notebook: {html.escape(url[:100])}]"
        kind, data = next(iter(picture.items()))
        source = html.escape(f"data:{kind};base64,{data}")
        return f'<img alt="{html.escape(text)}" src="{source}">'


def keep_operator(parser: Any, match: re.Match[str], state: Any) -> int:
    """A rule for the Markdown parser: the stars in 2*x*y and x**2 + y**2 are no emphasis."""
    state.append_token({"type": "inline_html", "raw": match[0]})
    return match.end()


RENDERER = Renderer(escape=True, allow_harmful_protocols=False, exclude_anchor_links=True)
MARKDOWN = MarkdownWithMath(RENDERER)
MARKDOWN.inline.register("operator", TIMES_OR_POWER, keep_operator, before="emphasis")
