"""Curves, bars and distributions."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullLocator

from .picture import LETTER, Panel, Picture
from .style import INK, MUTED, WRONG, class_color, class_name, key, number, one_each, series_styles, shorten

SIZE, MARGINS = (6.8, 3.7), (1.0, 0.6, 0.3)
LEVEL_DASHES: list[Any] = [":", "--", "-.", (0, (8, 2)), (0, (4, 1.5, 1, 1.5, 1, 1.5)), (0, (1, 4))]


def curves(
    x: Any,
    series: Mapping[str, Any],
    *,
    title: str,
    labels: tuple[str, str],
    log: str = "",
    percent: bool = False,
    levels: Mapping[str, float] | None = None,
    mark: float | None = None,
    limits: tuple[float, float] | None = None,
    classes: bool = False,
) -> Picture:
    """Named curves over x. A series with a column per repeat is drawn as dots, with mean and spread.

    `log` holds "x", "y" or both. `levels` are named horizontal lines, `mark` is a vertical one, and
    `limits` fix the vertical range. An x of strings is spaced evenly. With `classes`, the curves are
    classes 0, 1, … A NaN within a series breaks its line.
    """
    x = np.asarray(x)
    names = x.tolist() if x.dtype.kind == "U" else [number(value) for value in x]
    at = np.arange(len(x)) if x.dtype.kind == "U" else x
    show = _percent if percent else number
    for name, values in series.items():
        one_each(values, f"values of {name!r}", x, "values of x")
    repeats = {name: np.asarray(values, dtype=float).reshape(len(x), -1) for name, values in series.items()}
    styles: list[dict[str, Any]] = [
        {
            "color": class_color(i) if classes else color,
            "marker": marker if len(x) <= 25 else "",
            "ls": "--" if len(x) > 25 and i % 2 else "-",
        }
        for i, (_, (color, marker)) in enumerate(zip(series, series_styles(), strict=False))
    ]
    legend = [key(name, **style) for name, style in zip(series, styles, strict=True)]
    lines = list(zip((levels or {}).items(), cycle(LEVEL_DASHES), strict=False))
    legend += [key(name, color=MUTED, ls=dashes, lw=1.5) for (name, _), dashes in lines]

    def draw(ax: Axes) -> None:
        for values, style in zip(repeats.values(), styles, strict=True):
            mean, spread = values.mean(axis=1), values.std(axis=1)
            if values.shape[1] > 1:
                ax.fill_between(at, mean - spread, mean + spread, color=style["color"], alpha=0.12, lw=0)
                ax.plot(
                    at, values, style["marker"] or ".", color=style["color"], alpha=0.4, markersize=4, mew=0
                )
            ax.plot(at, mean, **style)
        for (_, level), dashes in lines:
            ax.axhline(level, color=MUTED, ls=dashes, lw=1.5)
        if mark is not None:
            ax.axvline(mark, color=INK, lw=1)
        ax.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
        ax.set(xlabel=labels[0], ylabel=labels[1], ylim=limits)
        if percent and ax.get_ylim()[1] > 1:  # No share passes 100%, but a marker there needs room.
            ax.set_ylim(top=1 + 0.025 * (1 - ax.get_ylim()[0]))
        _ticks(ax.xaxis, number)
        _ticks(ax.yaxis, _tick_percent if percent else number)
        if x.dtype.kind == "U" or (len(x) <= 12 and _spread_out(np.log(at) if "x" in log else at)):
            ax.set_xticks(at, names)
        ax.grid(axis="y")

    sentences = [f"A plot of {labels[1]} against {labels[0]}, from {names[0]} to {names[-1]}."]
    for name, values in repeats.items():
        mean = values.mean(axis=1)
        turns = [f", peaks at {show(np.nanmax(mean))}", f", dips to {show(np.nanmin(mean))}"]
        turns = [turn for turn in turns if turn.split()[-1] not in (show(mean[0]), show(mean[-1]))]
        sentences.append(f"{name}: starts at {show(mean[0])}{''.join(turns)} and ends at {show(mean[-1])}.")
    legend = legend if len(legend) > 1 else []
    return Picture(Panel(title, " ".join(sentences), draw, SIZE, MARGINS, legend, elastic=True))


def bars(
    values: Mapping[str, float], *, title: str, label: str, percent: bool = False, errors: Any = None
) -> Picture:
    """A horizontal bar for each name, with its value written at the end."""
    show = _percent if percent else number
    names, lengths = [shorten(name, 36) for name in values], np.array(list(values.values()), dtype=float)
    ends = lengths + (0 if errors is None else np.asarray(errors))

    def draw(ax: Axes) -> None:
        ax.barh(range(len(names)), lengths, 0.65, xerr=errors, color="#8f86c0", ecolor=INK, capsize=3)
        for i, (length, end) in enumerate(zip(lengths, ends, strict=True)):
            ax.annotate(show(length), (max(end, 0), i), (5, 0), textcoords="offset points", va="center")
        ax.set_yticks(range(len(names)), names, size=12)
        ax.set(xlabel=label, xlim=(min(0, 1.1 * lengths.min()), 1.08 * max(ends.max(), 0) or 1))
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.tick_params(axis="y", length=0)
        _ticks(ax.xaxis, _tick_percent if percent else number)

    listing = "; ".join(f"{name}: {show(value)}" for name, value in values.items())
    size = 5.2, 0.2 + len(names) * (0.55 if len(names) < 6 else 0.4)
    margins = 0.3 + 12 * LETTER * max(map(len, names)), 0.6, 0.7
    return Picture(Panel(title, f"Bars of {label}. {listing}.", draw, size, margins, elastic=True))


def histograms(
    series: Mapping[str, Any],
    *,
    title: str,
    label: str,
    percent: bool = False,
    bins: Any = 30,
    mark: float | None = None,
    classes: bool = False,
) -> Picture:
    """How each named set of values is spread. With `classes`, the sets are classes 0, 1, …"""
    edges = np.histogram_bin_edges(np.concatenate(list(series.values())), bins)
    colors = [
        class_color(c) if classes else color
        for c, (color, _) in zip(range(len(series)), series_styles(), strict=False)
    ]
    dashes = ["-", "--", ":", "-."] * len(series)
    names = [shorten(name, 40) for name in series]
    legend = [key(name, color=color, ls=ls) for name, color, ls in zip(names, colors, dashes, strict=False)]

    def draw(ax: Axes) -> None:
        for values, color, ls in zip(series.values(), colors, dashes, strict=False):
            shares = np.histogram(values, edges)[0] / max(1, len(values))
            ax.stairs(shares, edges, color=color, fill=True, alpha=0.2)
            ax.stairs(shares, edges, color=color, ls=ls, lw=2)
        if mark is not None:
            ax.axvline(mark, color=INK, lw=1.5)
        ax.set(xlabel=label, ylabel="share of cases")
        _ticks(ax.xaxis, _tick_percent if percent else number)
        _ticks(ax.yaxis, _tick_percent)

    show = _percent if percent else number
    medians = "; ".join(f"{name}: {show(np.median(v))}" for name, v in series.items() if len(v))
    description = f"Histograms of {label}, with these medians. {medians}."
    return Picture(
        Panel(title, description, draw, SIZE, MARGINS, legend if len(legend) > 1 else [], elastic=True)
    )


def densities(
    x: Any,
    heights: Any,
    *,
    title: str,
    labels: tuple[str, str],
    names: Sequence[str] | None = None,
    decisions: Any = None,
    mark: float | None = None,
) -> Picture:
    """A curve per class (the columns of `heights`). Given a decision for each x, the errors are shaded.

    `mark` is a vertical line.
    """
    columns = np.asarray(heights).T
    legend = [
        key(class_name(c, names), color=class_color(c), ls="--" if c % 2 else "-")
        for c in range(len(columns))
    ]
    peaks = [
        f"{class_name(c, names)} is highest at {x[h.round(9).argmax()]:.1f}" for c, h in enumerate(columns)
    ]
    description = f"Curves of {labels[1]} against {labels[0]}: {'; '.join(peaks)}."
    if decisions is not None:
        decisions = np.asarray(decisions, dtype=int)
        borders = x[1:][np.diff(decisions) != 0]
        legend.append(key("errors", color=WRONG, marker="s", ls="", markersize=10, alpha=0.45))
        legend.append(key("decision changes", color=INK, lw=1))
        description += f" The decision changes at {' and '.join(f'{b:.1f}' for b in borders) or 'no point'}."

    def draw(ax: Axes) -> None:
        for c, height in enumerate(columns):
            ax.plot(x, height, color=class_color(c), ls="--" if c % 2 else "-", lw=2.5)
            if decisions is not None:
                ax.fill_between(x, height, where=decisions != c, color=WRONG, alpha=0.35, lw=0)
        for border in [] if decisions is None else borders:
            ax.axvline(border, color=INK, lw=1)
        if mark is not None:
            ax.axvline(mark, color=INK, lw=1)
        ax.set(xlabel=labels[0], ylabel=labels[1], xlim=(x[0], x[-1]), ylim=(0, None))

    return Picture(Panel(title, description, draw, SIZE, MARGINS, legend, elastic=True))


def _percent(share: float) -> str:
    return f"{share:.1%}"


def _tick_percent(share: float) -> str:
    return f"{round(100 * share, 6):g}%"


def _spread_out(at: np.ndarray) -> bool:
    return len(at) < 2 or np.abs(np.diff(at)).min() > 0.05 * np.ptp(at)


def _ticks(axis: Axis, show: Any) -> None:
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(lambda value, _: show(value))
