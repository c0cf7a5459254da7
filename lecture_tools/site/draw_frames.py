"""The part of slider_frames.py that runs in a lesson's kernel: drawing one slider at a grid of positions."""

import io
import itertools
import json
import math
from pathlib import Path

from lecture_lib.plots.sliders import Slider

from ..notebook import files
from .blank_margins import blank_margin, without_margin

# For one picture, unless its sliders' ends and starts alone make more. The site's size grows with this.
MOST_FRAMES = 110


def save(slider: Slider, folder: str) -> str:
    """Write 0.webp, 1.webp…, the last slider moving fastest. Returns JSON."""
    widgets = list(slider.controls.values())
    stops = grid([len(widget.options) for widget in widgets], [widget.index for widget in widgets])
    controls = []
    for widget, kept in zip(widgets, stops, strict=True):
        labels = [widget.options[index][0] for index in kept]
        controls.append({"name": widget.description, "labels": labels, "start": kept.index(widget.index)})
        widget.unobserve(slider._redraw, names="index")  # or each move would draw twice
    alts, frames = [], []
    for position in itertools.product(*stops):
        for widget, index in zip(widgets, position, strict=True):
            widget.index = index
        picture = slider.picture()
        frames.append(picture.png(quick=True))
        alts.append(picture.alt)
    margin = min(map(blank_margin, frames))  # All lose the same, or the picture would jump.
    for number, png in enumerate(frames):
        webp = io.BytesIO()
        without_margin(png, margin).save(webp, "webp", quality=88, method=2)
        files.write_file(Path(folder, f"{number}.webp"), webp.getvalue())
    return json.dumps({"controls": controls, "alts": alts, "margin": margin})


def grid(lengths: list[int], starts: list[int]) -> list[list[int]]:
    """The positions that each slider keeps: its ends, its start, and as many more as MOST_FRAMES allows."""
    counts = [len({0, start, length - 1}) for length, start in zip(lengths, starts, strict=True)]

    def can_grow(slider: int) -> bool:
        frames_then = math.prod(counts) // counts[slider] * (counts[slider] + 1)
        return counts[slider] < lengths[slider] and frames_then <= MOST_FRAMES

    while growing := list(filter(can_grow, range(len(counts)))):
        coarsest = min(growing, key=lambda slider: counts[slider])
        counts[coarsest] += 1
    return list(map(_spread, lengths, starts, counts))


def _spread(length: int, start: int, count: int) -> list[int]:
    """`count` positions, evenly spaced on either side of `start`."""
    below, above = start, length - 1 - start
    down, up = min(below, 1), min(above, 1)
    while 1 + down + up < count:
        if below / (down + 1) > above / (up + 1):
            down += 1
        else:
            up += 1
    lower = [start - round(below * step / down) for step in range(down, 0, -1)]
    return [*lower, start, *(start + round(above * step / up) for step in range(1, up + 1))]
