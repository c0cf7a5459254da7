"""The reader of saved notebooks, against nbformat, with which JupyterLab opens them."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output, writes

from lecture_tools.notebook import files
from lecture_tools.notebook.cell_output import printed
from lecture_tools.notebook.saved_notebook import parse_saved, read_saved


def saved(path, change):
    cell = new_code_cell("a = 1\nprint(a)", outputs=[new_output("stream", text="1\n2\n")])
    notebook = json.loads(writes(new_notebook(cells=[cell])))
    change(notebook, notebook["cells"][0])
    path.write_text(json.dumps(notebook))
    return path


def test_a_real_notebook_has_the_texts_that_nbformat_reads():
    path = files.course_notebooks("solutions")[0]
    ours, theirs = read_saved(path)["cells"], nbformat.read(path, 4).cells
    assert [cell["source"] for cell in ours] == [cell.source for cell in theirs]
    streams = [output.text for cell in theirs for output in cell.get("outputs", []) if "text" in output]
    assert "".join(map(printed, ours)) == "".join(streams) != ""


def test_an_editors_own_keys_are_kept(tmp_path):
    path = saved(tmp_path / "a.ipynb", lambda notebook, cell: cell.update(colab={"height": 3}))
    assert read_saved(path)["cells"][0]["colab"] == {"height": 3}


@pytest.mark.parametrize(
    "damage",
    [
        lambda notebook, cell: notebook.pop("metadata"),
        lambda notebook, cell: cell.pop("metadata"),
        lambda notebook, cell: cell.update(outputs=None),
        lambda notebook, cell: cell.update(outputs=["1"]),
        lambda notebook, cell: cell.update(attachments={"a.png": 1}),
        lambda notebook, cell: cell["outputs"][0].update(text=[1]),
        lambda notebook, cell: cell["outputs"][0].update(output_type="display_data", data=1),
    ],
)
def test_what_jupyter_cannot_open_is_damaged_but_its_answers_can_be_graded(tmp_path, damage):
    path = saved(tmp_path / "a.ipynb", damage)
    with pytest.raises((TypeError, nbformat.ValidationError)):
        nbformat.read(path, 4)
    with pytest.raises(ValueError, match="it is damaged"):
        read_saved(path)
    assert parse_saved(path.read_bytes())["cells"][0]["source"] == "a = 1\nprint(a)"
