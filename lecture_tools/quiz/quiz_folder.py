"""A quiz's folder: the papers in hand-out/, all answers in private/, and earlier quizzes kept."""

from pathlib import Path

from ..notebook import files

HAND_OUT, PRIVATE = "hand-out", "private"
EARLIER = "earlier"  # within private/
IGNORE = ".gitignore"


def write_folder(out: Path, contents: dict[str, bytes]) -> None:
    """Write the files, whose names begin with hand-out/ or private/. Nothing that is there is lost."""
    files.claim_output(out, "quiz", [HAND_OUT, PRIVATE, IGNORE])
    files.keep_private(out)  # The papers are secret too, until the exam.
    (out / PRIVATE).mkdir(exist_ok=True)
    files.keep_private(out / PRIVATE)
    present = quiz_files(out)
    if not all(is_unchanged(path, out, contents) for path in present):
        kept = set_aside(present, out)
        print(f"{out} already held a quiz. Its papers and its key are now in {kept}")
    for name, content in contents.items():
        files.write_file(out / name, content)


def quiz_files(out: Path) -> list[Path]:
    """The present quiz, with what a teacher has added. Earlier releases wrote it straight into `out`."""
    not_of_a_quiz = {out / name for name in (HAND_OUT, PRIVATE, IGNORE, files.RECORD)}
    not_of_a_quiz |= {out / PRIVATE / EARLIER, out / PRIVATE / IGNORE}
    found = [*out.glob("*"), *(out / HAND_OUT).glob("*"), *(out / PRIVATE).glob("*")]
    return [path for path in found if path not in not_of_a_quiz and path.name not in files.LITTER]


def is_unchanged(path: Path, out: Path, contents: dict[str, bytes]) -> bool:
    return path.is_file() and path.read_bytes() == contents.get(path.relative_to(out).as_posix())


def set_aside(paths: list[Path], out: Path) -> Path:
    """Move a quiz to a new numbered folder in private/earlier/, and return that folder."""
    earlier = out / PRIVATE / EARLIER
    numbers = [int(folder.name) for folder in earlier.glob("*") if folder.name.isdecimal()]
    kept = earlier / str(max(numbers, default=0) + 1)
    for path in paths:
        target = kept / path.relative_to(out)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)
    return kept
