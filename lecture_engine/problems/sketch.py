"""Axes on which a student sketches, and the model sketch on them, as SVG."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from .notation import num

CELL = 24  # the side of a square of the grid, in pixels
LEFT, TOP, RIGHT, BOTTOM = 48, 14, 16, 40  # the margins around the grid
MOST_TICKS = 25


@dataclass
class Axes:
    """A grid with a line at each of the evenly spaced ticks `x` and `y`, such as range(-4, 5).

    `given` maps a label to a point that is printed for the student. Only the model answer shows `curves`,
    each a list of points, and `marks`, which are labeled points too. Labels are plain text.
    """

    x: Sequence[float]
    y: Sequence[float]
    _: KW_ONLY
    x_label: str = "x₁"
    y_label: str = "x₂"
    given: Mapping[str, Any] = field(default_factory=dict)
    curves: Sequence[Any] = ()
    marks: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for ticks in (self.x, self.y):
            gaps = np.diff(ticks)
            if not 2 <= len(ticks) <= MOST_TICKS or gaps[0] <= 0 or not np.allclose(gaps, gaps[0]):
                raise ValueError(f"an axis takes 2 to {MOST_TICKS} evenly rising ticks, such as range(-4, 5)")

    @property
    def description(self) -> str:
        """The empty axes in words."""
        text = (
            f"Axes with {self.x_label} from {num(self.x[0])} to {num(self.x[-1])} across, "
            f"and {self.y_label} from {num(self.y[0])} to {num(self.y[-1])} upward."
        )
        for label, (x, y) in self.given.items():
            text += f" {label} is marked at ({num(x)}, {num(y)})."
        return text

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """Where a point lies, counted from the top left corner of the grid."""
        across = (x - self.x[0]) / (self.x[1] - self.x[0])
        down = (self.y[-1] - y) / (self.y[1] - self.y[0])
        return round(float(CELL * across), 1), round(float(CELL * down), 1)


def svg(axes: Axes, solved: bool) -> str:
    width, height = axes.pixel(axes.x[-1], axes.y[0])
    shapes = _grid(axes, width, height)
    points = dict(axes.given)
    if solved:
        points.update(axes.marks)
        curves = "".join(_line([axes.pixel(x, y) for x, y in curve], "black", 2.5) for curve in axes.curves)
        shapes.append(
            f'<svg width="{width}" height="{height}">{curves}</svg>'
        )  # It cuts off what is outside.
    for label, point in points.items():
        x, y = axes.pixel(*point)
        shapes += [f'<circle cx="{x}" cy="{y}" r="3.5"/>', _text(label, x + 5, y - 6, "start")]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + width + RIGHT}" '
        f'height="{TOP + height + BOTTOM}" font-family="sans-serif" font-size="11">'
        '<rect width="100%" height="100%" fill="white"/>'
        f'<g transform="translate({LEFT} {TOP})">{"".join(shapes)}</g></svg>'
    )


def _grid(axes: Axes, width: float, height: float) -> list[str]:
    shapes = []
    for tick in axes.x:
        x, _ = axes.pixel(tick, 0)
        shapes.append(_line([(x, 0), (x, height)], "#555" if tick == 0 else "#bbb", 0.8))
        shapes.append(_text(num(tick).replace("-", "−"), x, height + 15, "middle"))
    for tick in axes.y:
        _, y = axes.pixel(0, tick)
        shapes.append(_line([(0, y), (width, y)], "#555" if tick == 0 else "#bbb", 0.8))
        shapes.append(_text(num(tick).replace("-", "−"), -6, y + 4, "end"))
    shapes.append(_text(axes.x_label, width / 2, height + 33, "middle"))
    shapes.append(f'<g transform="rotate(-90)">{_text(axes.y_label, -height / 2, -34, "middle")}</g>')
    return shapes


def _line(points: Sequence[tuple[float, float]], color: str, width: float) -> str:
    corners = " ".join(f"{x},{y}" for x, y in points)
    return f'<polyline points="{corners}" fill="none" stroke="{color}" stroke-width="{width}"/>'


def _text(text: str, x: float, y: float, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{html.escape(text)}</text>'
