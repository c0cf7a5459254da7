"""A diagram for lesson 25."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.plots import Picture, plane
from lecture_lib.plots.style import INK, key


def hard_clusters(
    X: np.ndarray, clusters: np.ndarray, centers: np.ndarray, *, title: str, labels: tuple[str, str]
) -> Picture:
    """The first two features of standardized points, colored by cluster, and those of the centers."""
    names = [f"cluster {j + 1}" for j in range(len(centers))]
    (points,) = plane(X[:, :2], clusters, names=names, labels=labels, reach=3.2, title=title).panels

    def draw(ax: Axes) -> None:
        points.draw(ax)
        ax.plot(centers[:, 0], centers[:, 1], "X", color=INK, markersize=13, mec="w", mew=1.2)

    legend = [*points.legend, key("center", color=INK, marker="X", markersize=10, mew=0, ls="")]
    description = f"{points.description} Crosses mark the centers."
    return Picture(replace(points, draw=draw, legend=legend, description=description))
