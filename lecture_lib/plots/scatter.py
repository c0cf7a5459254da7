"""Pictures of the plane: examples as points, and what a model makes of the space between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy  # Its parts, which are slow to import, load on first use.
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.ticker import MaxNLocator

from . import pixels
from .picture import Panel, Picture
from .style import INK, MUTED, class_color, class_marker, class_name, key, number, one_each, series_styles

GRID = 180
CIRCLE = np.c_[np.cos(angles := np.linspace(0, 2 * np.pi, 361)), np.sin(angles)]


def plane(
    X: Any,
    y: Any,
    model: Any = None,
    *,
    title: str,
    names: Sequence[str] | None = None,
    labels: tuple[str, str] = ("feature x₁", "feature x₂"),
    reach: float | None = None,
    equal: bool = True,
    query: Any = None,
    links: Any = (),
    ball: tuple[float, float] | None = None,
    means: Any = (),
    covariances: Any = (),
    arrows: Any = (),
    lines: Any = (),
    thumbnails: Any = (),
) -> Picture:
    """Points X with classes y (0, 1, …), over the regions of `model`, a classifier or a function.

    The view is ± `reach`, or else fits the points; `equal` gives both axes one scale. On top can go
    a `query` point with `links` to other points and an Lp `ball` (p, radius) around it; class `means`,
    their `covariances` as ellipses at two standard deviations, and `arrows` from the first mean;
    `lines` (w₁, w₂, b) where w·x + b = 0, one per class; and `thumbnails` in place of the points.
    """
    X, y, means = np.asarray(X, dtype=float), np.asarray(y, dtype=int), np.asarray(means, dtype=float)
    if X.ndim != 2 or X.shape[1] != 2:
        raise ValueError(f"a plane shows two features, but X has shape {X.shape}; pass two of its columns")
    one_each(y, "labels", X, "points")
    if len(thumbnails):
        one_each(thumbnails, "thumbnails", X, "points")
    if len(covariances):
        one_each(covariances, "covariances", means, "means")
    if query is None and (len(links) or ball):
        raise ValueError("links and a ball are drawn around a query; pass query= as well")
    low, high = _view(X if query is None else np.vstack([X, query]), reach, equal)
    ticks = np.linspace(low, high, GRID).T
    classes = np.unique(y).tolist()
    parts = [f"A plot of {len(X):,} points ({', '.join(class_name(c, names) for c in classes)})"]
    regions = None
    if model is not None:
        grid = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 2)
        regions = np.asarray(getattr(model, "predict", model)(grid), dtype=int).reshape(GRID, GRID)
        parts.append("over regions shaded by predicted class")
    markers = {c: "s" if len(thumbnails) else class_marker(c) for c in classes}
    legend = [key(class_name(c, names), color=class_color(c), marker=markers[c], ls="") for c in classes]
    legend = legend if len(classes) > 1 or names else []
    if query is not None:
        legend.append(key("query", color=INK, marker="*", markersize=12, ls=""))
        parts.append(f"with a query at ({number(query[0])}, {number(query[1])})")
    if len(means):
        legend.append(key("mean", color=INK, marker="X", markerfacecolor="white", markersize=10, ls=""))
        parts.append("with the means and their ellipses" if len(covariances) else "with the means")
    if len(lines):
        parts.append("with a straight line" if len(lines) == 1 else f"with {len(lines)} straight lines")

    def draw(ax: Axes) -> None:
        if regions is not None:
            _shade(ax, ticks, regions)
        points = float(np.clip(0.19 * ax.bbox.width / len(X) ** 0.5, 4.5, 9))
        dot: dict[str, Any] = {"markersize": points, "mec": "w", "mew": 0.4}
        for c in [] if len(thumbnails) else classes:
            ax.plot(*X[y == c].T, class_marker(c), color=class_color(c), **dot)
        for point, c, image in zip(X, y, thumbnails, strict=False):
            box = OffsetImage(pixels.to_rgb(image / 255), zoom=28 / len(image), interpolation="nearest")
            ax.add_artist(AnnotationBbox(box, point, pad=0.05, bboxprops={"ec": class_color(c), "lw": 2.5}))
        if query is not None:
            for point in links:
                ax.plot(*np.c_[query, point], color=INK, linewidth=1.3, zorder=1.9)
            if ball:
                ax.plot(*(query + ball[1] * _unit_ball(ball[0])).T, color=MUTED, linewidth=1.5, zorder=1.9)
            ax.plot(*query, "*", color=INK, markersize=17, mec="w", mew=0.6)
        for c, (mean, covariance) in enumerate(zip(means, covariances, strict=False)):
            variances, directions = np.linalg.eigh(covariance)
            outline = mean + 2 * (CIRCLE * np.sqrt(variances.clip(0))) @ directions.T
            ax.plot(*outline.T, color="w", linewidth=4)
            ax.plot(
                *outline.T,
                color=class_color(c) if len(classes) > 1 else INK,
                ls="-" if c < len(classes) else "--",
                zorder=2.1,  # Above the white edges of all the ellipses.
            )
        for arrow in arrows:
            ax.annotate(
                "", means[0] + arrow, means[0], arrowprops={"arrowstyle": "-|>", "color": INK, "lw": 2}
            )
        for c, mean in enumerate(means):
            edge = class_color(c) if len(classes) > 1 else INK
            ax.plot(*mean, "X", markerfacecolor="w", markersize=12, mec=edge, mew=2, zorder=2.2)
        for c, line in enumerate(np.asarray(lines, dtype=float)):
            _line(
                ax, line, class_color(c) if len(lines) > 1 else INK, (high - low).max() / 9 * (len(lines) > 1)
            )
        _frame(ax, low, high, labels)

    size = (8.6 if len(thumbnails) and not equal else 4.3), 4.3
    return Picture(Panel(title, ", ".join(parts) + ".", draw, size, (0.8, 0.6, 0.15), legend))


def unit_balls(ps: Sequence[float], *, title: str) -> Picture:
    """The points at distance 1 from the origin, for each p."""
    styles = list(zip(ps, series_styles(), ["-", "--", "-.", ":"] * len(ps), strict=False))
    legend = [
        key(f"p = {p:g}".replace("inf", "∞"), color=color, ls=dashes) for p, (color, _), dashes in styles
    ]

    def draw(ax: Axes) -> None:
        for p, (color, _), dashes in styles:
            ax.plot(*_unit_ball(p).T, color=color, ls=dashes, linewidth=2.5)
        ax.plot(0, 0, "*", color=INK, markersize=14)
        ax.grid()
        _frame(ax, np.full(2, -1.25), np.full(2, 1.25), ("feature x₁", "feature x₂"))

    description = f"Closed curves around the origin for {', '.join(str(k.get_label()) for k in legend)}."
    return Picture(Panel(title, description, draw, (4.2, 4.2), (0.8, 0.6, 0.15), legend))


def _unit_ball(p: float) -> np.ndarray:
    return CIRCLE / np.linalg.norm(CIRCLE, p, axis=1, keepdims=True)


def _view(X: np.ndarray, reach: float | None, equal: bool) -> tuple[np.ndarray, np.ndarray]:
    if reach:
        return np.full(2, -reach), np.full(2, reach)
    middle, spread = (X.min(axis=0) + X.max(axis=0)) / 2, np.ptp(X, axis=0)
    half = 0.57 * (np.full(2, spread.max()) if equal else spread)
    half[half == 0] = 1
    return middle - half, middle + half


def _shade(ax: Axes, ticks: np.ndarray, regions: np.ndarray) -> None:
    tints = np.array([to_rgb(class_color(c)) for c in range(regions.max() + 1)]) * 0.24 + 0.76
    ax.imshow(tints[regions], extent=(*ticks[0, [0, -1]], *ticks[1, [0, -1]]), origin="lower", aspect="auto")
    for c in np.unique(regions)[1:]:
        inside = scipy.ndimage.gaussian_filter(
            (regions == c).astype(float), 0.9
        )  # Rounds off the grid's steps.
        if inside.min() < 0.5 < inside.max():
            ax.contour(*ticks, inside, [0.5], colors=MUTED, linewidths=1.1)


def _line(ax: Axes, line: np.ndarray, color: str, arrow: float) -> None:
    w, length = line[:2], float(np.linalg.norm(line[:2]))
    if length:
        along = np.array([-w[1], w[0]]) / length
        foot = -line[2] * w / length**2 + 3 * arrow * along  # Away from the crowded center.
        ax.axline(tuple(foot), tuple(foot + along), color=color, ls="--")
        if arrow:
            style = {"arrowstyle": "-|>", "color": color, "lw": 3, "shrinkA": 0, "mutation_scale": 20}
            ax.annotate("", tuple(foot + arrow * w / length), tuple(foot), arrowprops=style)


def _frame(ax: Axes, low: np.ndarray, high: np.ndarray, labels: tuple[str, str]) -> None:
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel=labels[0], ylabel=labels[1])
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(lambda value, _: number(value))
    ax.spines[:].set_visible(True)
