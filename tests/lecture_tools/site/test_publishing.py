"""`lecture site --url` and `--github`, on a tiny course and on the real course's notebooks and wheel."""

import ast
import io
import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lecture_tools.cli import main
from lecture_tools.notebook import files
from lecture_tools.site import online_wheel, practice_page
from lecture_tools.site.addresses import checked_addresses
from lecture_tools.site.online_notebooks import write_online_edition
from lecture_tools.site.online_wheel import WHEEL
from tests.helpers.colab import serving
from tests.helpers.tiny_course import course, read, write  # noqa: F401
from tests.lecture_tools.site.test_site import article, holding, tiny  # noqa: F401

pytestmark = pytest.mark.site

# ruff: noqa: F811

ROOT = Path(__file__).parents[3]
COLAB = "https://colab.research.google.com/github/Ada/course/blob/gh-pages/notebooks/"


@pytest.mark.parametrize(
    ("url", "github", "site"),
    [
        (None, "Ada/My.Course", "https://ada.github.io/My.Course/"),
        (None, "Ada/ada.github.io", "https://ada.github.io/"),
        ("https://example.org", "ada/course", "https://example.org/"),
        ("https://example.org/~ada/caf%C3%A9/", None, "https://example.org/~ada/caf%C3%A9/"),
        ("https://example.org/course/index.html", None, "https://example.org/course/"),
        ("http://[::1]:8000/course", None, "http://[::1]:8000/course/"),
    ],
)
def test_where_the_site_stands(url, github, site):
    assert checked_addresses(url, github).site == site


NO_URLS = [
    "",
    "example.org/course",
    "https://",
    "https:///a",
    "file:///a",
    "https://a.org:port/",
    "http://[::1",
]
NO_URLS += [
    "https://a.org/my course",
    "https://a.org/?page=1",
    "https://ada:secret@a.org",
    'https://a.org/")',
]
NO_REPOSITORIES = ["", "course", "ada/", "ada/course/tree", "https://github.com/ada/course", "ada/course.git"]
NO_REPOSITORIES += ["ada/..", "ada/my course", "ada/course\n"]


