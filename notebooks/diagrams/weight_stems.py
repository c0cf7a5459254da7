"""A diagram for lesson 24."""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.plots import Panel, Picture
from lecture_lib.plots.diagrams import PURPLE, RED
from lecture_lib.plots.style import MUTED, key


def weight_stems(w: np.ndarray, real: int, *, reach: float, title: str) -> Picture:
    """A stem for each weight that is not 0. The first `real` columns are real, and the others are noise."""
    kept = np.flatnonzero(w)
    groups = [
        ("real column", kept[kept < real], RED, "s"),
        ("column of noise", kept[kept >= real], PURPLE, "o"),
    ]

    # The real columns get the left 30% of the axis, so that a reader can count their stems.
    places = np.concatenate([np.linspace(0.03, 0.27, real), np.linspace(0.33, 0.98, len(w) - real)])

    def draw(ax: Axes) -> None:
        ax.axhline(0, color=MUTED, lw=1)
        ax.axvspan(0, 0.3, color=RED, alpha=0.06, lw=0)
        for _, columns, color, marker in groups:
            ax.vlines(places[columns], 0, w[columns], color=color, lw=1)
            ax.plot(places[columns], w[columns], marker, color=color, markersize=3.5)
        ax.set(xlabel="column", ylabel="weight", xlim=(0, 1), ylim=(-reach, reach))
        ax.set_xticks([0.15, 0.65], [f"1 to {real}", f"{real + 1} to {len(w)}"])
        ax.tick_params(axis="x", length=0)

    legend = [key(name, color=color, marker=marker, ls="") for name, _, color, marker in groups]
    description = (
        f"Stems show the weights that are not 0: {np.sum(kept < real)} of the {real} real columns, "
        f"and {np.sum(kept >= real)} of the {len(w) - real} columns of noise."
    )
    return Picture(Panel(title, description, draw, (4.5, 3.2), (0.8, 0.6, 0.15), legend, elastic=True))
