"""A diagram for lesson 25."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.plots import Panel, Picture
from lecture_lib.plots.diagrams import PURPLE
from lecture_lib.plots.style import INK


def density_estimates(
    values: np.ndarray, x: np.ndarray, heights: Mapping[str, np.ndarray], *, label: str, title: str
) -> Picture:
    """A panel for each named curve over `x`, all on one scale. Short lines mark the `values`."""
    top = 1.08 * max(height.max() for height in heights.values())

    def panel(name: str, first: bool) -> Panel:
        def draw(ax: Axes) -> None:
            ax.fill_between(x, heights[name], color=PURPLE, alpha=0.15, lw=0)
            ax.plot(x, heights[name], color=PURPLE)
            ax.vlines(values, 0, 0.04 * top, color=INK, lw=0.7, alpha=0.3)
            ax.set(xlim=(x[0], x[-1]), ylim=(0, top), xlabel=label)
            if first:
                ax.set_ylabel("density")
            else:
                ax.set_yticks([])

        description = f"A curve over the {label} of {len(values):,} examples."
        return Panel(name, description, draw, (2.3, 2.6), (0.9 if first else 0.15, 0.6, 0.1), elastic=True)

    return Picture(*(panel(name, i == 0) for i, name in enumerate(heights)), title=title)
