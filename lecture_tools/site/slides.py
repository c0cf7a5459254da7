"""A lesson as a reveal.js deck, cut into slides by its cells' slideshow metadata."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import pygments
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..notebook import files
from . import cells, plain_notebook
from .web_templates import render

HEADINGS = re.compile(r"#+ (.*)\n*(?:#+ (.*)\n*)?")  # a section, perhaps with its first subsection
ANSWER = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
# A question may go on with a list or more paragraphs. It ends with its cell, or where an answer begins.
PREDICT = re.compile(r'(?s)<p class="question"><strong>Predict\.</strong>.*?(?=<div class="answer">|\Z)')
ADDRESS = re.compile(r'\b(href|src)="([^":#]+)(?=["#])')  # of a file, and not of a web page
# A browser would break the line between a formula and its full stop.
PUNCTUATED = re.compile(r'<span class="math inline">[^<]*</span>[.,;:?!)]+')
LINE_WIDTH = 1145  # pixels, for code and its output


def tex(formula: str, options: dict[str, bool]) -> str:
    """A formula between the marks that MathJax looks for."""
    if options["display_mode"]:
        return rf"\[{html.escape(formula)}\]"
    return rf"\({html.escape(formula)}\)"


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=tex, double_inline=True)


@dataclass
class Part:
    cell: int  # its number
    html: str
    secret: bool  # it answers a Predict question


@dataclass
class Slide:
    heading: str
    opens_section: bool  # otherwise the heading is the section's, and is shown small
    steps: list[list[Part]] = field(default_factory=lambda: [[]])
    notes: list[str] = field(default_factory=list)
    # The notes that answer a Predict question, after that question. The handout gives them a page.
    written_answers: list[str] = field(default_factory=list)

    def pause(self) -> None:
        """What is added next waits for a key, unless nothing has been shown since the last one."""
        if self.steps[-1] or (self.opens_section and len(self.steps) == 1):
            self.steps.append([])

    def add(self, part: Part) -> None:
        if not part.html.strip():
            return
        if part.secret and not any(shown.secret for shown in self.steps[-1]):
            self.pause()
        self.steps[-1].append(part)


def deck(lesson: NotebookNode, name: str) -> str:
    """The page slides/`name`.html."""
    is_cut_by_author = plain_notebook.has_slide_types(lesson)
    return render(
        "deck.html",
        course=files.course_title(),
        name=name,
        title=cells.title(lesson),
        slides=cut(lesson if is_cut_by_author else plain_notebook.with_slide_types(lesson)),
        shrink_to_fit=not is_cut_by_author,
    )


def linked_files(page: str) -> list[Path]:
    """The pictures and data files that a deck shows or links to, relative to the course folder."""
    linked = {Path(unquote(html.unescape(address))) for _, address in ADDRESS.findall(page)}
    return [file for file in files.companions() if ".." / file in linked]


def cut(lesson: NotebookNode) -> list[Slide]:
    """The lesson's slides, as its cells' slide types describe them."""
    slides: list[Slide] = []
    section = ""
    question = ""  # the last Predict question, until an answer in the notes has repeated it
    for number, cell in enumerate(lesson.cells, 1):
        kind, source = cells.slide_type(cell), cell.source
        heading = HEADINGS.match(source) if cell.cell_type == "markdown" else None
        if heading:
            section = MARKDOWN.renderInline(" · ".join(filter(None, heading.groups())))
        if kind == "skip":
            continue
        if kind in ("slide", "subslide") or not slides:
            slides.append(Slide(section, opens_section=bool(heading)))
            if heading:
                source = source[heading.end() :]
        slide = slides[-1]

        pieces = prose(source) if cell.cell_type == "markdown" else [code(cell), outputs(cell)]
        if asked := PREDICT.search("".join(pieces)):
            question = asked[0]
        if kind == "notes":
            slide.notes += pieces
            if cells.is_answer(cell):
                slide.written_answers += [question, *pieces]
                question = ""
        else:
            show(slide, cell, number, pieces)
    return without_empty(slides)


def show(slide: Slide, cell: NotebookNode, number: int, pieces: list[str]) -> None:
    """Put a cell's pieces of HTML on the slide. A fragment and an answer each wait for a key."""
    kind, secret = cells.slide_type(cell), cells.is_answer(cell)
    if kind == "fragment":
        slide.pause()
    if cell.cell_type == "markdown":
        for text in pieces:
            if text.startswith('<div class="answer">'):
                slide.pause()
            slide.add(Part(number, text, secret))
    else:
        source, results = pieces
        # Code may belong to the question. On a step of its own, it comes with its result.
        has_own_step = kind in ("slide", "subslide", "fragment")
        slide.add(Part(number, source, secret and has_own_step))
        slide.add(Part(number, results, secret))


