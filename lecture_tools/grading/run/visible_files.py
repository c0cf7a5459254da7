"""Which of this computer's files can be read in the sandbox. Everything else is absent there."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

import lecture_engine
import lecture_lib
import lecture_tools
from lecture_engine.resources import bundled

from .process_settings import python

PROGRAM_FOLDERS = ["bin", "sbin", "lib", "lib32", "lib64", "libexec"]
SYSTEM = [
    *(f"{root}/{name}" for root in ("", "/usr", "/usr/local") for name in PROGRAM_FOLDERS),
    *("/usr/share", "/nix/store", "/gnu/store"),
    *(f"/etc/{name}" for name in ("alternatives", "fonts", "ld.so.cache", "localtime", "matplotlibrc")),
]


def needed() -> Iterator[Path]:
    """Programs, Python with its packages, and the course's code with its data.

    It is never a whole environment or checkout, since those can hold anything, such as the git history.
    """
    yield from map(Path, SYSTEM)
    for prefix in sys.prefix, sys.base_prefix:
        yield from (Path(prefix, name) for name in ["pyvenv.cfg", *PROGRAM_FOLDERS])
    yield from links_from(python())
    yield Path(sysconfig.get_path("stdlib"))
    yield from (Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages")))
    yield from (
        Path(str(package.__file__)).parent for package in (lecture_engine, lecture_lib, lecture_tools)
    )
    yield from (bundled("data"), bundled("notebooks") / "diagrams")


def links_from(program: Path) -> Iterator[Path]:
    """The folders through which a chain of symbolic links leads to the real program."""
    while program.is_symlink():
        program = program.parent / program.readlink()
        if program.is_symlink():
            yield program.parent
        else:
            yield program


def solutions_in(folder: Path) -> list[Path]:
    """A wheel carries the solutions and checks inside the package, also in other installations than ours."""
    places = ["notebooks", "lecture_lib/notebooks", "python3*/*-packages/lecture_lib/notebooks"]
    found = [path for place in places for path in folder.glob(place)]
    return [path for path in found if path.parent.name == "lecture_lib"]


def mount_options(private: Iterable[Path]) -> list[str]:
    """The options of bubblewrap that show what is needed, and cover private folders that lie inside it."""
    spelled = {path for path in needed() if path.is_absolute() and path.exists()}
    shown = {path.resolve() for path in spelled}
    shown |= {normal for path in spelled if (normal := Path(os.path.normpath(path))).exists()}
    secrets = [bundled("notebooks"), Path.home(), *private]
    secrets += [path for folder in shown for path in solutions_in(folder)]
    covered = {place for secret in secrets for place in places_of(secret, shown)} - shown

    # A path such as /a/b/../c leads to /a/c only if /a/b is there. An empty folder is enough.
    passed = {folder.parent for path in spelled for folder in path.parents if folder.name == ".."}
    options = [word for folder in sorted(passed) for word in ("--dir", os.path.normpath(folder))]
    mounted: list[Path] = []
    for path in sorted(shown | covered):  # a folder comes before all that lies in it
        above = [folder for folder in mounted if path.is_relative_to(folder)]
        is_visible = bool(above) and above[-1] in shown
        if path in shown and not is_visible:
            options += ["--ro-bind", str(path), str(path)]
            mounted.append(path)
        elif path in covered and is_visible:
            options += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
            mounted.append(path)
    for path in mounted:
        if path in covered and path.is_dir():
            options += ["--remount-ro", str(path)]
    return options


def places_of(secret: Path, shown: set[Path]) -> Iterator[Path]:
    """Where a file or folder would appear in the sandbox. Links such as lib64 can give it several places."""
    if not secret.exists():
        return
    for folder in shown:
        if secret.resolve().is_relative_to(folder.resolve()):
            yield folder / secret.resolve().relative_to(folder.resolve())
