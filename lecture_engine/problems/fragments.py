"""The pieces of HTML from which every output puts a problem together."""

import base64
import html
import io

from PIL import Image, ImageOps

from lecture_engine.markdown_to_html import Formula, mathml, paragraphs, phrase

from .description import Choice, Number, Part, Problem, Written
from .sketch import svg


def png(problem: Problem) -> bytes:
    """The problem's picture, with no empty margin, for a phone, and few colors, for a small bank."""
    assert problem.picture
    drawn = Image.open(io.BytesIO(problem.picture().png(quick=True))).convert("RGB")
    cropped = ImageOps.expand(drawn.crop(ImageOps.invert(drawn).getbbox()), border=8, fill="white")
    file = io.BytesIO()
    cropped.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(file, "png")
    return file.getvalue()


def statement(problem: Problem, formula: Formula = mathml, picture_address: str | None = None) -> str:
    """The text and the picture. Without an address, the picture is embedded."""
    text = paragraphs(problem.text, formula)
    if not problem.picture:
        return text
    address = picture_address or f"data:image/png;base64,{base64.b64encode(png(problem)).decode()}"
    alt = html.escape(" ".join(problem.alt.split()))
    return f'{text}\n<p><img src="{html.escape(address)}" alt="{alt}" style="max-width: 100%"></p>'


def label(problem: Problem, index: int) -> str:
    """The letter that stands before a part, where there are several."""
    return f"({'abc'[index]}) " if len(problem.parts) > 1 else ""


def question(problem: Problem, index: int, formula: Formula = mathml) -> str:
    return paragraphs(label(problem, index) + problem.parts[index].prompt, formula)


def answer(part: Part, formula: Formula = mathml) -> str:
    return phrase(part.written(part.answer), formula)


def axes(part: Part, solved: bool = False) -> str:
    """The axes for a sketch, if the part has any: empty, or with the model sketch."""
    if not isinstance(part, Written) or part.axes is None:
        return ""
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg(part.axes, solved).encode()).decode()}"
    alt = "The sketch that the model answer describes." if solved else part.axes.description
    return f'<p class="axes"><img src="{address}" alt="{html.escape(alt)}" style="max-width: 100%"></p>'


def criteria(part: Written, formula: Formula = mathml) -> list[str]:
    """Each line of the rubric."""
    return [
        f"<strong>{points(criterion.points)}:</strong> {phrase(criterion.shows, formula)} "
        f"<em>Not enough:</em> {phrase(criterion.not_enough, formula)}"
        for criterion in part.rubric
    ]


def rubric(part: Written, formula: Formula = mathml) -> str:
    items = "".join(f"<li>{line}</li>" for line in criteria(part, formula))
    return f'<ul class="rubric">{items}</ul>'


def worked_part(part: Part, formula: Formula = mathml) -> str:
    """The steps and the answer. For a written part it is the model answer, without the rubric."""
    if isinstance(part, Written):
        return paragraphs(part.solution, formula) + axes(part, solved=True)
    return f"{paragraphs(part.solution, formula)}\n<p><strong>Answer:</strong> {answer(part, formula)}</p>"


def worked_solution(problem: Problem, formula: Formula = mathml) -> str:
    """Each part's steps and answer, or its model answer."""
    pieces = []
    for index, part in enumerate(problem.parts):
        steps = worked_part(part, formula)
        if letter := label(problem, index):
            if not steps.startswith("<p>"):
                steps = f"<p></p>{steps}"
            steps = steps.replace("<p>", f"<p><strong>{letter}</strong>", 1)
        pieces.append(steps)
    return "\n".join(pieces)


def mistakes(part: Part, formula: Formula = mathml) -> str:
    """A list of the wrong answers to expect, each with its cause."""
    items = [
        f"<li>{phrase(part.written(wrong), formula)}: {phrase(cause, formula)}</li>"
        for cause, wrong in part.mistakes.items()
    ]
    return f"<ul>{''.join(items)}</ul>" if items else ""


def follows(part: Number | Choice, formula: Formula = mathml) -> str:
    """The answers that follow from a wrong answer to an earlier part."""
    return "; ".join(
        phrase(f"{part.written(answer)} after {earlier}", formula) for earlier, answer in part.follows.items()
    )


def points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"
