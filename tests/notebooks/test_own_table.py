"""Lesson 19 runs on other tables, with only its one cell changed."""

import ast
import re
import warnings

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, metrics

from lecture_engine.resources import bundled

pytestmark = pytest.mark.slow


def run(path, label):
    """Print what the lesson shows, draw its figures, and return its variables."""
    variables = {}
    for cell in nbformat.read(bundled("notebooks") / "19_your_own_table.ipynb", as_version=4).cells:
        if cell.cell_type == "code":
            source = cell.source
            if cell.id == "your-table":
                source = source.replace('"penguins"', repr(str(path))).replace('"species"', repr(label))
            code = ast.parse(source)
            last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else ast.Constant(None)
            exec(compile(code, cell.id, "exec"), variables)
            shown = eval(ast.unparse(last), variables)
            if hasattr(shown, "png"):
                shown.png()
            if shown is not None:
                print(shown.picture() if hasattr(shown, "picture") else shown)
    for threshold in variables["thresholds"]:
        variables["trade"](threshold)
    return variables


@pytest.fixture
def lesson(tmp_path, capsys):
    def on(table, label="label"):
        table.to_csv(tmp_path / "table.csv", index=False)
        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")  # Fair, for 20 in 50 rows.
            found = run(tmp_path / "table.csv", label)
        text = capsys.readouterr().out
        assert len(re.findall("same as .*: True", text)) == 3 and "nan" not in text.replace("%", " ").split()
        y, test = found["y"], found["test"]
        assert sorted([*found["train"], *test]) == list(range(table[label].count()))
        assert f"right, or {metrics.accuracy_score(y[test], found['answers']):.1%}" in text
        return found | {"text": text}

    return on


def generated(rows, classes):
    """Sorted by class, with two ids, gaps, a constant, an empty column and texts."""
    rng, y = np.random.default_rng(0), np.arange(rows) * classes // rows
    columns = {
        "number": np.arange(rows),
        "CustomerID": rng.integers(10**6, size=rows),
        "name": [f"person {i}" for i in range(rows)],
        "size": np.where(rng.random(rows) < 0.2, np.nan, y + rng.normal(0, 0.3, rows)),
        "price ($)": rng.lognormal(10, 1, rows),
        "color": rng.choice(np.array(["red", "grün", None]), rows),
        "member": rng.choice(np.array([True, False, None]), rows),
        "constant": 0.1,
        "empty": np.nan,
    }
    return pd.DataFrame(columns | {"label": y})


@pytest.mark.parametrize(("rows", "classes"), [(50, 2), (50, 20), (2_000, 20), (100_000, 3)])
def test_sizes(lesson, rows, classes):
    found = lesson(generated(rows, classes))
    assert (found["numeric"], found["categorical"]) == (["size", "price ($)"], ["color", "member"])
    assert found["names"] == [str(c) for c in range(classes)]
    assert not found["order_matters"] and not found["suspects"]


@pytest.mark.parametrize("columns", [["color", "member"], ["size"]])
def test_one_kind_of_column(lesson, columns):
    found = lesson(generated(1_000, 2)[[*columns, "label"]])
    assert ("does not lie above the baseline" in found["text"]) == ("size" not in columns)


def test_missing_and_boolean_labels(lesson):
    table = generated(120, 2)
    table["label"] = (table.label == 1).astype(object).mask(table.index % 10 == 0)
    assert "120 rows, of which 12 have no label" in lesson(table)["text"]


def test_tiny_classes(lesson):
    table = generated(100, 2)
    table["label"] = ["common"] * 96 + ["rare"] * 3 + ["single"]
    assert "to judge label = rare, single." in lesson(table)["text"]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_scikit_learns_tables(lesson, name):
    table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    found = lesson(table, "target")
    assert len(found["numeric"]) == (table.nunique() > 1).sum() - 1
    assert found["right"] > 0.88 * len(found["test"])
    assert not found["suspects"]


@pytest.mark.parametrize("label", ["species", "sex"])
def test_sorted_penguins_get_no_caution(lesson, label):
    assert "Caution" not in lesson(pd.read_csv(bundled("data") / "penguins.csv"), label)["text"]


