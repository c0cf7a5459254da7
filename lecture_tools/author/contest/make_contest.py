"""`lecture contest`: write a private sheet whose points depend on how well a classifier does."""

import contextlib
import re
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from lecture_tools.notebook import files

if TYPE_CHECKING:
    from .contest_data import ContestData

GOOD_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


def contest(
    data: Path,
    out: Path,
    label: str | None,
    name: str | None,
    seed: int | None,
    ignore: list[str],
    allow: list[str],
) -> None:
    if not data.exists():
        raise FileNotFoundError(f"there is no table or folder of photos at {data}")
    if seed is not None and not 0 <= seed < 2**32:
        raise ValueError(f"--seed takes a whole number from 0 to {2**32 - 1}, not {seed}")
    if name is None:
        name = re.sub(r"[^A-Za-z0-9_-]+", "-", data.resolve().name.partition(".")[0]).strip("_-")
    require_free_name(name, out, data)
    examples = read_examples(data, label, ignore, allow)

    from .write_contest import write_contest  # It takes seconds to import, so the options are checked first.

    with tempfile.TemporaryDirectory() as scratch:
        report = write_contest(
            examples, name, secrets.randbelow(10**9) if seed is None else seed, Path(scratch)
        )
        if not out.exists():
            out.mkdir(mode=0o700, parents=True)
            files.keep_private(out)
        move_all(Path(scratch), out)
    print(*examples.remarks, *report, sep="\n")
    print(
        f"Wrote {out / f'{name}_solutions.ipynb'}. Read it, edit it as you like, and then run `lecture "
        "assign`."
    )


def require_free_name(name: str, out: Path, data: Path) -> None:
    if not GOOD_NAME.fullmatch(name) or name.endswith(("_solutions", "_exercises")):
        raise ValueError(f"{name!r} cannot name a contest; give --name up to 40 letters, digits, - and _")
    if out.is_file() or (out / files.RECORD).exists() or out.resolve().is_relative_to(data.resolve()):
        raise ValueError(f"{out} cannot hold the hidden labels; give --out your private folder of solutions")
    taken = {path.name.casefold() for path in [*out.glob("*"), *files.course_notebooks("solutions")]}
    for ending in "_solutions.ipynb", ".ipynb", "-examples", "-examples.csv", "-hidden":
        if f"{name}{ending}".casefold() in taken:
            raise ValueError(f"the name {name!r} is taken by {name}{ending}; choose another with --name")


def read_examples(data: Path, label: str | None, ignore: list[str], allow: list[str]) -> "ContestData":
    if data.is_dir():
        if label or ignore or allow:
            raise ValueError(
                "--label, --ignore and --allow are for a table; a photo's label is its folder's name"
            )
        from .photo_contest import PhotoData

        return PhotoData(data)
    if label is None:
        raise ValueError("name the column to predict with --label")
    from .table_contest import TableData

    return TableData(data, label, ignore, allow)


def move_all(scratch: Path, out: Path) -> None:
    """All or nothing, since half a contest would block its name."""
    names = [path.name for path in scratch.iterdir()]
    try:
        for name in names:
            shutil.move(scratch / name, out / name)
    except BaseException:
        for name in names:
            shutil.rmtree(out / name, ignore_errors=True)
            with contextlib.suppress(OSError):
                (out / name).unlink()
        raise
