"""What the files for Moodle and for Canvas share: a code that tells quizzes apart, and the zip format."""

import hashlib
import io
import zipfile

from .draws import Draws


def quiz_code(drawn: list[Draws], title: str, seed: int) -> str:
    """Both platforms merge what they import under one name, so each quiz needs a name of its own."""
    problems = [draw.problem.identity for draws in drawn for draw in draws.for_banks]
    return hashlib.sha256(repr([seed, title, problems]).encode()).hexdigest()[:8]


def zipped(contents: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)  # It has a fixed date, so the same seed gives the same bytes.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return file.getvalue()
