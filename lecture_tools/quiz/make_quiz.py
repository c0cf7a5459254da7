"""`lecture quiz`. Its options are checked before the problems are imported, which takes a while."""

import secrets
from pathlib import Path
from string import ascii_uppercase

from ..notebook import files


def quiz(
    lessons: list[str],
    out: Path | None,
    versions: int,
    seed: int | None,
    source: Path | None,
    title: str,
    date: str,
    instructions: str | None,
    list_kinds: bool,
) -> None:
    if list_kinds:
        from .write_quiz import chosen_kinds, print_kinds

        print_kinds(chosen_kinds(lessons, source))
        return
    if not lessons or out is None:
        raise ValueError(
            "name the lessons and a folder, as in `lecture quiz 02 07:posterior --out midterm`; "
            "`lecture quiz --list` shows what there is"
        )
    if not 1 <= versions <= len(ascii_uppercase):
        raise ValueError(f"--versions takes a number from 1 to {len(ascii_uppercase)}, not {versions}")
    if seed is None:
        seed = secrets.randbelow(10**12)
    if seed < 0:
        raise ValueError(f"--seed takes a whole number from 0 up, not {seed}")
    files.refuse_foreign(out, "quiz")

    from .papers import Heading
    from .write_quiz import write_quiz

    write_quiz(lessons, source, out, versions, seed, Heading(title, date, instructions))
