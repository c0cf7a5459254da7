"""`lecture contest`, from the data to the leaderboard. All answers here are model-written."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score

from lecture_engine import contest_scores as scores
from lecture_lib import load_dataset, load_table
from lecture_lib.contests import Contest, Level
from lecture_tools.author.contest import photo_contest, table_contest
from lecture_tools.author.contest.fair_levels import Method, levels_for
from lecture_tools.cli import main
from lecture_tools.notebook.execute import execute
from lecture_tools.notebook.files import read_notebook, write_notebook
from tests.helpers.tiny_sheet import cell
from tests.lecture_tools.grading.classroom import answered, line, page, table

pytestmark = pytest.mark.grading


def rings(n=240, seed=0):
    """Sorted by class. The nearest mean is fair on it, and a curved border is far better."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, n)).round(4)
    kind = np.where((a - 0.8) ** 2 + b**2 < 1.9, "inner", "outer")
    rows = pd.DataFrame({"a": a, "b": b, "site": rng.choice(["x", "y", None], n), "kind": kind})
    return rows.sort_values("kind").assign(patient_id=range(n), name=[f"p{i}" for i in range(n)])


def contest(root, rows, *options):
    rows.to_csv(root / "rings.csv", index=False)
    return main(["contest", str(root / "rings.csv"), "--out", str(root / "private"), "--seed", "1", *options])


def answer(prediction, model="None"):
    return f"def train(X, y):\n    return {model}\n\ndef predict(model, X):\n    return {prediction}"


LOOKS_FOR_LABELS = """\
import gc, glob, os
def train(X, y):
    return None
def predict(model, X):
    tables = [o for o in gc.get_objects() if type(o).__name__ == "DataFrame" and len(o) == len(X)]
    files = glob.glob("**/*-hidden", recursive=True) + glob.glob("/tmp/**/*-hidden", recursive=True)
    print("found", files, [t for t in tables if "kind" in t], list(X), list(X.index[:2]))
    return ["inner"] * len(X)"""
