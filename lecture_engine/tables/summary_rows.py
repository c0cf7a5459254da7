"""Refuse rows that are not examples: totals, means and notes. Their words differ between languages."""

from math import comb, log

import numpy as np
import pandas as pd

from .table_options import Options, skip
from .table_values import is_numeric

MOST_SUSPECTS = 30  # At each end of the table. A file with subtotals shows one among the first.


def refuse_summaries(table: pd.DataFrame, label: str | None, options: Options) -> None:
    """Suspect the rows whose label is empty or rare, and the last row."""
    if len(table) < 3:
        return
    sizes = np.full(len(table), len(table))  # The size of each row's class, and 0 for no label
    if label in table:
        codes = table[label].cat.codes.to_numpy()
        sizes = np.append(np.bincount(codes + 1)[1:], 0)[codes]
    suspects = np.append(np.flatnonzero(sizes[:-1] <= max(1, len(table) // 10)), len(table) - 1)
    some = np.union1d(suspects[:MOST_SUSPECTS], suspects[-MOST_SUSPECTS:])
    columns = [column for _, column in table.items() if is_numeric(column)]
    totals = _totals(columns, some, sizes)
    if totals:
        totals = _totals(columns, suspects, sizes) or totals
    found = totals + [i for i in some if _is_note(table, i, sizes[i])]
    for i in totals:  # A total often comes with other figures, such as a standard deviation.
        found += [
            j for j in suspects[abs(suspects - i) <= 5] if sizes[j] == 1 or (j > i and not sizes[i:].any())
        ]
    if found:
        row, rows = table.iloc[found[0]], sorted(set(table.index[found].tolist()))
        raise ValueError(
            f"Row {row.name} holds {'sums or means of the rows above it' if totals else 'only a note'}: "
            f"{[str(cell) for cell in row.dropna()[:8]]}. Delete the rows {rows} from the file, "
            f"or {skip(options, rows)}. If it is an example, make it the first row"
        )


def _is_note(table: pd.DataFrame, i: int, size: int) -> bool:
    """Has the row just one text, which no other row has: as its label, or near the end of the table?"""
    if i == 0 or not (size == 1 or (i >= len(table) - 5 and table.shape[1] > 2)):
        return False
    row = table.iloc[i].dropna()
    return len(row) == 1 and isinstance(row.iloc[0], str) and (table[row.index[0]] == row.iloc[0]).sum() == 1


def _totals(columns: list[pd.Series], suspects: np.ndarray, sizes: np.ndarray) -> list[int]:
    """The suspects that summarize all the examples above them, or those since the last such row."""
    # For each suspect and column: its value, and the sum and the number of the values above it.
    values, above = np.empty((len(suspects), len(columns))), np.empty((len(suspects), 2, len(columns)))
    for c, column in enumerate(columns):
        x = np.asarray(column)
        values[:, c] = x[suspects]
        gaps = np.flatnonzero(np.isnan(x)) if x.dtype.kind == "f" else np.array([], int)
        parts = np.add.reduceat(np.nan_to_num(x) if len(gaps) else x, np.append(0, suspects))[:-1]
        above[:, 0, c] = np.cumsum(parts * (suspects > 0))
        above[:, 1, c] = suspects - np.searchsorted(gaps, suspects)
    margins = np.maximum(5e-7, 1e-9 * np.abs(values))  # A total may be rounded to its last decimal place.
    for places in range(5, -1, -1):
        margins[np.round(values, places) == values] = 0.50001 * 10.0**-places

    found: list[int] = []
    in_totals, start, end = np.zeros((3, 2, len(columns)))  # `start` and `end` enclose the latest group.
    for i, row, margin, before in zip(suspects, values, margins, above, strict=True):
        before = before - in_totals
        if found and found[-1] < i - 1:
            start = end
        # Chance has more tries among many suspects, and a unique label is itself a sign of a total.
        limit = 0.01 if sizes[i] == 1 else (0.002 if found else 0.0001) / len(suspects)
        for sums, counts in [before, before - start] if found else [before]:
            matches = (np.abs(row - [sums, sums / np.maximum(counts, 1)]) <= margin).any(axis=0) & (row != 0)
            numbers, hits = np.count_nonzero(np.abs(row) > 0), np.flatnonzero(matches)
            if 2 * len(hits) < numbers:
                continue
            # Any of the row's numbers could have been the ones that match.
            log_chance = log(comb(numbers, len(hits))) + sum(
                log(_chance(columns[c], i, margin[c])) for c in hits
            )
            if log_chance < log(limit):
                found.append(i)
                in_totals, end = in_totals + [np.nan_to_num(row), ~np.isnan(row)], before
                break
    return found


def _chance(column: pd.Series, i: int, margin: float) -> float:
    """About how likely an example is to lie within this margin of the value in row i."""
    value, others = column.iloc[i], column.iloc[: i : i // 1000 + 1].dropna().to_numpy(float)
    large = np.abs(others[others != 0])
    if len(large) < 5:
        return 1
    if len(large) >= 10 and abs(value) > 3 * np.quantile(large, 0.9) + large.std():  # Only a sum is so large.
        return 1e-6
    return max(np.mean(np.abs(others - value) <= margin), margin / (others.std() + margin))
