"""Bringing a learner's copy up to date, and telling them what has happened to their files."""

import glob
from pathlib import Path

from ..notebook import files
from ..notebook.saved_notebook import Json, read_saved
from . import hub
from .course_copy import Copy, free_name
from .renew_cells import has_old_order, missed_corrections


def update_copy(copy: Copy, names: list[str], is_open: bool) -> None:
    """Copy the files that are missing, and renew those that we have changed. No work is overwritten.

    While JupyterLab `is_open`, nothing is renewed, since a tab may hold typing that is not saved yet.
    """
    copied = renewed = waiting = 0
    notes = []
    for name in names:
        path = copy.folder / name
        if not path.exists():
            copy.give(name)
            copied += 1
        elif fault := damage(path):
            notes.append(damage_note(path, name, fault))
        elif not copy.is_outdated(name):
            notes.append(missed_note(copy, name))
        elif is_open:
            waiting += 1
        elif copy.is_untouched(name):
            copy.give(name)
            renewed += 1
        elif path.suffix == ".ipynb" and copy.can_renew_cells(name):
            if backup := copy.renew_cells(name):
                renewed += 1
                notes.append(f"{name} has our corrections and your work. The old file is now {backup.name}.")
            notes.append(missed_note(copy, name))
        elif copy.has_correction(name):
            notes.append(f"{name} has a newer version, but holds your work, so it stays as it is.")
            notes.append(fresh_advice(name))

    kept = len(names) - copied - renewed
    print(f"Your course is in {copy.folder} ({copied} files copied, {renewed} renewed, {kept} kept)")
    for note in notes:
        if note:
            print(note)
    if waiting:
        restart = "choose File > Shut Down in JupyterLab, and start again"
        print(f"To renew {waiting} more, {hub.RESTART_ADVICE if hub.is_on_a_hub() else restart}.")


def fresh_advice(name: str) -> str:
    if hub.is_on_a_hub():
        return f"  {hub.FRESH_ADVICE}"
    file = Path(name).name
    option = f'--fresh "{file}"' if " " in file else f"--fresh {file}"
    return f"  To get a new copy and keep yours as a backup, run this command again with: {option}"


def missed_note(copy: Copy, name: str) -> str:
    """Name the corrections that could not be brought into a notebook. Empty if there are none."""
    history = copy.history(name)
    if history is None or not (history.stayed or history.reordered):
        return ""
    cells = read_saved(copy.folder / name)["cells"]
    missed, old_order = missed_corrections(cells, history), has_old_order(cells, history)
    lines = []
    if missed:
        lines.append(f"{name}: we have corrected or removed these cells, but they hold your work and stay:")
        lines += [f"  cell {cells.index(cell) + 1}: {first_line(cell)}" for cell in missed]
    if old_order:
        lines.append(f"{name}: the new version has its cells in another order, and yours keeps its order.")
    if old_order or any(cell["cell_type"] == "code" for cell in missed):
        lines += ["  Old and new code may not work together.", fresh_advice(name)]
    return "\n".join(lines)


def first_line(cell: Json) -> str:
    return cell["source"].strip().partition("\n")[0][:70] or "(empty)"


def damage(path: Path) -> str:
    """What keeps a notebook from being opened. Empty for a sound notebook, and for any other file."""
    if path.suffix == ".ipynb":
        try:
            read_saved(path)
        except ValueError as error:
            return str(error)
    return ""


def damage_note(path: Path, name: str, fault: str) -> str:
    lines = [f"JupyterLab cannot show your work in {name}: {fault}."]
    if recovered := recover(path):
        lines.append(f"  JupyterLab had kept an earlier save of it. That is now {recovered.name}.")
    return "\n".join([*lines, fresh_advice(name)])


def recover(path: Path) -> Path | None:
    """Copy JupyterLab's hidden checkpoint of a damaged notebook into sight, before a save replaces it."""
    checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
    if not checkpoint.is_file() or damage(checkpoint):
        return None
    content = checkpoint.read_bytes()
    for earlier in path.parent.glob(f"{glob.escape(path.stem)}.recovered-*.ipynb"):
        if earlier.read_bytes() == content:
            return earlier
    recovered = free_name(path, "recovered")
    files.write_file(recovered, content)
    return recovered