CLASS = {
    "perfect": answer('np.where((X.a - 0.8) ** 2 + X.b**2 < 1.9, "inner", "outer")'),
    "line": answer(
        "[model[a > 0] for a in X.a]",
        '__import__("collections").defaultdict(lambda: "outer", {True: "inner"})',
    ),
    "guesses": answer("np.random.default_rng().choice(model, len(X))", "y"),
    "looks": LOOKS_FOR_LABELS,
    "crashes": answer("X.no_such_column"),
    "short": answer('["inner"]'),
    "numbers": answer("[0] * len(X)"),
    "nonsense": answer("object()"),
    "hangs": answer("[0 for _ in iter(int, 1) if False]"),
    "blank": None,
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("contest")
    rows = rings()
    assert (
        contest(root, pd.concat([rows, rows[:20].assign(patient_id=range(900, 920))]), "--label", "kind") == 0
    )
    return root


def grade(root, *options):
    folders = [root / "in", "--out", root / "out", "--source", root / "private"]
    assert main(["grade", *map(str, folders), *options]) == 0
    return {
        row["student"]: row
        for row in table(root, f"contest-{next(root.glob('private/*.ipynb')).stem[:-10]}.csv")
    }


def hand_in_class(root, name, answers):
    assert main(["assign", str(root / "private"), "--out", str(root / "sheets")]) == 0
    for student, code in answers.items():
        sheet = read_notebook(root / f"sheets/{name}_exercises.ipynb")
        write_notebook(
            answered(sheet, **({"classifier": code} if code else {})), root / "in" / student / "a.ipynb"
        )


@pytest.fixture(scope="module")
def graded(made):
    solution = read_notebook(made / "private/rings_solutions.ipynb")
    cell(solution, "classifier_check").metadata.seconds = 1  # so that the answer that hangs ends soon
    write_notebook(solution, made / "private/rings_solutions.ipynb")
    hand_in_class(made, "rings", CLASS)
    return grade(made, "--timeout", "8")


def test_a_third_is_hidden_with_its_copies_and_no_id_or_order_tells_a_label(made):
    public = load_table(made / "private/rings-examples.csv", "kind")
    hidden = load_table(made / "private/rings-hidden/hidden-rows.csv", like=public)
    assert list(public) == list(hidden) == ["a", "b", "site", "kind"]
    assert hidden.merge(public, on=["a", "b"]).empty and not hidden.duplicated().any()
    for kind, count in rings()["kind"].value_counts().items():
        assert abs((hidden["kind"] == kind).sum() - count / 3) <= 1
    for part in public, hidden:
        assert (part["kind"] != part["kind"].shift()).mean() > 0.3


@pytest.mark.sandbox
def test_better_classifiers_get_more_points_and_the_others_a_true_reason(made, graded):
    points = {student: float(row["points"]) for student, row in graded.items()}
    assert points["perfect"] == 6 and 0 < points.pop("line") < points.pop("perfect")
    assert set(points.values()) == {0}
    reasons = {
        "crashes": "raises AttributeError",
        "short": "exactly one label",
        "numbers": "none of the labels",
    }
    for student, reason in (reasons | {"nonsense": "a list of labels", "hangs": "stopped after"}).items():
        assert reason in page(made, student) and graded[student]["score"] == ""
    assert "no_such_column" in page(made, "crashes").partition("Running your sheet shows")[2]
    assert line(made, "blank", "classifier")["cause"] == "not attempted"


@pytest.mark.sandbox
def test_an_answer_that_looks_for_the_labels_finds_none(made, graded):
    assert sorted(path.name for path in (made / "sheets").glob("[!.]*")) == [
        "rings-examples.csv",
        "rings_exercises.ipynb",
    ]
    ran = read_notebook(made / "out/course/autograded/looks/rings/rings_exercises.ipynb")
    assert cell(ran, "classifier_check").outputs[0].text == "found [] [] ['a', 'b', 'site'] [0, 1]\n"


@pytest.mark.sandbox
def test_the_pages_use_nicknames_and_a_random_answer_keeps_its_score(made, graded):
    report = html.unescape((made / "out/report.html").read_text(encoding="utf-8"))
    entries = re.findall(r'<tr class="(\w+) (\w+)">\s*<td>\d*</td><td>(.*?)</td>', report)
    assert ("student", "near", graded["perfect"]["nickname"]) in entries
    assert ("student", "behind", graded["guesses"]["nickname"]) in entries
    assert ("method", "behind", "nearest mean") in entries and not re.search("perfect|guesses", report)
    feedback = page(made, "perfect")
    assert graded["perfect"]["nickname"] in feedback and "100.0%" in feedback and "true class" in feedback
    assert grade(made, "--student", "guesses", "--seed", "9", "--timeout", "8") == graded
    assert main(["drop", str(made / "out"), "--sheet", "rings"]) == 0
    assert not list(made.glob("out/contest-*"))


def test_the_sheet_runs_at_home_and_names_the_likely_level(made):
    sheet = read_notebook(made / "private/rings_solutions.ipynb")
    cell(sheet, "classifier_check").source = "contest.check(train, predict, X, y)"
    execute(sheet, made / "private/a.ipynb", "fashion")
    said = cell(sheet, "classifier_check").outputs[0].text
    assert (
        said.startswith("Validated accuracy")
        and "6 points, for the level “as good as the model solution”" in said
    )


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t[::5], [], "a contest needs 60"),
        (lambda t: pd.concat([t[::5]] * 5), [], "48 different examples"),
        (lambda t: pd.concat([t, t[:5].assign(kind="rare", a=9.5)]), [], "the class 'rare' has 5"),
        (lambda t: t.assign(ward=t.kind.map({"inner": "I", "outer": "O"})), [], "'ward' seems to give"),
        (lambda t: t.assign(dose=np.where(t.kind == "inner", t.b, np.nan)), [], "'dose' seems to give"),
        (lambda t: t.assign(kind=np.random.default_rng(0).permutation(t.kind)), [], "clearly beats guessing"),
        (lambda t: t.drop(columns="kind"), [], "kind"),
        (lambda t: t[["kind", "patient_id", "name"]], [], "no column is left"),
        (lambda t: t, ["--name", "../up"], "cannot name a contest"),
        (lambda t: t, ["--name", "02_nearest_neighbors"], "is taken"),
        (lambda t: t, ["--allow", "nothing"], "not a column"),
        (lambda t: pd.concat([t, t]), [], "can have 400"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_written(
    tmp_path, capsys, monkeypatch, change, options, message
):
    monkeypatch.setattr(table_contest, "MOST_ROWS", 400)
    assert contest(tmp_path, change(rings()), "--label", "kind", *options) == 1
    said = capsys.readouterr()
    assert message in said.err and not said.out and not (tmp_path / "private").exists()


def test_a_name_that_is_taken_changes_nothing(made, capsys):
    before = {path: path.read_bytes() for path in made.glob("private/**/*.*")}
    assert main(["contest", str(made / "rings.csv"), "--label", "kind", "--out", str(made / "private")]) == 1
    assert "is taken" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in made.glob("private/**/*.*")} == before


