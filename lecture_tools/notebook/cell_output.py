"""Reading what a cell has put out."""

from nbformat import NotebookNode


def printed(cell: NotebookNode) -> str:
    outputs = cell.get("outputs", [])
    return "".join(output.get("text", "") for output in outputs if output.get("name") == "stdout")
