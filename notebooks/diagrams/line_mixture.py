"""A diagram for lesson 25."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy.stats import norm

from lecture_lib.plots import Panel, Picture
from lecture_lib.plots.style import INK, class_color, key

Component = tuple[float, np.ndarray, np.ndarray]  # Its weight, mean and covariance.


def line_mixture(X: np.ndarray, mixture: Sequence[Component], *, top: float, title: str) -> Picture:
    """A few points with one feature, under a mixture's density and its parts. The view ends at `top`."""
    x = np.linspace(X.min() - 2.5, X.max() + 2.5, 1_001)
    parts = []
    for weight, mean, covariance in mixture:
        parts.append(weight * norm.pdf(x, np.ravel(mean)[0], np.sqrt(np.ravel(covariance)[0])))

    def draw(ax: Axes) -> None:
        for j, part in enumerate(parts):
            ax.fill_between(x, part, color=class_color(j), alpha=0.2, lw=0)
            ax.plot(x, part, color=class_color(j), lw=2.5)
        ax.plot(x, np.sum(parts, axis=0), color=INK, lw=1.3, ls="--")
        ax.plot(X[:, 0], np.zeros(len(X)), "o", color=INK, markersize=9, mec="w", clip_on=False, zorder=3)
        ax.set(xlim=(x[0], x[-1]), ylim=(0, top), xticks=X[:, 0], xlabel="x", ylabel="density")

    legend = [key(f"component {j + 1} × its weight", color=class_color(j)) for j in range(len(parts))]
    legend.append(key("their sum, p(x)", color=INK, lw=1.3, ls="--"))
    peaks = " and ".join(f"{np.ravel(mean)[0]:.1f}" for _, mean, _ in mixture)
    description = f"{len(X)} points on a line, under bell curves with their peaks at {peaks}."
    return Picture(Panel(title, description, draw, (4.3, 2.6), (0.8, 0.6, 0.15), legend, elastic=True))
