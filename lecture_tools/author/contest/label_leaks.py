"""Finding a column that gives the label away, by the three signs of lesson 19."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

ROWS_TO_TRY = 4000
# Each is a share of the errors of guessing that are avoided.
TELLS_ALL, GAPS_TELL, TELLS_MUCH, FAR_AHEAD = 0.97, 0.6, 0.8, 0.3


def refuse_leaks(X: pd.DataFrame, y: np.ndarray, allowed: list[str]) -> None:
    sample = np.random.default_rng(0).permutation(len(y))[:ROWS_TO_TRY]
    y = y[sample]
    numbers = pd.DataFrame({name: as_numbers(X[name].iloc[sample]) for name in X})
    guessing = np.unique(y, return_counts=True)[1].max() / len(y)

    def accuracy(features: pd.DataFrame, is_forest: bool = False) -> float:
        tree = DecisionTreeClassifier(min_samples_leaf=3, random_state=0)
        model = RandomForestClassifier(30, random_state=0) if is_forest else tree
        return float(np.mean(cross_val_predict(model, features.to_numpy(), y, cv=KFold(5)) == y))

    def avoided(accuracy: float) -> float:
        return (accuracy - guessing) / (1 - guessing)

    for name in X.columns.difference(allowed, sort=False):
        alone, others = accuracy(numbers[[name]]), numbers.drop(columns=name)
        is_leak = avoided(alone) >= TELLS_ALL
        if not is_leak and numbers[name].hasnans:
            is_leak = avoided(accuracy(numbers[[name]].isna())) >= GAPS_TELL
        if not is_leak and avoided(alone) >= TELLS_MUCH and others.size:
            is_leak = avoided(alone) - avoided(accuracy(others, is_forest=True)) >= FAR_AHEAD
        if is_leak:
            raise ValueError(
                f"the column {name!r} seems to give the label away: alone, it is right for {alone:.0%} of "
                "the rows. If it is known only once the label is, leave it out with --ignore and its name. "
                "If it is fair, keep it with --allow and its name"
            )


def as_numbers(column: pd.Series) -> np.ndarray:
    """A category becomes its number, and a gap stays a gap."""
    if column.dtype.kind in "iuf":
        return column.to_numpy(float)
    return np.where(column.isna(), np.nan, column.factorize()[0])