def test_columns_that_give_the_label_away(lesson):
    table = generated(200, 2)
    table["treatment"] = table.label.map({0: "rest", 1: "pills"})
    table["dose"] = table["price ($)"].where(table.label == 1)  # Its gaps tell.
    found = lesson(table)
    assert found["suspects"] == ["dose", "treatment"] and '"treatment" alone is 100.0% right' in found["text"]


@pytest.mark.parametrize("leaks", [["desk"], ["desk", "refund"], ["calls"]])
def test_a_leak_that_is_not_perfect(lesson, leaks):
    """Like the Titanic's lifeboats: a column that is filled in after the label, with some exceptions."""
    rng = np.random.default_rng(0)
    label = rng.random(600) < 0.4
    noted = label ^ (rng.random(600) < 0.04)
    table = pd.DataFrame({"age": rng.normal(40 + 5 * label, 10), "income": rng.lognormal(10, 1, 600)})
    later = {
        "desk": np.where(noted, rng.choice(list("ABC"), 600), None),
        "refund": np.where(noted, rng.random(600), np.nan),
        "calls": noted * rng.integers(1, 4, 600),  # It has no gaps.
    }
    found = lesson(table.assign(**{name: later[name] for name in leaks}, label=label))
    assert set(found["suspects"]) == set(leaks) and f'Caution:  "{leaks[0]}" alone' in found["text"]


def passengers(rows=1_000):
    """Few columns, of which the fare follows from the others. Many different people have equal rows."""
    rng = np.random.default_rng(0)
    deck, port = rng.integers(3, size=rows), rng.integers(3, size=rows)
    table = pd.DataFrame(
        {"deck": deck, "port": port, "fare": 20.5 * deck + port + rng.integers(2, size=rows)}
    )
    return table.assign(age=rng.integers(18, 60, rows), label=rng.random(rows) < 0.2 + 0.2 * deck)


def test_rows_that_are_equal_by_chance_are_not_called_copies(lesson):
    found = lesson(passengers())
    assert found["repeats"] > 300 and "copies?" not in found["text"]


def test_real_copies(lesson):
    table = pd.read_csv(bundled("data") / "penguins.csv").dropna()
    found = lesson(pd.concat([table, table[:30]]), "species")
    assert "30 rows have the same features as an earlier row. Are they copies?" in found["text"]


@pytest.mark.parametrize("keys", [["bill_length_mm"], ["island", "sex", "bill_length_mm"]])
def test_a_file_that_is_sorted_within_each_class(lesson, keys):
    table = pd.read_csv(bundled("data") / "penguins.csv").sort_values(["species", *keys])
    found = lesson(table[["species", *keys]], "species")
    assert set(found["sorted_by"]) == set(keys) and "Caution" not in found["text"]


@pytest.mark.parametrize("shuffled", [False, True])
def test_neighboring_rows_that_are_nearly_copies(lesson, shuffled):
    """Forty patients with ten readings each. The readings identify the patient, but not the label."""
    rng = np.random.default_rng(0)
    readings = rng.normal(size=(40, 4)).repeat(10, axis=0) + rng.normal(0, 0.05, (400, 4))
    table = pd.DataFrame(readings, columns=list("abcd")).assign(label=rng.integers(2, size=40).repeat(10))
    table["hour"] = np.arange(400) / 8  # A sorted column does not hide the others.
    found = lesson(table.sample(frac=1, random_state=0) if shuffled else table)
    assert ("when neighboring rows stay together" in found["text"]) == (not shuffled)


def test_new_rows_with_a_space_after_each_comma(lesson, tmp_path):
    found = lesson(generated(200, 2)[["color", "member", "size", "label"]])
    path = tmp_path / "table.csv"
    path.write_text(path.read_text(encoding="utf-8").replace(",", ", "), encoding="utf-8")
    new = found["load_table"](path, like=found["table"]).drop(columns="label")
    assert np.array_equal(found["final"].predict(new.iloc[found["test"]]), found["answers"])
    assert [count for count, _ in found["unseen"].values()] == ["0 of 200"] * 2
