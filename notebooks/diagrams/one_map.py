"""A diagram for lessons 14 and 25."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from lecture_lib.plots import Picture
from lecture_lib.plots.diagrams import GREEN, PURPLE, RED, diagram
from lecture_lib.plots.style import INK, MUTED


def one_map(*, mixtures: bool = False) -> Picture:
    """The course's classifiers along three choices. Lesson 25's `mixtures` replace the dotted boxes."""
    stops = [
        (0.9, 0.95, "1-NN", "all examples"),
        (2.7, 0.95, "prototypes", "a few per class"),
        (4.5, 0.95, "nearest mean", "one per class, σ²I"),
        (4.5, 2.45, "shared diagonal", "linear borders"),
        (4.5, 3.95, "naive Bayes", "order 0"),
        (6.7, 3.95, "Gaussian chains", "order 1, 2, …"),
        (8.9, 3.95, "full Gaussian (QDA)", "order D − 1"),
        (8.9, 2.45, "LDA", "linear borders"),
    ]
    beside = [
        (0.9, 2.45, "kNN", "k examples vote", (0.9, 0.95)),
        (8.9, 0.95, "trained linear", "same form, no density", (8.9, 2.45)),
        (1.9, 3.95, "discrete chains", "orders 0, 1, … on symbols", (4.5, 3.95)),
    ]

    def draw_choices(ax: Axes) -> None:
        ax.plot([0.9, 4.5], [0.95, 0.95], color=PURPLE, lw=5)
        ax.plot([4.5, 8.9, np.nan, 4.5, 8.9], [3.95, 3.95, np.nan, 2.45, 2.45], color=GREEN, lw=5)
        ax.plot([4.5, 4.5, np.nan, 8.9, 8.9], [0.95, 3.95, np.nan, 2.45, 3.95], color=RED, lw=5)
        ax.text(2.7, 0.2, "← more prototypes per class", color=PURPLE, weight="bold", ha="center")
        ax.text(6.7, 4.5, "higher order of dependency →", color=GREEN, weight="bold", ha="center")
        ax.text(4.65, 3.2, "↑ classes share less", color=RED, weight="bold", va="center")
        ax.text(4.65, 1.7, "↑ features share less", color=RED, weight="bold", va="center")
        for x, y, name, remark in stops:
            _box(ax, x, y, name, remark, "-")

    def draw_relatives(ax: Axes) -> None:
        draw_choices(ax)
        for x, y, name, remark, (to_x, to_y) in beside:
            ax.plot([x, to_x], [y, to_y], color=MUTED, lw=1.5, ls=":")
            _box(ax, x, y, name, remark, ":")

    def draw_mixtures(ax: Axes) -> None:
        draw_choices(ax)
        ax.plot([0.9, 4.5], [3.95, 3.95], color=PURPLE, lw=5)
        ax.text(2.7, 4.5, "← more components per class", color=PURPLE, weight="bold", ha="center")
        for x, name, remark, change in [
            (0.9, "Parzen windows", "one per example", "very narrow\nwindows"),
            (2.7, "mixtures", "a few per class", "one very small\nshared variance"),
        ]:
            arrow = {"arrowstyle": "-|>", "color": MUTED, "lw": 1.5}
            ax.annotate("", (x, 1.32), (x, 3.6), arrowprops=arrow)
            ax.text(x, 2.45, change, color=MUTED, size=10.5, ha="center", va="center", backgroundcolor="w")
            _box(ax, x, 3.95, name, remark, "-", fill="#fff0c8")

    choices = (
        "More prototypes lead from nearest mean to 1-NN. Less sharing leads from nearest mean to a shared "
        "diagonal and on to naive Bayes. A higher order leads from naive Bayes through the chains to the "
        "full Gaussian, and from the shared diagonal to LDA."
    )
    if mixtures:
        title, draw = "Mixtures lie between naive Bayes and Parzen windows", draw_mixtures
        others = (
            "More components lead from naive Bayes through mixtures to Parzen windows. With a very small "
            "shared variance, mixtures become prototypes, and Parzen windows become 1-NN."
        )
    else:
        title, draw = "Three choices connect the classifiers that we have met so far", draw_relatives
        others = (
            "kNN sits beside 1-NN, the trained linear classifier beside LDA, and the discrete chains beside "
            "naive Bayes."
        )
    return diagram(title, f"{choices} {others}", draw, (10, 4.8))


def _box(ax: Axes, x: float, y: float, name: str, remark: str, dashes: str, fill: str = "w") -> None:
    half = 0.043 * max(len(name) * 1.2, len(remark) * 0.98, 12)
    outline: dict[str, Any] = {"fc": fill, "ec": INK, "ls": dashes, "lw": 1.5, "zorder": 3}
    ax.add_patch(FancyBboxPatch((x - half, y - 0.28), 2 * half, 0.56, "round,pad=0.06", **outline))
    ax.text(x, y + 0.05, name, ha="center", size=11.5, weight="bold", zorder=4)
    ax.text(x, y - 0.2, remark, ha="center", size=10.5, color=MUTED, zorder=4)
