"""A diagram for lesson 22."""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.plots import Panel, Picture
from lecture_lib.plots.style import MUTED, class_color, class_marker


def weights_by_lead(
    leads: np.ndarray, alpha: np.ndarray, y: np.ndarray, *, limit: float, title: str
) -> Picture:
    """The weight of each training example against its lead. The labels `y` are −1 and +1."""

    def draw(ax: Axes) -> None:
        ax.axvline(1, color=MUTED, ls="--", lw=1)
        for c, label in enumerate((-1, 1)):
            chosen = y == label
            ax.plot(
                leads[chosen], alpha[chosen], class_marker(c), color=class_color(c), ms=6, mec="w", mew=0.4
            )
        ax.set_yticks([0, limit], ["0", "limit"])
        ax.set(xlabel="lead", ylabel="weight α", ylim=(-0.08 * limit, 1.08 * limit))

    description = "A plot of each example's weight against its lead. A dashed line marks the lead 1."
    return Picture(Panel(title, description, draw, (4.2, 4.3), (1.0, 0.6, 0.15), elastic=True))
