"""A diagram for lesson 25."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from lecture_lib.plots import Panel, Picture
from lecture_lib.plots.scatter import CIRCLE
from lecture_lib.plots.style import INK, class_color, class_marker, key

Component = tuple[float, np.ndarray, np.ndarray]  # Its weight, mean and covariance.
# Blue, orange and pink. Green would look like a mix of the first two.
COLORS = [class_color(c) for c in (0, 1, 3)]


def soft_clusters(
    X: np.ndarray,
    responsibilities: np.ndarray,
    mixture: Sequence[Component],
    *,
    title: str,
    labels: tuple[str, str],
) -> Picture:
    """Standardized points in the plane, and up to three components' ellipses at two standard deviations.

    A point mixes the components' colors by its responsibilities, and has the marker of the largest.
    """
    components = range(len(mixture))
    colors = (responsibilities @ np.array([to_rgb(COLORS[j]) for j in components])).clip(0, 1)
    largest = responsibilities.argmax(axis=1)

    def draw(ax: Axes) -> None:
        for j, (_, mean, covariance) in enumerate(mixture):
            own = largest == j
            ax.scatter(X[own, 0], X[own, 1], 18, colors[own], marker=class_marker(j), linewidths=0)
            outline = mean + 2 * CIRCLE @ np.linalg.cholesky(covariance).T
            ax.plot(*outline.T, color="w", linewidth=4)
            ax.plot(*outline.T, color=COLORS[j], zorder=2.1)
            ax.plot(*mean, "X", color=INK, markersize=11, mec="w", mew=1.2, zorder=2.2)
        ax.set(xlim=(-3.2, 3.2), ylim=(-2.7, 2.7), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        ax.set(xlabel=labels[0], ylabel=labels[1])
        ax.spines[:].set_visible(True)

    legend = [key(f"component {j + 1}", color=COLORS[j], marker=class_marker(j)) for j in components]
    legend.append(key("mean", color=INK, marker="X", markersize=10, mew=0, ls=""))
    description = f"{len(X):,} points, colored by their responsibilities, with {len(mixture)} ellipses."
    return Picture(Panel(title, description, draw, (6.4, 5.4), (0.8, 0.6, 0.15), legend))
