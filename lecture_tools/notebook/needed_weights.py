"""Which notebooks need the pretrained network. Commands that execute many notebooks never download it."""

from pathlib import Path

from nbformat import NotebookNode

from lecture_engine import weights


def lacks_weights(notebook: NotebookNode) -> bool:
    """Whether executing this notebook would start a download."""
    uses_network = any(c.cell_type == "code" and "PretrainedFeatures(" in c.source for c in notebook.cells)
    return uses_network and not weights.are_cached()


def say_so(path: Path, consequence: str) -> None:
    print(f"{path.name} {consequence}, because it needs the weights of DINOv2. {weights.HOW_TO_FETCH}.")
