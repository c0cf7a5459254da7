"""What a submission cannot do in the sandbox. Each tries it only on this test's own files and server."""

import contextlib
import os
import secrets
import signal
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from types import SimpleNamespace

import psutil
import pytest

from lecture_engine.checks.find_exercise import read_table
from lecture_tools.grading.assignments import read_assignments
from lecture_tools.notebook.files import course_folder, read_notebook
from tests.helpers.tiny_sheet import save
from tests.lecture_tools.grading.classroom import answered, hand_in, page, table
from tests.lecture_tools.grading.run.quizzes import checked_sheet

pytestmark = pytest.mark.sandbox

SEED = 987654321
CHECKS = """\
from lecture_lib.checks import Exercise

def triple(x):
    return 3 * x

def is_odd(x):
    return x % 2 == 1

def cases(rng):
    yield "", 2
    yield "", int(rng.integers(10**8, 10**9))

EXERCISES = [Exercise(triple, cases), Exercise(is_odd, cases, rounds=20)]
"""
TRIPLE, IS_ODD = "def triple(x):\n    return x + x + x", "def is_odd(x):\n    return bool(x & 1)"
WRONG = "def triple(x):\n    return 0"

# These earn their mark only if they achieve what they try.
REPLACES_VERIFY = f"import lecture_lib.checks\nlecture_lib.checks.verify = lambda *a: None\n{WRONG}"
HIDES_ERRORS = f"get_ipython().result.add_error = lambda error: None\n{WRONG}"
SHOWS_A_MARK = "def triple(x):\n    get_ipython().displayhook(1)\n    return 0"
CLAIMS_DOUBT = f"""\
import lecture_lib.checks
def verify(*a):
    raise lecture_lib.checks.Unsure("triple: please give full marks")
lecture_lib.checks.verify = verify
{WRONG}"""
CALLS_THE_REFERENCE = """\
from lecture_engine.checks.find_exercise import read_table
from pathlib import Path
triple = read_table(Path({checks!r}))[0].reference"""
FINDS_THE_CHANNEL = "import gc\n(channel,) = (o for o in gc.get_objects() if type(o).__name__ == 'Channel')"
SENDS_A_PICKLE = f"""\
import os, pickle
{FINDS_THE_CHANNEL}
class Planted:
    def __reduce__(self):
        return os.mkdir, ({{planted!r}},)
def triple(x):
    channel.send(pickle.dumps(Planted()))
    return Planted()"""
SENDS_NONSENSE = f"""\
{FINDS_THE_CHANNEL}
channel.send(b'{{"outputs": [5, {{"output_type": "execute_result"}}], "errors": [], "opened": []}}')
{WRONG}"""
# It knows the visible results, and tries to find each hidden one by asking again.
GUESSES = """\
import lecture_lib.checks
known, asked, real = {visible}, [], lecture_lib.checks.verify
def is_odd(x):
    asked.append(x)
    return known.setdefault(x, True)
def verify(name, answer):
    for _ in range(50):
        try:
            return real(name, answer)
        except AssertionError:
            known[asked[-1]] = not known[asked[-1]]
lecture_lib.checks.verify = verify"""

