"""`lecture quiz` as a teacher uses it, and the commands and the example that the docs give."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from lecture_engine.problems.catalog import course_kinds, published_draws, select
from lecture_tools.cli import build_parser, main
from lecture_tools.quiz import draws

from .read_banks import read_moodle, visible

DOCS = Path(__file__).parents[3] / "docs"
EXAMPLE, WRITTEN = re.findall(r"(?s)```python\n(.*?)```", (DOCS / "problems.md").read_text(encoding="utf-8"))
OWN = "week3 --source private --out out"


@pytest.fixture(autouse=True)
def own_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = Path("private/problems/week3_problems.py")
    file.parent.mkdir(parents=True)
    file.write_text(EXAMPLE, encoding="utf-8")
    return file


def quiz(options):
    return main(["quiz", *options.split()])


def contents(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def in_bank():
    (questions,) = read_moodle("out/private/moodle.xml").values()
    return questions


def test_the_example_in_the_docs_is_short_and_right():
    assert len(EXAMPLE.splitlines()) < 30 and quiz(OWN) == 0
    (questions,) = read_moodle("out/private/moodle.xml").values()
    assert len({question.text for question in questions}) == 30
    for question in questions:
        caught, missed = map(int, re.findall(r"\d+", question.text)[:2])
        assert question.parts[0][0].value == pytest.approx(caught / (caught + missed), abs=0.005)


def test_a_private_kind_can_join_a_lesson(own_file, capsys):
    own_file.rename(own_file.with_name("07_mine_problems.py"))
    assert quiz("7 --list --source private/problems") == 0
    rows = [line.split()[:3] for line in capsys.readouterr().out.splitlines()]
    assert ["07:posterior", "3", "4"] in rows and rows[-2] == ["07:recall", "2", "2"]
    assert rows[-1] == ["Together", *(str(sum(int(row[i]) for row in rows[1:-1])) for i in (1, 2))]


def test_the_command_in_the_key_gives_the_same_files_and_no_seed_gives_others():
    assert quiz("07:posterior 04:choose_k --out first") == quiz("07:posterior 04:choose_k --out other") == 0
    first = contents("first")
    assert (
        quiz(re.search(r"<code>lecture quiz (.+?)<", first["private/key.html"].decode())[1] + " --out again")
        == 0
    )
    assert contents("again") == first
    assert contents("other")["hand-out/paper-A.html"] != first["hand-out/paper-A.html"]


def test_the_papers_differ_and_give_nothing_away():
    assert quiz(f"{OWN} --versions 26 --seed 987654") == 0
    papers = [visible(path.read_text(encoding="utf-8")) for path in Path("out").glob("hand-out/*")]
    problems = {re.search(r"A filter .* as spam\.", paper)[0] for paper in papers}
    online = " ".join(question.text for question in in_bank())
    assert len(problems) == 26 and not any(problem in online for problem in problems)
    assert not any(re.search("987654|Answer|precision|Recall from", paper) for paper in papers)


def test_one_more_version_changes_no_other():
    assert quiz(f"{OWN} --versions 3 --seed 41") == quiz(f"{OWN}2 --versions 4 --seed 41") == 0
    assert contents("out/hand-out").items() < contents("out2/hand-out").items()


def test_only_papers_are_handed_out_and_the_folder_is_private():
    assert quiz(f"{OWN} --date 12.3. --instructions No<notes>") == 0
    assert sorted(contents("out/hand-out")) == ["paper-A.html", "paper-B.html"]
    paper = visible(Path("out/hand-out/paper-A.html").read_text(encoding="utf-8"))
    assert "12.3." in paper and "No<notes>" in paper and "calculator" not in paper
    for folder in Path("out"), Path("out/private"):
        assert "*" in (folder / ".gitignore").read_text().split()
        assert sys.platform == "win32" or folder.stat().st_mode & 0o077 == 0


def test_a_second_quiz_keeps_the_first_key_and_an_edited_paper(capsys):
    assert quiz(f"{OWN} --versions 3 --seed 41") == quiz(f"{OWN} --versions 3 --seed 41") == 0
    assert not Path("out/private/earlier").exists()  # Nothing has changed, so there is nothing to keep.
    Path("out/hand-out/paper-A.html").write_bytes(b"edited")
    first = contents("out")
    assert quiz(f"{OWN} --versions 3 --seed 41") == quiz(f"{OWN} --versions 1 --seed 42") == 0
    assert list(contents("out/hand-out")) == ["paper-A.html"]
    kept = contents("out/private/earlier/1")
    assert kept == {name: content for name, content in first.items() if not Path(name).name.startswith(".")}
    assert b"--seed 41" in contents("out/private/earlier/2")["private/key.html"]
    assert str(Path("out/private/earlier/2")) in capsys.readouterr().out


def test_a_folder_of_an_earlier_release_is_kept():
    old = {name: name.encode() for name in ["paper-A.html", "key.html", "moodle.xml", "canvas.zip"]}
    Path("out").mkdir()
    Path("out/.lecture-output.json").write_text(json.dumps({"quiz": list(old)}))
    for name, content in old.items():
        Path("out", name).write_bytes(content)
    assert quiz(OWN) == 0
    assert contents("out/private/earlier/1") == old and not Path("out/key.html").exists()


def test_a_written_kind_goes_online_only_if_it_is_named(own_file):
    own_file.with_name("week3_words_problems.py").write_text(WRITTEN, encoding="utf-8")
    assert quiz(OWN) == 0
    written = contents("out")
    assert b"raise or lower" in written["hand-out/paper-A.html"]
    assert (
        b"less often" in written["private/key.html"] and b"less often" not in written["hand-out/paper-A.html"]
    )
    assert b"raise or lower" not in written["private/moodle.xml"]
    assert quiz(f"week3:threshold {OWN}") == 0
    assert b"raise or lower" in contents("out")["private/moodle.xml"]


@pytest.mark.parametrize("name", ["07:posterior", "09:copied_feature", "04:choose_k", "04:faulty_step"])
@pytest.mark.parametrize("seed", [0, 1])
def test_versions_share_no_answer_and_no_draw_is_on_the_site(name, seed):
    (kind,) = select([name], course_kinds())
    drawn = draws.draw_kind(kind, seed, 2)
    first, second = (draw.problem.parts for draw in drawn.for_papers)
    assert all(a.written(a.answer) != b.written(b.answer) for a, b in zip(first, second))
    used = {draw.problem.identity for draw in drawn.for_papers + drawn.for_banks}
    assert len(drawn.for_banks) == 30 and not used & {problem.identity for problem in published_draws(kind)}


def test_the_key_gives_the_points_for_what_follows_from_a_wrong_choice():
    assert quiz("04:choose_k --versions 1 --out out") == 0
    key = Path("out/private/key.html").read_text(encoding="utf-8")
    test_accuracy = dict(re.findall(r"<td>(\d+)</td>\s*(?:<td>[\d.]+</td>\s*){4}<td>([\d.]+)</td>", key))
    follows = re.findall(r"([\d.]+)\s*after k = (\d+)", visible(key))
    assert len(follows) == 4 and all(float(value) == float(test_accuracy[k]) for value, k in follows)


def test_a_folder_with_other_files_is_refused(capsys):
    assert quiz(OWN) == 0
    Path("out/marks.csv").write_bytes(b"mine")
    before = contents("out")
    assert quiz(OWN) == 1
    assert "marks.csv" in capsys.readouterr().err and contents("out") == before


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("99 --out out", "no problems for '99'; choose from 02, 03"),
        ("07:prior --out out", "lesson 07 has 07:posterior, 07:cheaper_action"),
        ("--out out", "name the lessons"),
        ("07", "name the lessons and a folder"),
        ("07 --out out --versions 0", "from 1 to 26"),
        ("07 --out out --versions 1000000000", "from 1 to 26"),
        ("07 --out out --seed -1", "from 0 up"),
        ("07 --out out --source nowhere", "there is no folder"),
        ("07 --out out --source .", "like week3_problems.py"),
    ],
)
def test_bad_options(options, says, capsys):
    assert quiz(options) == 1
    assert says in capsys.readouterr().err and not Path("out").exists()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("caught / (caught + missed)", "caught / 0", "week3:recall failed in line 8 .*ZeroDivisionError"),
        ("1 - answer", "answer", "week3:recall found no usable draw.*'This is the share .* the right answer"),
        ("return Problem(text, [part])", "pass", "week3:recall failed.*must return a Problem"),
        ("[part]", "part", "week3:recall failed.*parts must be a list"),
        ("[part]", "[part], picture=lambda: 1 / 0, alt='A'", "week3:recall cannot be shown in line .*Zero"),
        ("points=2", "points=pick(rng, [1, 2])", "week3:recall must have the same parts and points"),
        ("A filter", r"$\\nosuch$ A filter", r"week3:recall cannot be shown.*\\nosuch"),
        ("A filter", r"$\frac12$ A filter", "week3:recall cannot be shown.*raw string"),
        ("pick(rng, range(", "min(range(", "week3:recall found no usable draw"),
        ("def recall(rng):", "def recall(rng)", "week3_problems.py cannot be run: SyntaxError.*line 5"),
        ("@kind(", "# (", "week3_problems.py has no kind"),
    ],
)
def test_a_kind_that_fails_is_named_and_nothing_is_written(own_file, old, new, says, capsys, monkeypatch):
    monkeypatch.setattr("lecture_engine.problems.drawing.ATTEMPTS", 30)
    own_file.write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    assert quiz(f"07:posterior {OWN}") == 1
    assert re.search(says, capsys.readouterr().err) and not Path("out").exists()


def test_more_versions_than_different_draws_are_refused(own_file, capsys):
    few = EXAMPLE.replace("range(20, 60)", "[20, 30, 40]").replace("range(3, 20)", "[5]", 1)
    own_file.write_text(few.replace("range(3, 20)", "[15]"), encoding="utf-8")
    assert quiz(f"{OWN} --versions 4") == 1
    assert "week3:recall has too few different draws" in capsys.readouterr().err and not Path("out").exists()
    assert quiz(f"{OWN} --versions 3") == 0
    assert len(in_bank()) == 3


@pytest.mark.parametrize(
    ("name", "shortest", "longest"), [("week4", 10, 25), ("midterm", 48, 55), ("final", 72, 83)]
)
def test_the_exams_in_the_docs_leave_some_time_to_spare(name, shortest, longest):
    page = (DOCS / "exams.md").read_text(encoding="utf-8")
    (command,) = re.findall(rf"(?m)^lecture (quiz .* --out out/{name}\b.*)", page)
    kinds = select(build_parser().parse_args(shlex.split(command)).lessons, course_kinds())
    assert shortest <= sum(kind.minutes for kind in kinds) <= longest
    if name != "week4":
        problems = [kind.draw(0) for kind in kinds]
        written = sum(problem.points for problem in problems if problem.is_written)
        assert 0.45 <= written / sum(problem.points for problem in problems) <= 0.55
