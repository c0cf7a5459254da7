"""What the site's pages and the slides have in common: a notebook's titles, figures and hidden cells."""

import base64
import io
import re

from nbformat import NotebookNode
from PIL import Image

from .blank_margins import blank_margin, without_margin
from .web_templates import render


def is_hidden(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def is_answer(cell: NotebookNode) -> bool:
    """Whether the cell shows or states the answer to a Predict question."""
    return "reveal" in cell.metadata.get("tags", [])


def slide_type(cell: NotebookNode) -> str | None:
    kind: str | None = cell.metadata.get("slideshow", {}).get("slide_type")
    return kind


def has_slider(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"^slider\(", cell.source, re.MULTILINE))


def title(notebook: NotebookNode) -> str:
    return notebook.cells[0].source.partition("\n")[0].lstrip("# ")


def question(lesson: NotebookNode) -> str:
    """A lesson opens with its question, in bold on a line of its own."""
    found = re.search(r"^\*\*(.+)\*\*$", lesson.cells[0].source, re.MULTILINE)
    return found[1] if found else ""


def figure(cell: NotebookNode, output: NotebookNode) -> str:
    """A stored figure as HTML, below its sliders if it has any. Its alt text is the output's plain text."""
    png = base64.b64decode(output.data["image/png"])
    frames = cell.metadata.get("frames") if output is cell.outputs[-1] else None
    if frames:
        # The frames are drawn anew, perhaps from other data, so the stored picture may need more room.
        margin = min(frames.margin, blank_margin(png))
        narrower = io.BytesIO()
        without_margin(png, margin).save(narrower, "png")
        png = narrower.getvalue()
    width, height = Image.open(io.BytesIO(png)).size
    alt = output.data.get("text/plain", "")
    encoded = base64.b64encode(png).decode()
    return render("figure.html", png=encoded, alt=alt, width=width, height=height, frames=frames)
