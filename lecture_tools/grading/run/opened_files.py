"""Noticing which data files a process opens."""

import os
import sys
from pathlib import Path
from typing import Any


class OpenedFiles:
    """Watches the copies in the working folder, and their originals in `source`.

    Python reports each file that it opens itself. What compiled libraries and other programs read shows only
    in a file's time of last access. That time is not used on Windows, where a virus scanner changes it.
    """

    def __init__(self, source: Path, names: list[str]) -> None:
        self.copies = {name: Path(name).resolve() for name in names}
        self.name_of = {path: name for name, path in self.copies.items()}
        self.name_of |= {(source / name).resolve(): name for name in names}
        self.reported: set[str] = set()
        for path in self.copies.values():
            forget_access(path)
        sys.addaudithook(self.notice)

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect") and not isinstance(arguments[0], int):
            path = Path(os.path.realpath(os.fsdecode(arguments[0])))
            if path in self.name_of:
                self.reported.add(self.name_of[path])

    def since_last_call(self) -> list[str]:
        opened, self.reported = self.reported, set()
        for name, path in self.copies.items():
            if os.name == "posix" and path.exists() and path.stat().st_atime:
                opened.add(name)
                forget_access(path)
        return sorted(opened)


def forget_access(path: Path) -> None:
    os.utime(path, (0, path.stat().st_mtime))
