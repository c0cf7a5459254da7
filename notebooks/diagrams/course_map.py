"""The map of the course, read from the lessons themselves."""

import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from matplotlib.axes import Axes

from lecture_engine import resources
from lecture_lib.plots import Picture
from lecture_lib.plots.diagrams import GREEN, PURPLE, RED, diagram, node
from lecture_lib.plots.style import CLASS_COLORS, INK, MUTED, SERIES, shorten

LINES = {
    "examples": ("Part one: learn from the examples directly", PURPLE),
    "probability": ("Part two: learn a probability model of each class", GREEN),
    "map": ("Both", INK),
    "training": ("Training and features", RED),
    "text": ("Text", SERIES[3][0]),
    "table": ("Tables", SERIES[4][0]),
    "methods": ("More methods", CLASS_COLORS[0]),
    "further topics": ("Numbers, clusters", CLASS_COLORS[8]),
}
PER_ROW, ACROSS, DOWN = 9, 1.13, 1.66  # Stops in a row, and inches between stops and between rows.


@dataclass
class Stop:
    number: str
    name: str
    line: str
    needs: list[str]


def read_stop(path: Path) -> Stop:
    """Without `course` metadata, a lesson is named after its file and joins a line of its own."""
    notebook = json.loads(path.read_bytes())
    number, _, name = path.stem.partition("_")
    course = {"stop": name.replace("_", " "), "line": "more"} | notebook["metadata"].get("course", {})
    opening = "".join(line for cell in notebook["cells"][:1] for line in cell["source"])
    needs = re.findall(r"\]\((\d+)_\w+\.ipynb", opening.partition("*Needs:*")[2])
    return Stop(number, course["stop"], course["line"], sorted(set(needs)))


def describe(stop: Stop) -> str:
    if not stop.needs:
        return f"{stop.number} {stop.name}."
    return f"{stop.number} {stop.name}, after {' '.join(stop.needs)}."


def in_rows(lines: list[list[Stop]]) -> list[list[Stop]]:
    """Each line goes into the lowest row that has room for it, so that the map fits on a slide."""
    rows: list[list[Stop]] = []
    for stops in lines:
        for start in range(0, len(stops), PER_ROW):
            piece = stops[start : start + PER_ROW]
            with_room = [row for row in rows if len(row) + len(piece) <= PER_ROW]
            if with_room:
                with_room[-1].extend(piece)
            else:
                rows.append(piece)
    return rows


def course_map() -> Picture:
    """Every lesson as a stop on its line, above the lessons that its opening says it needs."""
    lines: dict[str, list[Stop]] = {}
    for stop in map(read_stop, sorted(resources.bundled("notebooks").glob("[0-9]*.ipynb"))):
        lines.setdefault(stop.line, []).append(stop)
    rows = in_rows(list(lines.values()))

    def draw(ax: Axes) -> None:
        for i, row in enumerate(rows):
            for j, stop in enumerate(row):
                x, y = (j + 0.5) * ACROSS, (len(rows) - i) * DOWN - 0.65
                heading, color = LINES.get(stop.line, (shorten(stop.line.capitalize(), 8), MUTED))
                if j and row[j - 1].line == stop.line:
                    ax.plot([x - ACROSS, x], [y, y], color=color, lw=5, zorder=1)
                if stop is lines[stop.line][0]:
                    ax.text(x - 0.25, y + 0.33, heading, color=color, size=13, weight="bold")
                node(ax, x, y, stop.number, color)
                name = textwrap.wrap(stop.name, 11, max_lines=2, placeholder="…", break_long_words=False)
                ax.text(x, y - 0.3, "\n".join(name), ha="center", va="top", linespacing=1)
                needs = textwrap.fill(" ".join(["←", *stop.needs]), 15) if stop.needs else ""
                ax.text(x, y - 0.35 - 0.18 * len(name), needs, ha="center", va="top", size=10.5, color=MUTED)

    listing = " ".join(describe(stop) for stops in lines.values() for stop in stops)
    title = "The lessons, and under each (←) those that it builds on"
    return diagram(title, f"A map of lines and stops. {listing}", draw, (PER_ROW * ACROSS, len(rows) * DOWN))
