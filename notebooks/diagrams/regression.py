"""A diagram for lesson 24."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lecture_lib.plots import Panel, Picture
from lecture_lib.plots.style import MUTED, class_color, class_marker, key, number, series_styles

DASHES = ["-", "--", ":", "-."]


def regression(
    x: np.ndarray,
    y: np.ndarray,
    curves: Mapping[str, tuple[np.ndarray, np.ndarray]],
    *,
    title: str,
    labels: tuple[str, str] = ("x", "y"),
    limits: tuple[float, float] | None = None,
    predictions: np.ndarray | None = None,
    classes: np.ndarray | None = None,
    circled: Sequence[int] = (),
) -> Picture:
    """Points (x, y), under named curves that are each given by their own x and y.

    `limits` fix the vertical range. With `predictions`, each point's residual is drawn. With `classes`,
    the points and the curves have the colors of classes 0, 1, … The points at `circled` get a ring.
    """
    styles = []
    for i, (color, _) in zip(range(len(curves)), series_styles(), strict=False):
        if classes is None:
            styles.append({"color": color, "ls": DASHES[i % len(DASHES)]})
        else:
            styles.append({"color": class_color(i), "marker": class_marker(i)})
    legend = [key(name, **style) for name, style in zip(curves, styles, strict=True)]
    size = 4.5 if len(x) > 50 else 8

    def draw(ax: Axes) -> None:
        if predictions is not None:
            ax.vlines(x, y, predictions, color=MUTED, lw=0.7, alpha=0.6)
        if classes is None:
            ax.plot(x, y, "o", color=MUTED, markersize=size, mec="w", mew=0.4)
        else:
            for c in np.unique(classes):
                own = classes == c
                ax.plot(x[own], y[own], class_marker(c), color=class_color(c), ms=size, mew=0, alpha=0.55)
        for i in circled:
            ax.plot(x[i], y[i], "o", markersize=16, markerfacecolor="none", mec=MUTED, mew=1.5)
        for (along, heights), style in zip(curves.values(), styles, strict=True):
            ax.plot(along, heights, color=style["color"], ls=style.get("ls", "-"), lw=2.5)
        ax.set(xlabel=labels[0], ylabel=labels[1], ylim=limits)
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(lambda value, _: number(value))

    description = f"A plot of {labels[1]} against {labels[0]}, with {len(x):,} points."
    if curves:
        description += f" Curves: {'; '.join(curves)}."
    if predictions is not None:
        description += " A vertical line joins each point to its prediction."
    legend = legend if len(legend) > 1 else []
    return Picture(Panel(title, description, draw, (6.8, 3.5), (1.0, 0.6, 0.2), legend, elastic=True))