def without_empty(slides: list[Slide]) -> list[Slide]:
    """Leave out the slides that show nothing. Their notes go to the slide before."""
    kept: list[Slide] = []
    for slide in slides:
        if slide.opens_section or any(slide.steps):
            kept.append(slide)
        elif kept:
            kept[-1].notes += slide.notes
            kept[-1].written_answers += slide.written_answers
    return kept


def prose(source: str) -> list[str]:
    """HTML in pieces, of which each folded answer is one."""
    text = PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', MARKDOWN.render(source))
    text = re.sub(r"<p>(?=<strong>(Predict|\d+)\.</strong>)", '<p class="question">', text)
    text = ADDRESS.sub(from_slides_folder, text)
    text = re.sub(r'href="([^":]+)\.ipynb', r'href="../\1.html', text)
    text = re.sub(r'href="(?:\.\./docs/)?(glossary|classifiers)\.md', r'href="../\1.html', text)
    unfolded = r'<div class="answer"><span class="label">\1</span>\2</div>'
    return [ANSWER.sub(unfolded, piece) for piece in re.split(r"(?s)(<details>.*?</details>)", text)]


def from_slides_folder(link: re.Match[str]) -> str:
    """Point a link to a picture or a data file one folder up, since the decks are in slides/."""
    attribute, address = link.groups()
    if address.endswith((".ipynb", ".md")):  # These become pages.
        return link[0]
    return f'{attribute}="../{address}'


def code(cell: NotebookNode) -> str:
    shown = [output.get("data", {}) for output in cell.get("outputs", [])]
    if cells.is_hidden(cell) or any("image/png" in data or "text/html" in data for data in shown):
        return ""  # A figure or a table gets the slide to itself.
    source = cell.source.replace("\n\n\n", "\n\n").strip()
    colored = pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).splitlines()
    # A line that is too long goes on below, further in than it began.
    lines = (
        f'<span class="line" style="--indent: {len(line) - len(line.lstrip())}ch">{markup}\n</span>'
        for line, markup in zip(source.splitlines(), colored, strict=True)
    )
    return listing("code", source, "".join(lines))


def outputs(cell: NotebookNode) -> str:
    results = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            results.append(cells.figure(cell, output))
        elif "text/html" in data:
            results.append(data["text/html"])
        elif "text/markdown" in data or "text/latex" in data:
            results += prose(data.get("text/markdown") or data["text/latex"])
        else:
            text = printed(output)
            results.append(listing("output", text, html.escape(text.rstrip())))
    return "".join(results)


def printed(output: NotebookNode) -> str:
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}"
    if output.output_type == "stream":
        return str(output.text)
    return str(output.data.get("text/plain", ""))


def listing(kind: str, text: str, markup: str) -> str:
    """The letters are as wide as the longest line allows, within the limits that the style sheet sets."""
    columns = max(1, *map(len, text.split("\n")))
    letter_width = LINE_WIDTH // columns  # in whole pixels, since WebKit may round it up
    return f'<pre class="{kind}" style="--letter-width: {letter_width}px">{markup}</pre>'
