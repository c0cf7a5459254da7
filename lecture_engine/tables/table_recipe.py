"""Remember how a table was read, so that `like=table` can read new rows in the same way."""

from typing import Any

import pandas as pd

from .table_options import Options

# These options describe how such files are written. Others, such as `skiprows`, describe one file.
LASTING_OPTIONS = (
    *("na_values", "keep_default_na", "na_filter", "true_values", "false_values", "thousands", "replace"),
    *("keep_apart", "parse_dates", "date_format", "dayfirst", "float_precision"),
    *("encoding", "comment", "quotechar", "escapechar", "skipinitialspace"),
)
# Saved tables hold these keys. `respelled` lists the text columns that were read as numbers or as TRUE.
EMPTY: Options = {"label": None, "options": {}, "sep": None, "decimal": ".", "index_col": None, "names": None}
EMPTY |= {"respelled": [], "converted": []}


class Recipe(dict[str, Any]):
    """Plain data in a table's `attrs`. The converters stay outside the dict, so that it can be saved."""

    converters: Options

    def __deepcopy__(self, memo: Any) -> "Recipe":
        return self  # pandas copies `attrs` in every operation, and a recipe never changes.

    def __reduce__(self) -> tuple[type, tuple[Options]]:
        return dict, (dict(self),)


def remember(table: pd.DataFrame, options: Options, **facts: Any) -> None:
    lasting = {key: options[key] for key in LASTING_OPTIONS if key in options}
    recipe = Recipe(EMPTY | facts, options=lasting, converted=list(options["converters"]))
    recipe.converters = options["converters"]
    table.attrs["load_table"] = recipe


def recall(table: Any) -> tuple[Options, Options]:
    """The table's recipe, and the options that apply to its columns."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"like= needs the data frame that load_table returned, not a {type(table).__name__}")
    saved = table.attrs.get("load_table", {})
    recipe = EMPTY | saved
    options = recipe["options"] | {"converters": getattr(saved, "converters", {})}
    for key in "na_values", "replace", "converters", "parse_dates", "keep_apart":
        if isinstance(options.get(key), dict):
            options[key] = {name: value for name, value in options[key].items() if name in table}
        elif key != "na_values" and isinstance(options.get(key), list):
            options[key] = [name for name in options[key] if name in table]
    return recipe, options | {"index_col": recipe["index_col"] if recipe["index_col"] in (0, [0]) else None}
