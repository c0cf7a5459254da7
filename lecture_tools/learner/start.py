"""`lecture start`: give the learner a copy of the course, keep it up to date, and open it."""

import contextlib
import os
from pathlib import Path, PureWindowsPath

from ..dataset_option import checked_dataset
from ..notebook import files
from . import hub, lab
from .course_copy import Copy, intended_copy
from .find_server import Server, server_or_lock
from .update_copy import damage, recover, update_copy


def start(
    folder: Path, dataset: str | None, solutions: bool, fresh: str | None, no_open: bool, for_hub: bool
) -> None:
    if for_hub:
        hub.prepare()
    elif (
        hub.is_on_a_hub()
    ):  # This is a terminal in the student's server. No browser could reach a second one.
        no_open = True
    course = files.course_folder()
    if folder.is_file():
        raise ValueError(f"{folder} is a file; name a folder for your copy of the course")
    if folder.is_relative_to(course):
        raise ValueError(f"{course} holds the originals; name another folder for your copy")
    folder = intended_copy(folder)
    names = course_files()
    asked = chosen(fresh, names) if fresh is not None else []
    wanted = [name for name in names if solutions or name in asked or is_for_everyone(name, folder)]
    source = checked_dataset(dataset) if dataset is not None else ""

    if not any(folder.glob("*")):  # In a folder with other work in it, this would hide that work from git.
        files.write_file(folder / ".gitignore", b"*\n")
    with server_or_lock(folder) as server:
        if server and for_hub:
            raise OSError(f"a server is still running on {folder}, as process {server['pid']}; stop it first")
        if server:
            wants_other_data = dataset is not None and not no_open and source != lab.served_dataset(folder)
            refuse_while_open(server, folder, bool(asked), wants_other_data)
        elif dataset is None and (not no_open or "LECTURE_DATASET" in os.environ):
            source = checked_dataset(None)  # The default, or what LECTURE_DATASET names.
        copy = Copy(folder)
        for name in asked:
            set_aside(copy, name)
        with hub.reporting_into(folder) if for_hub else contextlib.nullcontext():
            update_copy(copy, wanted, is_open=server is not None)

        if no_open:
            if dataset is not None:
                print(f"To use this data set, set LECTURE_DATASET to {source} before you start Jupyter.")
        elif server:
            lab.rejoin(server, folder)
        else:
            lab.open_jupyterlab(folder, source, for_hub)


def course_files() -> list[str]:
    """Everything that a copy can hold, by its path in the course."""
    notebooks = files.course_notebooks() + files.course_notebooks("exercises")
    notebooks += files.course_notebooks("solutions")
    paths = [path.relative_to(files.course_folder()) for path in notebooks] + files.companions()
    return [path.as_posix() for path in paths]


def is_for_everyone(name: str, folder: Path) -> bool:
    """Solutions are copied on request only. Once a learner has one, it is kept up to date."""
    return not name.startswith("solutions/") or (folder / name).exists()


def refuse_while_open(server: Server, folder: Path, wants_fresh: bool, wants_other_data: bool) -> None:
    if wants_fresh and hub.is_on_a_hub():
        raise ValueError(
            f"a tab may hold work that is not saved yet, so --fresh has changed nothing. {hub.FRESH_ADVICE}"
        )
    if wants_fresh:
        reason = ", and a tab may hold work that is not saved yet, so --fresh has changed nothing"
    elif wants_other_data:
        reason = " with other data"
    else:
        return
    raise ValueError(
        f"JupyterLab is already running on {folder}{reason}. In JupyterLab ({server['url']}), choose "
        "File > Save All and then File > Shut Down. Close its browser tabs, and run this command again"
    )


def set_aside(copy: Copy, name: str) -> None:
    path = copy.folder / name
    if not path.exists():
        return
    if damage(path) and (recovered := recover(path)):
        print(f"JupyterLab had kept an earlier save of {path.name}. That is now {recovered.name}")
    print(f"Your old {path.name} is now {copy.back_up(name).name}")


def chosen(fresh: str, names: list[str]) -> list[str]:
    """The files that --fresh means. A lesson's number or name stands for the lesson and its sheet."""
    asked = PureWindowsPath(fresh).name  # It takes both kinds of slash.
    lessons = {path.name.partition("_")[0]: path.stem for path in files.lessons()}
    lesson = lessons.get(asked.zfill(2), asked) if asked else ""
    meant = {asked, f"{lesson}.ipynb", f"{lesson}_exercises.ipynb"}
    if found := [name for name in names if Path(name).name in meant]:
        return found
    raise ValueError(
        f"there is no lesson or file {fresh!r}; --fresh takes a file's name, or one of {', '.join(lessons)}"
    )
