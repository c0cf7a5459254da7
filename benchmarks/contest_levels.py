"""How fair a contest's levels are, over many choices of the hidden examples.

Usage: python -m benchmarks.contest_levels [--seeds 50] [--photos FOLDER]
For each seed it writes a contest, and counts which of these entries reach which level:

- the same work: the model solution's method, with other random numbers and without a tenth of the examples;
- a weak method: a tree with one question, or the nearest mean on pixels;
- guessing: at random, in proportion to the classes' sizes.
"""

import argparse
import contextlib
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier

from lecture_engine import contest_scores as scores
from lecture_engine.resources import bundled
from lecture_lib import NearestMean
from lecture_tools.author.contest.contest_data import ContestData
from lecture_tools.author.contest.make_contest import read_examples
from lecture_tools.author.contest.write_contest import write_contest
from lecture_tools.notebook.files import read_notebook


def tables(folder: Path) -> dict[str, tuple[Path, str]]:
    """Each table's file and label. The last two come with scikit-learn."""
    found = {"penguins' sex": (bundled("data") / "penguins.csv", "sex")}
    for name, load in ("breast cancer", datasets.load_breast_cancer), ("wine", datasets.load_wine):
        load(as_frame=True).frame.to_csv(folder / f"{name}.csv", index=False)
        found[name] = folder / f"{name}.csv", "target"
    return found


def weak_answers(X: Any, y: np.ndarray, X_new: Any) -> np.ndarray:
    if isinstance(X, np.ndarray):
        return NearestMean().train(X, y).predict(X_new)
    tree = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X.select_dtypes("number"), y)
    return tree.predict(X_new.select_dtypes("number"))


def try_entries(examples: ContestData, seed: int) -> dict[str, tuple[float, float]]:
    """Each entry's score and points."""
    sheet: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        write_contest(examples, "trial", seed, Path(folder))
        cells = {cell.id: cell.source for cell in read_notebook(Path(folder, "trial_solutions.ipynb")).cells}
        hidden_part = (
            cells["classifier_check"].partition("### BEGIN HIDDEN TESTS")[2].partition("contest.grade")[0]
        )
        answer = cells["classifier"].replace("random_state=0", f"random_state={seed + 1}")
        with contextlib.chdir(folder):
            exec("\n".join([cells["load"], cells["levels"], answer, hidden_part]), sheet)
    X, y, X_hidden, y_hidden = (sheet[name] for name in ("X", "y", "X_hidden", "y_hidden"))
    rng = np.random.default_rng([1, seed])
    most = rng.permutation(len(y))[len(y) // 10 :]
    answers = {
        "the same work": sheet["predict"](sheet["train"](scores.rows_of(X, most), y[most]), X_hidden),
        "a weak method": weak_answers(X, y, X_hidden),
        "guessing": rng.choice(y, len(y_hidden)),
    }
    weights = scores.example_weights(y_hidden, examples.measure)
    reached = {name: scores.score_of(answers[name] == y_hidden, weights) for name in answers}
    return {name: (score, sheet["contest"].level_for(score).points) for name, score in reached.items()}


def report(name: str, examples: ContestData, seeds: int) -> None:
    trials = [try_entries(examples, seed) for seed in range(seeds)]
    print(f"{name}, {len(examples.y)} examples, {seeds} seeds", flush=True)
    for entry in trials[0]:
        points = Counter(trial[entry][1] for trial in trials)
        mean = np.mean([trial[entry][0] for trial in trials])
        print(
            f"  {entry:16} mean score {mean:.1%}, top level {points[6]}, any points {seeds - points[0]}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--photos", type=Path, help="try this folder in place of the tables")
    options = parser.parse_args()
    if options.photos:
        report(options.photos.name, read_examples(options.photos, None, [], []), options.seeds)
        return
    with tempfile.TemporaryDirectory() as folder:
        for name, (file, label) in tables(Path(folder)).items():
            report(name, read_examples(file, label, [], []), options.seeds)


if __name__ == "__main__":
    main()