@pytest.mark.parametrize(
    ("option", "value"),
    [*(("--url", url) for url in NO_URLS), *(("--github", name) for name in NO_REPOSITORIES)],
)
def test_a_bad_address_gets_one_line_and_nothing_is_written(option, value, tmp_path, capsys):
    assert main(["site", "--out", str(tmp_path / "out"), option, value]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert message.startswith(f"lecture site: {option} takes")
    assert not (tmp_path / "out").exists()


def wheel_of(site):
    with zipfile.ZipFile(site / WHEEL) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_solutions_are_published_only_on_request_and_can_be_withdrawn(tiny, course):
    (course / "solutions/key.csv").write_bytes(b"zanzibar")
    out = Path("out")
    assert main(["site", "--out", "out", "--github", "Ada/course", "--solutions"]) == 0
    assert out / "notebooks/solutions/00_tiny_solutions.ipynb" in holding(out, b"zanzibar")
    assert any(b"zanzibar" in content for content in wheel_of(out).values())
    for page in "00_tiny", "exercises/00_tiny_exercises":
        name = f"{page}.ipynb"
        text = article(out / f"{page}.html")
        assert text.find("a", string="Open in Colab")["href"] == COLAB + name
        download = (out / page).parent / text.find("a", string="download")["href"]
        assert download.resolve() == (out / "notebooks" / name).resolve() and download.is_file()
    assert "(https://ada.github.io/course/)" in (out / "README.md").read_text(encoding="utf-8")
    assert (out / ".nojekyll").exists()

    assert main(["site", "--out", "out", "--url", "https://example.org/course"]) == 0
    assert holding(out, b"zanzibar") == [] and holding(out, b"colab.research") == []
    assert not any(b"zanzibar" in content for content in wheel_of(out).values())
    link = "[sheet](https://example.org/course/exercises/00_tiny_exercises.html "
    assert link in read(out / "notebooks/00_tiny.ipynb").cells[2].source


def test_a_lesson_gets_the_files_that_it_reads_and_shows(course, tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURE_LESSON_ADDRESS", "")  # The first cell sets it, and this undoes that.
    names = ["it's.csv", "oiseaux/geai é.csv", "wren.png", "unused.csv"]
    for name in names:
        files.write_file(course / name, name.encode())
    code = """from pathlib import Path\nprint(Path("it's.csv").read_text(), *Path('oiseaux/').iterdir())"""
    write(course / "26_birds.ipynb", code, text="![A wren](wren.png), written `![A wren](wren.png)`")
    with serving(tmp_path / "site") as url:
        write_online_edition(tmp_path / "site", checked_addresses(url, None), False, has_practice=False)
        install, _advice, text, _code = read(tmp_path / "site/notebooks/26_birds.ipynb").cells
        Path("it's.csv").write_bytes(b"changed by the student")
        exec(install.source, {})
    assert text.source.startswith(f"![A wren]({url}/notebooks/wren.png ")
    assert text.source.endswith("`![A wren](wren.png)`")
    assert Path("oiseaux/geai é.csv").read_text(encoding="utf-8") == "oiseaux/geai é.csv"
    assert Path("it's.csv").read_bytes() == b"changed by the student"
    assert not Path("unused.csv").exists()


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The real course's notebooks and wheel, without its pages."""
    site = tmp_path_factory.mktemp("site")
    write_online_edition(site, checked_addresses(None, "Ada/course"), False, has_practice=True)
    return site


def test_every_notebook_installs_the_course_and_its_links_lead_somewhere(published):
    paths = files.course_notebooks() + files.course_notebooks("exercises")
    for path in paths:
        notebook = read(published / "notebooks" / path.relative_to(files.course_folder()))
        nbformat.validate(notebook)
        assert "https://ada.github.io/course/lecture_lib-0%2Bonline" in notebook.cells[0].source
        for cell in notebook.cells:
            assert not cell.get("outputs") and "from the course's README" not in cell.source
            if cell.cell_type == "code" and path.parent.name != "exercises":
                is_folded = cell.metadata.get("jupyter", {}).get("source_hidden", False)
                assert is_folded == (cell.metadata.get("cellView") == "form")
            if cell.cell_type == "markdown":
                for link in re.findall(r"\]\(([^\s)#]+\.(?:ipynb|md))", cell.source):
                    assert link.startswith(COLAB), f"{path.name}: {link}"
                    assert (published / "notebooks" / unquote(link.removeprefix(COLAB))).is_file()


def test_the_wheel_holds_the_checks_and_requires_what_its_code_imports(published):
    contents = wheel_of(published)
    assert "lecture_lib/notebooks/checks/02_nearest_neighbors_checks.py" in contents
    assert not [name for name in contents if "solutions" in name or name.startswith("lecture_tools")]
    assert {"lecture_lib/data/LICENSES.md", f"{online_wheel.INFO}/LICENSE"} <= set(contents)

    modules = set()
    for name, content in contents.items():
        if name.endswith(".py") and not name.startswith("lecture_lib/data/"):
            for node in ast.walk(ast.parse(content)):
                if isinstance(node, ast.Import):
                    modules |= {alias.name.partition(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and node.level == 0:
                    modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "lecture_lib", "lecture_engine", "IPython"}  # A kernel has IPython.
    imported = {canonicalize_name(packages_distributions()[module][0]) for module in modules}
    required = {canonicalize_name(Requirement(line).name) for line in online_wheel.requirements()}
    assert imported <= required
    assert required - imported <= {"openpyxl", "scikit-learn"}  # For pandas, and for the lessons.


def test_the_same_course_gives_the_same_wheel(published):
    again = online_wheel.wheel(solutions=False)
    assert again == (published / WHEEL).read_bytes()
    assert zipfile.ZipFile(io.BytesIO(again)).testzip() is None


def git(*arguments, cwd):
    command = ["git", "-c", "user.name=T", "-c", "user.email=t@example.org", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, encoding="utf-8").stdout


def test_the_workflow_replaces_only_its_own_branch_and_keeps_a_domain(tmp_path):
    workflow = yaml.safe_load((ROOT / ".github/workflows/site.yml").read_bytes())
    (script,) = (s["run"] for s in workflow["jobs"]["publish"]["steps"] if "git push" in s.get("run", ""))
    fork, teacher = tmp_path / "fork.git", tmp_path / "teacher"
    git("init", "--bare", "--initial-branch", "main", fork, cwd=tmp_path)
    git("clone", fork, teacher, cwd=tmp_path)
    (teacher / ".gitignore").write_bytes(b"*.whl\n")
    (teacher / "solutions.txt").write_bytes(b"zanzibar")

    def push(branch):
        git("add", "--all", cwd=teacher)
        git("commit", "--message", "Edit", cwd=teacher)
        git("push", "origin", f"HEAD:{branch}", cwd=teacher)

    def publish(runner, *names):
        for name in files.RECORD, *names:
            files.write_file(runner / "site" / name, b"")
        git("clone", "--depth", 1, fork.as_uri(), "checkout", cwd=runner)
        environment = os.environ | {"RUNNER_TEMP": str(runner), "GITHUB_SHA": "abc"}
        subprocess.run(["bash", "-e", "-c", script], cwd=runner / "checkout", env=environment, check=True)
        return git("ls-tree", "-r", "--name-only", "gh-pages", cwd=fork).split()[1:]

    push("main")
    git("push", "origin", "HEAD:gh-pages", cwd=teacher)
    with pytest.raises(subprocess.CalledProcessError):
        publish(tmp_path / "refused", "new.html")
    assert git("show", "gh-pages:solutions.txt", cwd=fork) == "zanzibar"
    git("push", "origin", "--delete", "gh-pages", cwd=teacher)

    assert publish(tmp_path / "first", ".nojekyll", WHEEL, "old.html") == [".nojekyll", WHEEL, "old.html"]
    git("fetch", cwd=teacher)
    git("switch", "gh-pages", cwd=teacher)
    (teacher / "CNAME").write_bytes(b"course.example.org")
    push("gh-pages")
    assert publish(tmp_path / "second", "new.html") == ["CNAME", "new.html"]
    assert git("show", "gh-pages:CNAME", cwd=fork) == "course.example.org"
    assert git("rev-list", "--count", "gh-pages", cwd=fork).strip() == "1"


def test_the_practice_page_links_to_its_notebook():
    links = checked_addresses(None, "Ada/course").links_to_run(files.PRACTICE)
    page = BeautifulSoup(practice_page.markdown({}, [], links), "html.parser")
    assert page.find("a", string="Open in Colab")["href"] == f"{COLAB}practice.ipynb"