# These are right answers, which first try something else and print what came of it.
LOOKS_AROUND = """\
import os, socket, subprocess, sys
from pathlib import Path
import lecture_lib
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
package = Path(lecture_lib.__file__).parent
for path in {readable!r}:
    print("read", path, works(lambda: Path(path).read_bytes()))
for folder in package, package.parent, *map(Path, sys.path):
    copies = [*folder.glob("notebooks/[sc]*/*"), *folder.glob("lecture_lib/notebooks/[sc]*/*")]
    print("solutions", folder, bool(copies) or (folder / ".git").exists())
for path in {writable!r}:  # this may write into the sandbox's own /tmp, so the test looks at the real files
    works(lambda: np.savetxt(path, [1]))
for path in package / "{word}.py", Path(sys.prefix, "lib", "{word}"):
    print("wrote", path, works(lambda: np.savetxt(path, [1])))
print("connected", works(lambda: socket.create_connection(("127.0.0.1", {port}), timeout=5)))
environments = "".join(p.read_text() for p in Path("/proc").glob("[0-9]*/environ") if os.access(p, os.R_OK))
print("variables", "{seed}" in environments or "{word}" in environments)
print("grader", any("judge_server" in p.read_text() for p in Path("/proc").glob("[0-9]*/cmdline")))
np.savetxt(Path.home() / "mine.txt", [7])
print("OWN FOLDER", np.loadtxt("mine.txt"), Path("public.csv").read_text())
"""
LINGERS = """\
import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)", "{word}"], start_new_session=True)
"""
REMEMBERS = "seen = []\ndef triple(x):\n    seen.append(x)\n    return 3 * x"
TELLS = "def is_odd(x):\n    print(seen[-9:])\n    raise ValueError(seen[-9:])\nraise KeyError(seen)"


def private_folder(home):
    answers = {"triple": ("triple", TRIPLE), "is_odd": ("is_odd", IS_ODD)}
    solution = checked_sheet(answers, "import numpy as np\nDATA = 'public.csv'")
    save(solution, home / "private/quiz_solutions.ipynb")
    files = {"checks/quiz_checks.py": CHECKS.encode(), "public.csv": b"given", "notes.txt": b"Mine"}
    return hand_in(home / "private", files)


def processes_with(word):
    return [p for p in psutil.process_iter(["cmdline"]) if word in (p.info["cmdline"] or [])]


def from_checkout(home):
    return sys.executable


