"""Time `lecture grade` on a model-written class that hands in a contest.

Usage: python -m benchmarks.contest_grading DATA [--label COLUMN] [--students 200] [--keep FOLDER]
It needs the grading extra and the sandbox. The students take turns with the answers in `ANSWERS`.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from lecture_tools.notebook.files import read_notebook, write_notebook

ON_A_TABLE = """\
from sklearn import dummy, ensemble, linear_model, neighbors, pipeline, preprocessing, tree
import pandas as pd

def train(X, y):
    numbers = pd.get_dummies(X).astype(float)
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), {model})
    return model.fit(numbers.fillna(numbers.median()), y), numbers.median()

def predict(model, X):
    fitted, medians = model
    numbers = pd.get_dummies(X).reindex(columns=medians.index, fill_value=0).astype(float)
    return fitted.predict(numbers.fillna(medians))
"""
ON_PHOTOS = """\
from sklearn import dummy, linear_model, neighbors

def describe(X):
    return {features}

def train(X, y):
    return {model}.fit(describe(X), y)

def predict(model, X):
    return model.predict(describe(X))
"""
PIXELS, FEATURES = "X[:, ::7, ::7].reshape(len(X), -1) / 255", "PretrainedFeatures().transform(X)"
GUESS = "dummy.DummyClassifier(strategy='stratified')"
CRASH = "def train(X, y):\n    return X.no_such_method()\n\ndef predict(model, X):\n    return model"
ANSWERS = {
    "table": {
        "guessing": ON_A_TABLE.format(model=GUESS),
        "one question": ON_A_TABLE.format(model="tree.DecisionTreeClassifier(max_depth=1)"),
        "a tree": ON_A_TABLE.format(model="tree.DecisionTreeClassifier()"),
        "neighbors": ON_A_TABLE.format(model="neighbors.KNeighborsClassifier()"),
        "logistic regression": ON_A_TABLE.format(model="linear_model.LogisticRegression()"),
        "a forest": ON_A_TABLE.format(model="ensemble.RandomForestClassifier()"),
        "boosting": ON_A_TABLE.format(model="ensemble.HistGradientBoostingClassifier()"),
        "a crash": CRASH,
    },
    "photos": {
        "guessing": ON_PHOTOS.format(features=PIXELS, model=GUESS),
        "pixels": ON_PHOTOS.format(features=PIXELS, model="neighbors.NearestCentroid()"),
        "neighbors": ON_PHOTOS.format(features=FEATURES, model="neighbors.KNeighborsClassifier(1)"),
        "nearest mean": ON_PHOTOS.format(features=FEATURES, model="neighbors.NearestCentroid()"),
        "logistic regression": ON_PHOTOS.format(
            features=FEATURES, model="linear_model.LogisticRegression(C=10)"
        ),
        "a crash": CRASH,
    },
}


def lecture(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "lecture_tools", *map(str, arguments)], check=True)
    return time.perf_counter() - started


def measure(data: Path, label: str | None, students: int, folder: Path) -> None:
    source, marks = folder / "source", folder / "marks"
    options = ["--label", label] if label else []
    making = lecture("contest", data, "--name", "trial", "--out", source, "--seed", 0, *options)
    assigning = lecture("assign", source, "--out", folder / "sheets")
    answers = list(ANSWERS["table" if label else "photos"].items())
    for number in range(students):
        name, code = answers[number % len(answers)]
        sheet = read_notebook(folder / "sheets/trial_exercises.ipynb")
        for cell in sheet.cells:
            if cell.id == "classifier":  # The last line makes each sheet different, so that each is run.
                cell.source = f"{code}\nimport numpy\nnumpy.random.seed({number})"
        write_notebook(sheet, folder / "class" / f"{name}-{number}" / "sheet.ipynb")
    grading = lecture("grade", folder / "class", "--out", marks, "--source", source)

    points = defaultdict(list)
    with (marks / "contest-trial.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            points[row["student"].rpartition("-")[0]].append((float(row["score"] or 0), float(row["points"])))
    for name, results in sorted(points.items(), key=lambda item: min(item[1])):
        (low, fewest), (high, most) = min(results), max(results)
        print(f"  {name:22}{low:7.1%} to {high:6.1%}, {fewest:g} to {most:g} points")
    print(f"contest {making:.0f} s, assign {assigning:.0f} s")
    print(f"{students} submissions graded in {grading:.0f} s on {os.cpu_count()} cores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--label")
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="work in this new folder, to look at the results")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.data, options.label, options.students, options.keep or Path(scratch))


if __name__ == "__main__":
    main()
