"""The course's drawing code. Each plot takes arrays or a model, and returns a Picture with alt text."""

from runpy import run_path
from typing import Any

from lecture_engine.resources import bundled

from .charts import bars, curves, densities, histograms
from .matrices import matrix, numbers, sequences
from .picture import Panel, Picture, side_by_side
from .pixels import examples, images, neighbors, zoom
from .scatter import plane, unit_balls
from .tables import table

__all__ = [
    "Panel",
    "Picture",
    "bars",
    "curves",
    "densities",
    "examples",
    "histograms",
    "images",
    "matrix",
    "neighbors",
    "numbers",
    "plane",
    "sequences",
    "side_by_side",
    "table",
    "unit_balls",
    "zoom",
]
_DIAGRAMS = {file.stem: file for file in bundled("notebooks").glob("diagrams/[!.]*.py")}
__all__ += sorted(_DIAGRAMS)


def __getattr__(name: str) -> Any:
    """A diagram that serves one lesson lives with the lessons, in a file of its own name."""
    if name not in _DIAGRAMS:
        raise AttributeError(f"there is no plot called {name!r}")
    return run_path(str(_DIAGRAMS[name]), run_name=f"{__name__}.{name}")[name]
