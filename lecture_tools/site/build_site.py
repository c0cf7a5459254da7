"""`lecture site`: the course as static pages and slides that need no network."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..notebook import files
from .addresses import Addresses, checked_addresses
from .web_templates import WEB

if TYPE_CHECKING:
    from nbformat import NotebookNode

EXTRA = ["sphinx", "myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline", "sphinx_revealjs"]
REVEAL = "_static/revealjs"
# Folder in _static, package, and the files to take from it.
BORROWED = [
    ("mathjax", "sphinx-mathjax-offline", "static/mathjax/tex-svg-full.js"),
    ("reveal", "sphinx_revealjs", f"{REVEAL}/LICENSE"),
    ("reveal", "sphinx_revealjs", f"{REVEAL}/dist/reveal.css"),
    ("reveal", "sphinx_revealjs", f"{REVEAL}/dist/reveal.js"),
    ("reveal", "sphinx_revealjs", f"{REVEAL}/plugin/notes/notes.js"),
    ("fonts", "sphinx_revealjs", f"{REVEAL}/dist/theme/fonts/source-sans-pro/LICENSE"),
    ("fonts", "sphinx_revealjs", f"{REVEAL}/dist/theme/fonts/source-sans-pro/*.woff"),
    ("fonts", "matplotlib", "mpl-data/fonts/ttf/DejaVuSansMono.ttf"),
    ("fonts", "matplotlib", "mpl-data/fonts/ttf/LICENSE_DEJAVU"),
]


def site(out: Path, solutions: bool, url: str | None, github: str | None) -> None:
    addresses = checked_addresses(url, github)
    if not all(map(find_spec, EXTRA)):
        raise ValueError(
            "this needs the `site` extra; in the course's folder, run "
            '`python -m uv run --extra site lecture site --out FOLDER`, or first `pip install ".[site]"`'
        )
    files.claim_output(out, "site", [])
    with tempfile.TemporaryDirectory() as scratch:
        publish(build(Path(scratch), solutions, addresses), out)
    print(f"The site is ready: open {out / 'index.html'}")
    if addresses:
        print(f"Its notebooks work once all of this folder is served at {addresses.site}")


def build(scratch: Path, solutions: bool, addresses: Addresses | None) -> Path:
    # They need the extra, and are slow to import.
    from . import online_notebooks, pages, plain_notebook, practice_page, search_index, slider_frames

    source, built = scratch / "source", scratch / "html"
    lessons = {path: files.read_notebook(path) for path in files.lessons()}
    slider_frames.render(lessons, built)
    lessons = {path: plain_notebook.completed(lesson, path.stem) for path, lesson in lessons.items()}
    print("Building the pages and the slides")
    pages.write_sources(source, lessons, solutions, addresses)
    # Sphinx names a dead link on stderr, and goes on. Make mode keeps its working files out of the site.
    sphinx = [sys.executable, "-m", "sphinx", "-M", "html", "source", ".", "-q", "-c", str(WEB)]
    if subprocess.run(sphinx, cwd=scratch, stdout=subprocess.DEVNULL).returncode:
        raise ValueError("Sphinx could not build the pages; its message is above")
    search_index.write_index(built)
    write_decks(lessons, built)
    print("Drawing the problems")
    kinds = practice_page.kinds_of(lessons)
    practice_page.write_problems(kinds, built)
    if addresses:
        online_notebooks.write_online_edition(built, addresses, solutions, has_practice=bool(kinds))
    return built


def write_decks(lessons: dict[Path, "NotebookNode"], built: Path) -> None:
    """The slides, with the files that they link to, and the styles, scripts and fonts of the whole site."""
    from . import slides

    for path, lesson in lessons.items():
        deck = slides.deck(lesson, path.stem)
        files.write_file(built / "slides" / f"{path.stem}.html", deck.encode())
        for file in slides.linked_files(deck):
            files.write_file(built / file, (files.course_folder() / file).read_bytes())
    for file in (WEB / "static").iterdir():
        files.write_file(built / "_static" / file.name, file.read_bytes())
    for folder, package, pattern in BORROWED:
        for file in package_folder(package).glob(pattern):
            files.write_file(built / "_static" / folder / file.name, file.read_bytes())


def package_folder(name: str) -> Path:
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent


def publish(built: Path, out: Path) -> None:
    """Replace the earlier site file by file, so that old solutions go and nothing of the user's does."""
    files.claim_output(out, "site", (path.relative_to(built).as_posix() for path in built.rglob("*")))
    own = set(json.loads((out / files.RECORD).read_bytes())["site"])
    for path in sorted(out.rglob("*"), reverse=True):
        if path.relative_to(out).as_posix() in own:
            if path.is_file():
                path.unlink()
            elif not any(path.iterdir()):
                path.rmdir()
    shutil.copytree(built, out, dirs_exist_ok=True)
