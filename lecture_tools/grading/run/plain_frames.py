"""pandas's objects as lists of arrays and other plain data, and back again."""

import re
import sys
from typing import Any

import numpy as np

# pandas's own types of column that are rebuilt from their name. A column of any other holds objects.
NAMED_DTYPE = re.compile(
    r"U?Int\d+|Float\d+|boolean|str|string|interval\[\w+, \w+\]|datetime64\[\w+, [\w/+:-]+\]"
)


def is_table(value: Any) -> bool:
    pd = sys.modules.get("pandas")  # Importing it takes time, and a value of its types proves it imported.
    return pd is not None and isinstance(value, pd.DataFrame | pd.Series)


def taken_apart(value: Any) -> list[Any] | None:
    """The name of the value's kind and then its parts, which may be pandas's too. None for other values."""
    pd = sys.modules.get("pandas")
    if pd is None:
        return None
    if isinstance(value, pd.DataFrame):
        columns = [values_of(value.iloc[:, position]) for position in range(value.shape[1])]
        return ["DataFrame", columns, value.index, value.columns]
    if isinstance(value, pd.Series):
        return ["Series", values_of(value), value.index, value.name]
    if isinstance(value, pd.RangeIndex):
        return ["RangeIndex", value.start, value.stop, value.step, value.name]
    if isinstance(value, pd.MultiIndex):
        return ["MultiIndex", [value.get_level_values(level) for level in range(value.nlevels)]]
    if isinstance(value, pd.Index):
        return ["Index", values_of(value), value.name]
    if isinstance(value, pd.Categorical):
        return ["Categorical", value.codes, value.categories, value.ordered]
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return ["array", np.asarray(value, dtype=object), str(value.dtype)]
    if isinstance(value, pd.Interval):
        return ["Interval", value.left, value.right, value.closed]
    if isinstance(value, pd.Timestamp | pd.Timedelta):
        return [type(value).__name__, value.isoformat()]
    if value is pd.NA or value is pd.NaT:
        return ["NA" if value is pd.NA else "NaT"]
    return None


def values_of(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def put_together(parts: list[Any]) -> Any:
    import pandas as pd

    match parts:
        case ["DataFrame", list(columns), index, titles]:
            rows = pd.RangeIndex(len(index))
            series = {
                position: pd.Series(values, rows, values.dtype) for position, values in enumerate(columns)
            }
            return pd.DataFrame(series, rows).set_axis(index).set_axis(titles, axis=1)
        case ["Series", values, index, name]:
            return pd.Series(values, index, values.dtype, name)
        case ["RangeIndex", start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=name)
        case ["MultiIndex", list(levels)]:
            return pd.MultiIndex.from_arrays(levels)
        case ["Index", values, name]:
            return pd.Index(values, values.dtype, name=name, tupleize_cols=False)
        case ["Categorical", codes, categories, bool(ordered)]:
            return pd.Categorical.from_codes(codes, categories, ordered)
        case ["array", values, str(dtype)]:
            return pd.array(values, dtype) if NAMED_DTYPE.fullmatch(dtype) else values
        case ["Interval", left, right, str(closed)]:
            return pd.Interval(left, right, closed)
        case ["Timestamp" | "Timedelta" as kind, str(text)]:
            return getattr(pd, kind)(text)
        case ["NA" | "NaT" as name]:
            return getattr(pd, name)
    raise ValueError("this is not an encoded object of pandas")
