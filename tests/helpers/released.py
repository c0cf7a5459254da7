"""The releases, taken from the history, to make the files that their users have."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

FIRST, SECOND, THIRD, FOURTH = "6daa305", "c45251f", "f180f4a", "6596884"
RELEASES = [FIRST, SECOND, THIRD, FOURTH]


def unpack(folder, commit=FIRST):
    archive = subprocess.check_output(
        ["git", "archive", "--format=zip", commit], cwd=Path(__file__).parents[2]
    )
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return Path(folder)


def python(release, *arguments):
    """Run Python so that it imports the release that `unpack` returned. Its kernels import that one too."""
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, cwd=release, env=os.environ | {"PYTHONPATH": str(release)}, check=True)


def lecture(release, *arguments):
    """Run the release's own `lecture` command."""
    module = "lecture_tools" if (release / "lecture_tools").is_dir() else "lecture_lib.course"
    python(release, "-m", module, *arguments)