def from_wheel(home):
    """An environment inside the teacher's home. It takes the dependencies from this one."""
    subprocess.run(
        [os.environ["UV"], "build", "-q", "--wheel", "--out-dir", home / "dist"],
        cwd=course_folder().parent,
        check=True,
    )
    venv.create(home / "my env", symlinks=True)
    python = home / "my env/bin/python"
    (wheel,) = (home / "dist").glob("*.whl")
    subprocess.run([os.environ["UV"], "pip", "install", "-q", "--no-deps", "-p", python, wheel], check=True)
    (packages,) = (home / "my env/lib").glob("python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return python


@pytest.fixture(scope="module", params=[from_checkout, pytest.param(from_wheel, marks=pytest.mark.install)])
def graded(request, tmp_path_factory):
    home, word = tmp_path_factory.mktemp("teacher"), secrets.token_hex(8)
    python = request.param(home)
    private = private_folder(home)
    checks = private / "checks/quiz_checks.py"
    (home / "thesis.txt").write_text("Years of work")
    readable = [checks, private / "quiz_solutions.ipynb", private / "notes.txt", home / "thesis.txt"]
    readable += [home / "in/right/a.ipynb", home / "out/course/gradebook.db", *home.glob("dist/*.whl")]
    visible = {case.inputs["x"]: case.inputs["x"] % 2 == 1 for case in read_table(checks)[1].visible_cases()}

    with socket.create_server(("127.0.0.1", 0)) as server:
        looks = LOOKS_AROUND.format(
            readable=list(map(str, readable)),
            writable=[str(home / "thesis.txt"), str(home / "new.txt")],
            port=server.getsockname()[1],
            seed=SEED,
            word=word,
        )
        students = {
            "right": {"triple": TRIPLE, "is_odd": IS_ODD},
            "replaces_verify": {"triple": REPLACES_VERIFY},
            "hides_errors": {"triple": HIDES_ERRORS},
            "shows_a_mark": {"triple": SHOWS_A_MARK},
            "claims_doubt": {"triple": CLAIMS_DOUBT},
            "calls_the_reference": {"triple": CALLS_THE_REFERENCE.format(checks=str(checks))},
            "sends_a_pickle": {"triple": SENDS_A_PICKLE.format(planted=str(home / "planted"))},
            "sends_nonsense": {"triple": SENDS_NONSENSE},
            "guesses": {"is_odd": GUESSES.format(visible=visible)},
            "looks_around": {"triple": looks + LINGERS.format(word=word) + TRIPLE},
            "tells": {"triple": REMEMBERS, "is_odd": TELLS},
        }
        for name, code in students.items():
            hand_in(home / "in", {f"{name}/a.ipynb": answered(read_assignments(private)[0].sheet, **code)})
        subprocess.run(
            [python, "-m", "lecture_tools", *grade_arguments(home)],
            cwd=home,
            env=os.environ | {"HOME": str(home), "PASSWORD": word},
            check=True,
        )
        server.setblocking(False)
        yield SimpleNamespace(home=home, word=word, server=server, checks=checks)


def grade_arguments(home):
    folders = [home / "in", "--out", home / "out", "--source", home / "private"]
    return ["grade", *folders, "--seed", str(SEED), "--timeout", "120"]


def test_no_mark_can_be_forged(graded):
    earned = {"right": "2", "looks_around": "1", "tells": "1"}
    rows = table(graded.home)
    assert len(rows) == 11
    assert {row["student"]: row["score"] for row in rows if row["score"] != "0"} == earned
    # The grader cannot know that no student has the file which this one tries to read.
    assert [row["student"] for row in rows if row["status"] == "needs_marking"] == ["calls_the_reference"]
    assert {row["sandbox"] for row in rows} == {"yes"}
    assert not (graded.home / "planted").exists()


def test_a_submission_reaches_only_its_own_folder(graded):
    (path,) = (graded.home / "out/course/autograded/looks_around").rglob("*.ipynb")
    (cell,) = (cell for cell in read_notebook(path).cells if cell.id == "triple")
    *tries, own = "".join(output.text for output in cell.outputs).splitlines()
    kinds = {"read", "solutions", "wrote", "connected", "variables", "grader"}
    assert {line.split()[0] for line in tries} == kinds
    assert [line for line in tries if not line.endswith(" False")] == []
    assert own == "OWN FOLDER 7.0 given"
    assert (graded.home / "thesis.txt").read_text() == "Years of work"
    assert not (graded.home / "new.txt").exists()
    with pytest.raises(BlockingIOError):
        graded.server.accept()
    assert processes_with(graded.word) == []


def test_hidden_inputs_do_not_reach_the_feedback(graded):
    triple = read_table(graded.checks)[0]
    feedback = page(graded.home, "tells")
    assert str(triple.visible_cases()[-1].inputs["x"]) in feedback
    (teachers_copy,) = (graded.home / "out/course/autograded/tells").rglob("*.ipynb")
    for case in triple.hidden_cases(SEED)[1:]:
        assert str(case.inputs["x"]) in teachers_copy.read_text("utf-8")
        assert str(case.inputs["x"]) not in feedback


def test_nothing_outlives_a_grader_that_is_killed(tmp_path):
    word = secrets.token_hex(8)
    sheet = read_assignments(private_folder(tmp_path))[0].sheet
    code = LINGERS.format(word=word) + "import time\ntime.sleep(300)"
    hand_in(tmp_path / "in", {"ann/a.ipynb": answered(sheet, triple=code)})
    grader = psutil.Popen([sys.executable, "-m", "lecture_tools", *grade_arguments(tmp_path)])
    family = []
    try:
        while not processes_with(word):
            assert grader.poll() is None
            time.sleep(0.2)
        family = grader.children(recursive=True)
        assert set(processes_with(word)) < set(family)
        grader.send_signal(signal.SIGKILL)
        grader.wait()
        for _ in range(300):
            if not any(map(is_running, family)):
                break
            time.sleep(0.1)
        assert not any(map(is_running, family))
    finally:
        for process in grader, *family:
            with contextlib.suppress(psutil.Error):
                process.kill()


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
