"""The sandbox: a bubblewrap command under which a program sees little more than Python and the library."""

import functools
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import lecture_engine
from lecture_engine import weights

from .process_settings import python
from .visible_files import mount_options

HOME = "/submission"
MANUAL = "docs/sandbox.md"
MATPLOTLIB_FOLDER = "/tmp/matplotlib"
WEIGHTS_FOLDER = "/tmp/weights"
ROOM = 500 * 2**20  # bytes in each folder that can be written to; they are held in memory
PASSED_ON = (
    *("LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUTF8"),
    "OPENBLAS_CORETYPE",  # it changes NumPy's rounding, which should be the same for answers and tests
)
INSTALLERS = {
    "apt": "sudo apt install bubblewrap",
    "dnf": "sudo dnf install bubblewrap",
    "pacman": "sudo pacman -S bubblewrap",
    "zypper": "sudo zypper install bubblewrap",
}
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
ALLOW_IN_APPARMOR = """\
AppArmor forbids it. An administrator can allow bubblewrap alone:
  sudo apt install bubblewrap apparmor-profiles
  sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""


class Sandbox:
    def __init__(self, private: Iterable[Path] = ()) -> None:
        """The `private` folders stay hidden even if they lie inside Python's own folders."""
        self.program = find_bubblewrap() if sys.platform == "linux" else None
        self.private = list(private)

    @functools.cached_property
    def obstacle(self) -> str:
        """Why there is no sandbox on this computer, or an empty string. Only trying it can tell."""
        if sys.platform != "linux":
            return "it needs Linux"
        if self.program is None:
            return "bubblewrap is not installed"
        trial = run_once((*self.command(), str(python()), "-c", "pass"), **self.environment)
        if trial.returncode == 0:
            return ""
        said = trial.stderr.strip().rpartition("\n")[2]
        return f"bubblewrap does not work here ({said})"

    def require(self) -> None:
        """Raise ValueError, with the shortest way to a sandbox on this system, if there is none."""
        if self.obstacle:
            raise ValueError(
                f"submissions run only in a sandbox, and there is none: {self.obstacle}.\n{self.remedy()}\n"
                f"See {MANUAL}. With --no-sandbox, submissions run anyway. They can then do everything that "
                "you can, and forge their marks"
            )

    def remedy(self) -> str:
        if sys.platform == "win32":
            return (
                "Run `wsl --install`. In the Ubuntu that this gives you, install bubblewrap and the course."
            )
        if sys.platform != "linux":
            return "Grade on a Linux server, or in a Linux virtual machine."
        if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_bytes().strip() == b"1":
            return ALLOW_IN_APPARMOR
        if self.program:
            return "It needs user namespaces, which a container usually forbids. Grade outside the container."
        without_rights = "`conda install -c conda-forge bubblewrap`"
        for installer, command in INSTALLERS.items():
            if shutil.which(installer):
                return f"Install it with `{command}`, or without an administrator with {without_rights}."
        return f"Install your system's package bubblewrap, or run {without_rights}."

    def command(self, extra_room: int = 0) -> list[str]:
        """What to put in front of a program. Its own folder gets `extra_room` bytes for the sheet's files."""
        assert self.program is not None
        # When the first process or the grader ends, so does every process in the sandbox.
        command = [self.program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
        if "--disable-userns" in self.manual:
            command += ["--unshare-user", "--disable-userns"]
        command += ["--proc", "/proc", "--dev", "/dev"]
        command += [*self.scratch("/dev/shm"), *self.scratch("/tmp"), *self.scratch(HOME, extra_room)]
        command += self.view
        return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME, "--"]

    @functools.cached_property
    def manual(self) -> str:
        """It tells which options this version of bubblewrap has."""
        assert self.program is not None
        return run_once((self.program, "--help")).stdout

    def scratch(self, folder: str, extra_room: int = 0) -> list[str]:
        limit = ["--size", str(ROOM + extra_room)] if "--size" in self.manual else []
        return [*limit, "--tmpfs", folder]

    @property
    def view(self) -> list[str]:
        """The files that can be read. These include caches that would take seconds to rebuild."""
        options = list(self.mounts)
        for file in font_cache().glob("fontlist-*.json"):
            options += ["--ro-bind-try", str(file), f"{MATPLOTLIB_FOLDER}/{file.name}"]
        options += ["--ro-bind-try", str(weights.folder() / weights.FILE), f"{WEIGHTS_FOLDER}/{weights.FILE}"]
        # Numba reads its cache only from a folder that it could write to.
        engine = Path(lecture_engine.__file__).resolve().parent
        for compiled in sorted({index.parent for index in engine.glob("*/__pycache__/*.nbi")}):
            options += self.scratch(str(compiled))
            for file in compiled.iterdir():
                options += ["--ro-bind-try", str(file), str(file)]
        return options

    @functools.cached_property
    def mounts(self) -> list[str]:
        return mount_options(self.private)

    @functools.cached_property
    def environment(self) -> dict[str, str]:
        """The teacher's own variables may hold passwords, so only a few are passed on."""
        return {name: os.environ[name] for name in PASSED_ON if name in os.environ} | {
            "HOME": HOME,
            "IPYTHONDIR": "/tmp/ipython",
            "MPLCONFIGDIR": MATPLOTLIB_FOLDER,
            "LECTURE_WEIGHTS": WEIGHTS_FOLDER,
            "USER": "student",
            "PATH": f"{python().parent}:/usr/local/bin:/usr/bin:/bin",
            "PYTHONUSERBASE": site.getuserbase(),
            "HF_HUB_OFFLINE": "1",  # or a download would be tried until the cell runs out of time
        }


def find_bubblewrap() -> str | None:
    """The first one on the PATH that may make namespaces. AppArmor may allow only the system's."""
    found = [program for folder in os.get_exec_path() if (program := shutil.which("bwrap", path=folder))]
    for program in found:
        if run_once((program, "--unshare-all", "--ro-bind", "/", "/", program, "--version")).returncode == 0:
            return program
    return found[0] if found else None


@functools.cache
def run_once(command: tuple[str, ...], **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )


@functools.cache
def font_cache() -> Path:
    import matplotlib  # it takes time, and only Linux gets this far

    return Path(matplotlib.get_cachedir())
