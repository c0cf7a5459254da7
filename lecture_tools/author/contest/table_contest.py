"""A contest on a table: its columns, lesson 19's candidates, and its two CSV files."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lecture_engine.contest_scores import MEAN_RECALL
from lecture_lib import load_table
from lecture_tools.notebook.files import write_file

from .contest_data import ContestData
from .label_leaks import refuse_leaks

MOST_MEGABYTES, MOST_ROWS, MOST_FEATURES, MOST_VALUES = 50, 20_000, 500, 2_000_000
MOST_CATEGORIES = 50
NAMED_LIKE_AN_ID = re.compile(r"(?i:(^|[^a-z])id($|[^a-z]))|[a-z]I[dD]$|^Unnamed")


class TableData(ContestData):
    kind = "table"
    simple_methods = "nearest mean", "neighbors, k = 1", "naive Bayes, ridge 0.1"

    def __init__(self, file: Path, label: str, ignore: list[str], allow: list[str]) -> None:
        table = read_whole_table(file, label, ignore)
        self.label, self.remarks = label, []
        if unlabeled := table[label].isna().sum():
            self.remarks.append(f"Left out {unlabeled:,} rows that have no label.")
        table = table.dropna(subset=label).reset_index(drop=True)
        if unknown := set(allow) - set(table):
            raise ValueError(f"--allow names {min(unknown)!r}, which is not a column of {file.name}")

        columns, self.numeric, self.categorical = [], [], []
        for name in table.columns.drop(label):
            reason = why_left_out(table[name])
            if reason and name not in allow:
                self.remarks.append(f"Left out the column {name!r}, since it {reason}. --allow keeps it.")
                continue
            columns.append(name)
            if table[name].dtype.kind in "iuf":
                self.numeric.append(name)
            elif table[name].nunique() <= MOST_CATEGORIES:
                self.categorical.append(name)
        if not self.numeric + self.categorical:
            raise ValueError("\n".join([f"no column is left to predict {label!r} from.", *self.remarks]))
        self.X, self.y = table[columns], np.array(table[label].tolist())
        self.require_modest()
        self.require_enough()
        refuse_leaks(self.X[self.numeric + self.categorical], self.y, allow)

    def require_modest(self) -> None:
        features = len(self.numeric) + sum(self.X[name].nunique() for name in self.categorical)
        if features > MOST_FEATURES or features * len(self.X) > MOST_VALUES:
            raise ValueError(
                f"the table has {len(self.X):,} rows of {features} features, where each category counts as "
                f"one. A contest can have {MOST_FEATURES} features, and {MOST_VALUES:,} values in all. Leave "
                "out some rows, or some columns with --ignore"
            )

    def methods(self) -> dict[str, dict[str, Any]]:
        priors = weight = ""
        if self.measure == MEAN_RECALL:  # Each class counts the same for the score, so it does for training.
            priors = ", priors=np.full(len(set(y)), 1 / len(set(y)))"
            weight = ', class_weight="balanced"'
        models = {"nearest mean": ("lecture_lib", "NearestMean()")}
        for k in 1, 5, 15:
            models[f"neighbors, k = {k}"] = "lecture_lib", f"KNearestNeighbors({k})"
        for ridge in 0.01, 0.1:
            models[f"naive Bayes, ridge {ridge}"] = "lecture_lib", f"GaussianBayes(ridge={ridge}{priors})"
            models[f"LDA, ridge {ridge}"] = (
                "lecture_lib",
                f'GaussianBayes("full", shared=True, ridge={ridge}{priors})',
            )
        models["logistic regression"] = "sklearn.linear_model", f"LogisticRegression(max_iter=1_000{weight})"
        models["random forest"] = "sklearn.ensemble", f"RandomForestClassifier(random_state=0{weight})"
        boosting = f"HistGradientBoostingClassifier(early_stopping=False, random_state=0{weight})"
        models["gradient boosting"] = "sklearn.ensemble", boosting
        columns = {"numeric": self.numeric, "categorical": self.categorical}
        return {
            name: {"module": module, "model": model, **columns} for name, (module, model) in models.items()
        }

    def write(self, folder: Path, name: str, public: np.ndarray, hidden: np.ndarray) -> dict[str, Any]:
        paths = {"public_path": f"{name}-examples.csv", "hidden_path": f"{name}-hidden/hidden-rows.csv"}
        for path, rows in zip(paths.values(), [public, hidden], strict=True):
            table = self.X.iloc[rows].assign(**{self.label: self.y[rows]})
            write_file(folder / path, table.to_csv(index=False, lineterminator="\n").encode())
        return paths | {"label": self.label}


def read_whole_table(file: Path, label: str, ignore: list[str]) -> pd.DataFrame:
    if file.stat().st_size > MOST_MEGABYTES * 10**6:
        raise ValueError(f"{file} has over {MOST_MEGABYTES} MB, which is the limit; leave out some rows")
    try:
        table = load_table(file, label, ignore=ignore)
    except ValueError as error:
        if re.search(r"\w=", str(error)):  # It advises an option of load_table.
            raise ValueError(
                f"{error}\nOf these options, `lecture contest` has only --ignore, so correct the file "
                "itself. An option such as `decimal` or `sheet_name` can do that for you: read the file "
                "with `load_table` in Python, and save the result with `.to_csv(FILE, index=False)`"
            ) from error
        raise
    if len(table) > MOST_ROWS:
        raise ValueError(
            f"{file} has {len(table):,} rows, and a contest can have {MOST_ROWS:,}; leave some out"
        )
    return table


def why_left_out(column: pd.Series) -> str:
    """An id or a name may tell the label, or let a student look it up. Empty for a column that is kept."""
    values, different = column.dropna(), column.nunique()
    if different < 2 and len(values) in (0, len(column)):
        return "has only one value"
    if column.dtype.kind not in "iuf":
        return "has too many different texts" if different > min(MOST_CATEGORIES, len(values) / 2) else ""
    is_counting = different == len(values) and (
        values.is_monotonic_increasing or values.is_monotonic_decreasing or np.ptp(values) < 2 * different
    )
    is_whole = not (values % 1).any()
    return (
        "looks like an id" if is_whole and (is_counting or NAMED_LIKE_AN_ID.search(str(column.name))) else ""
    )