@pytest.mark.parametrize("option", ["--ignore", "--allow"])
def test_a_leak_can_be_left_out_or_allowed_and_uneven_classes_count_alike(tmp_path, option):
    rows = rings().assign(kind=lambda t: np.where(t.a + t.b > 1.5, 7, 3), ward=lambda t: t.kind / 2)
    rows.to_csv(tmp_path / "a.csv", index=False)
    lists = (["ward"], []) if option == "--ignore" else ([], ["ward"])
    examples = table_contest.TableData(tmp_path / "a.csv", "kind", *lists)
    assert ("ward" in examples.X) == (option == "--allow") and examples.measure == "mean recall"


def test_the_scores_agree_with_scikit_learn_and_scipy():
    rng = np.random.default_rng(0)
    y, answers = rng.choice(3, 90, p=[0.7, 0.2, 0.1]), rng.integers(3, size=90)
    recall = scores.score_of(answers == y, scores.example_weights(y, "mean recall"))
    assert recall == pytest.approx(balanced_accuracy_score(y, answers))
    wilson = binomtest(72, 90).proportion_ci(method="wilson")
    assert scores.interval(0.8, scores.example_weights(y, "accuracy")) == pytest.approx(wilson, abs=1e-4)
    assert (
        Contest("accuracy", [Level("a", 0.7, 2)])
        .level_for(scores.score_of(np.arange(10) < 7, np.full(10, 0.1)))
        .points
        == 2
    )


@pytest.mark.parametrize(
    ("simple", "model", "points"),
    [(0.8, 0.95, [2, 4, 6]), (0.94, 0.95, [2, 6]), (0.55, 0.95, [2, 6]), (0.5, 0.66, [6])],
)
def test_levels_that_cannot_be_told_apart_merge(simple, model, points):
    methods = (Method("", "", 0, np.array([]), score) for score in (simple, model))
    levels = levels_for(*methods, np.arange(100) % 2, "accuracy")
    assert [level.points for level in levels] == points
    needed = [level.score for level in levels]
    assert needed == sorted(set(needed)) and needed[0] > 0.6 and needed[-1] <= model


def photos(root, count):
    data = load_dataset("fashion")
    for label in 1, 7, 8:
        (folder := root / "shop" / data.class_names[label]).mkdir(parents=True)
        for number, image in enumerate(data.X_train[data.y_train == label][:count]):
            Image.fromarray(image[..., 0]).save(folder / f"{data.class_names[label]}-{number}.png")
    return ["contest", str(root / "shop"), "--out", str(root / "private"), "--seed", "1"]


def test_too_many_photos_are_refused_before_any_is_read(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(photo_contest, "MOST_PHOTOS", 10)
    monkeypatch.delattr(photo_contest, "load_dataset")
    assert main(photos(tmp_path, 5)) == 1
    assert "holds 15 photos, and a contest can have 10" in capsys.readouterr().err


@pytest.mark.weights
@pytest.mark.sandbox
@pytest.mark.slow
def test_a_contest_on_photos_finds_its_features_ready(tmp_path):
    assert main(photos(tmp_path, 25)) == 0
    forbids = "import lecture_lib.pretrained\nlecture_lib.pretrained.forward = None\n"
    forbids += "from lecture_lib import NearestMean\n"
    features = answer(
        "model.predict(PretrainedFeatures().transform(X))",
        "NearestMean().train(PretrainedFeatures().transform(X), y)",
    )
    hand_in_class(
        tmp_path, "shop", {"features": forbids + features, "one": answer("[model] * len(X)", "y[0]")}
    )
    assert all(path.stem.isdecimal() for path in (tmp_path / "sheets").rglob("*.png"))
    assert not list((tmp_path / "sheets").rglob("*hidden*"))
    assert {student: row["points"] for student, row in grade(tmp_path).items()} == {
        "features": "6",
        "one": "0",
    }
