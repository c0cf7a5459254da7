"""How JupyterLab reads and saves a learner's notebooks: a slider is stored as its picture.

Its live view belongs to one kernel. Stored, it would read "model not found" the next day.
A notebook that a tab from before an upgrade overwrites is kept as a backup.
"""

import re
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbformat.v4 import new_output

from lecture_lib.plots.sliders import WIDGET_VIEW

from .course_copy import back_up_other_revision

NOTE = "For this picture's sliders, choose **Run ▸ Run All Above Selected Cell** here, then run this cell."


class CourseContents(AsyncLargeFileManager):
    async def get(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        """Also on reading, for notebooks that another server saved, or that have never run."""
        return with_still_sliders(await super().get(*arguments, **options))

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        if model.get("type") == "notebook" and model.get("content"):
            back_up_other_revision(Path(self._get_os_path(path.strip("/"))), model["content"])
        return await super().save(with_still_sliders(model), path)


def with_still_sliders(model: dict[str, Any]) -> dict[str, Any]:
    if model.get("type") == "notebook" and model.get("content"):
        for cell in model["content"].get("cells", []):
            shown = [output.get("data", {}) for output in cell.get("outputs", [])]
            for data in shown:
                if "text/markdown" in data:  # `practice` brings its own note.
                    data.pop(WIDGET_VIEW, None)
            pictures = [data for data in shown if "image/png" in data]
            views = [data.pop(WIDGET_VIEW) for data in pictures if WIDGET_VIEW in data]
            is_slider = views or pictures and re.search(r"^slider\(", "".join(cell["source"]), re.MULTILINE)
            if is_slider and not any("text/markdown" in data for data in shown):
                cell["outputs"].insert(0, new_output("display_data", {"text/markdown": NOTE}))
    return model
