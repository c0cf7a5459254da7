"""A diagram for lesson 24."""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.plots import Panel, Picture
from lecture_lib.plots.diagrams import PURPLE, RED
from lecture_lib.plots.style import FAINT, INK, MUTED, key, number


def penalty_ball(X: np.ndarray, y: np.ndarray, p: float, *, title: str) -> Picture:
    """Curves of equal squared error for two weights, and the best weights in the unit ball of Lp.

    The model is X @ w, with no bias. Its best weights without a limit must lie outside the ball.
    """

    def squared_error(weights: np.ndarray) -> np.ndarray:
        return ((y - weights @ X.T) ** 2).sum(axis=-1)

    angles = np.linspace(0, 2 * np.pi, 1441)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = circle / np.linalg.norm(circle, p, axis=1, keepdims=True)
    best = outline[squared_error(outline).argmin()]
    unlimited = np.linalg.lstsq(X, y, rcond=None)[0]
    across, up = np.meshgrid(np.linspace(-1.3, 3.7, 200), np.linspace(-1.4, 2.2, 200))
    errors = squared_error(np.stack([across, up], axis=-1))
    lowest, touching = squared_error(unlimited), squared_error(best)
    levels = lowest + (touching - lowest) * np.array([1 / 9, 4 / 9, 1])

    def draw(ax: Axes) -> None:
        ax.axhline(0, color=FAINT, lw=1.5, zorder=0)
        ax.axvline(0, color=FAINT, lw=1.5, zorder=0)
        ax.fill(*outline.T, color=PURPLE, alpha=0.15)
        ax.plot(*outline.T, color=PURPLE)
        ax.contour(across, up, errors, levels, colors=MUTED, linewidths=1.3)
        ax.plot(*unlimited, "X", color=INK, markersize=10)
        ax.plot(*best, "o", color=RED, markersize=11, mec="w")
        ax.set(xlabel="weight w₁", ylabel="weight w₂", xticks=range(-1, 4), yticks=range(-1, 3))

    legend = [
        key("equal squared error", color=MUTED, lw=1.3),
        key("least squares", color=INK, marker="X", markersize=10, ls=""),
        key("best within the ball", color=RED, marker="o", markersize=10, ls=""),
    ]
    where = ", ".join(number(round(weight, 1)) for weight in best)
    description = f"Ellipses of equal squared error grow until one touches the L{p:g} ball, at ({where})."
    return Picture(Panel(title, description, draw, (4.5, 4.5 * 3.6 / 5), (0.7, 0.6, 0.15), legend))
