"""Checks that run inside a lesson's kernel, most of them after its last cell.

Matplotlib is imported only by the checks that need it, since most sheets and solutions draw nothing.
"""

import inspect
import io
import json
import re
import runpy
from functools import partial
from pathlib import Path

import numpy as np
from IPython import get_ipython


def printed(notebook, pattern):
    """The numbers that a pattern finds in the stored text, which nbval has just confirmed."""
    cells = json.loads(Path(notebook).read_bytes())["cells"]  # Importing nbformat would take a second.
    text = "".join("".join(output.get("text", "")) for cell in cells for output in cell.get("outputs", []))
    found = re.findall(pattern, text)
    assert found, f"nothing that was printed matches {pattern!r}"
    return np.array(found, dtype=float)


def conclusion(variables, notebook, file, quote):
    """A claim is a function whose arguments are named after the notebook's variables, or `printed`."""
    variables = {"printed": partial(printed, notebook)} | variables
    claim = runpy.run_path(file)["CLAIMS"][quote]
    arguments = {name: variables[name] for name in inspect.signature(claim).parameters}
    assert claim(**arguments), f"the outputs contradict {quote!r}: {arguments}"[:2000]


def keep_results():
    """Call before the first cell. nbval never advances the cell count, so `Out` would keep one result."""
    shell = get_ipython()

    def advance(_result):
        shell.execution_count += 1

    shell.events.register("post_run_cell", advance)


def fits(picture, where=""):
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    from lecture_lib.plots import Picture

    if isinstance(picture, Picture):
        figure = picture.figure()
        inked = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer())
        frame = figure.bbox_inches.padded(0.02)
        assert frame.contains(*inked.min) and frame.contains(*inked.max), f"cut off: {picture.title} {where}"


def figures(outputs):
    for output in outputs.values():
        fits(output)


def positions(slider):
    """The start, all controls at each end, and each control alone at each end."""
    start = {control: control.index for control in slider.controls.values()}
    ends = [dict.fromkeys(start, end) for end in (0, -1)]
    ends += [{control: end} for control in start for end in (0, -1) if len(start) > 1]
    seen = []
    for position in [{}, *ends]:
        indices = {c: index % len(c.options) for c, index in (start | position).items()}
        if indices not in seen:  # A slider often starts at one of its ends.
            seen.append(indices)
            yield {name: c.options[indices[c]][1] for name, c in slider.controls.items()}


def sliders(outputs):
    from PIL import Image

    from lecture_lib.plots.plain_matplotlib import drawn
    from lecture_lib.plots.sliders import Slider

    for slider in [output for output in outputs.values() if isinstance(output, Slider)]:
        views = set()
        for position in positions(slider):
            where = f"{slider.draw.__name__} at {position}"
            try:
                picture = drawn(slider.draw, position)
                views.add(png := picture.png(quick=True))
            except Exception as error:
                raise AssertionError(f"{where}: {error!r}") from error
            height = Image.open(io.BytesIO(png)).height
            assert height <= 460, f"{where} is {height} pixels high, too high for a small screen"
            fits(picture, where)
        assert len(views) > 1, f"the sliders of {slider.draw.__name__} change nothing"
