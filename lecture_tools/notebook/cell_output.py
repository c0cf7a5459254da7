"""Reading what a cell has put out."""

from .saved_notebook import Json


def printed(cell: Json) -> str:
    streams = [output for output in cell.get("outputs", []) if output.get("name") == "stdout"]
    return "".join("".join(stream.get("text", "")) for stream in streams)
