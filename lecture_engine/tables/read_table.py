"""Read a table to learn from, or new rows like those of an earlier table."""

from io import StringIO
from pathlib import Path
from typing import Any

import pandas as pd

from . import table_labels, table_recipe
from .csv_sheet import CsvSheet
from .read_columns import given_decimal, read_columns
from .table_layout import Layout, only_layout, possible_layouts, widest, with_names
from .table_options import Options, as_list, by_column, find_column, give, name_key, normalized
from .table_values import is_numeric

SEPARATORS = [",", ";", "\t", "|"]
OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".parquet")
NO_HEADER = 'If those are values, the file has no header: give load_table names=["...", "..."]'


def read_labeled_table(file: Any, label: str, given: Options) -> pd.DataFrame:
    options, recipe = normalized(given), table_recipe.EMPTY | {"label": label}
    layouts = possible_layouts(_sheets(file, options, recipe), options)
    # A title may be the label's name too, but it stands alone in its row.
    matches = [
        layout for layout in layouts if not layout.lacks([label]) and sum(map(bool, layout.header)) > 1
    ]
    if "names" in options:
        layout = with_names(layouts, options["names"])
    else:
        layout = only_layout(matches, f'the name "{label}"') if matches else widest(layouts)
        find_column(label, layout.header, NO_HEADER)
    names = layout.measure()
    names[names.index(find_column(label, names))] = label  # As the caller spells it
    options = layout.options = by_column(options, names)
    left_out = options["ignore"] + options["index_col"]
    wanted = [name for name in names if name in options["usecols"] and name not in left_out]
    if label not in wanted:
        raise ValueError(f'"{label}" is the label, so it cannot be ignored or left out')

    table, facts = read_columns(layout, names, wanted, recipe, pd.DataFrame())
    for name in wanted:
        if str(name).startswith("Unnamed: ") and table[name].isna().all():
            del table[name]
    unlabeled = table[table[label].isna()]
    if len(empty := unlabeled.index[unlabeled.isna().all(axis=1)]):
        table = table.drop(index=empty)
    table_labels.refuse_unsuitable(table[label])
    table.index = pd.RangeIndex(len(table))
    facts |= {"sep": layout.sheet.choice.get("sep"), "index_col": given.get("index_col")}
    table_recipe.remember(table, options, label=label, names=names if "names" in options else None, **facts)
    return table


def read_new_rows(file: Any, like: Any, label: str | None, given: Options) -> pd.DataFrame:
    recipe, lasting = table_recipe.recall(like)
    label = recipe["label"] = recipe["label"] if label is None else find_column(label, list(like))
    options = normalized(lasting | given | {"like": True})
    kept = [name for name in like if name_key(name) not in map(name_key, as_list(options["ignore"]))]
    layouts = possible_layouts(_sheets(file, options, recipe), options)
    layout = _layout_of_new_rows(layouts, [name for name in kept if name != label], recipe)
    names, wanted = layout.measure(), [name for name in kept if name != label or not layout.lacks([name])]
    for name in wanted:
        names[names.index(find_column(name, names))] = name
    options = layout.options = by_column(options, names + layout.lacks(list(like)))
    options["converters"] = lasting["converters"] | options["converters"]
    if lost := set(recipe["converted"]) & set(wanted) - set(options["converters"]):
        raise ValueError(
            f"A saved table keeps no converters. Give the same converters again for {sorted(lost)}"
        )

    table, facts = read_columns(layout, names, wanted, recipe, like)
    for name in wanted:
        if name == label and not is_numeric(like[name]):
            table[name] = table_labels.with_classes_of(like[name], table[name])
            continue
        column = pd.to_numeric(table[name].astype(object)) if name == label else table[name]
        if is_numeric(like[name]) and is_numeric(column) and not given_decimal(options):
            _refuse_thousandths(like[name], column, facts["decimal"])
        table[name] = _with_type_of(like[name], column)
    table.index, table.attrs = pd.RangeIndex(len(table)), like.attrs
    return table


def _sheets(file: Any, options: Options, recipe: Options) -> list[Any]:
    """The sheets of a workbook, or a CSV file once for each separator that it may have."""
    if hasattr(file, "read"):
        source = file.getvalue() if isinstance(file, StringIO) else file.read()
    else:
        source = Path(file).expanduser().resolve()
        if not source.is_file():
            raise FileNotFoundError(f"There is no file at {source}. Check its name, or give its whole path")
        if source.suffix.lower() in OTHER_FORMATS:
            raise ValueError(f'{source.name} is neither CSV nor .xlsx. Save it as .xlsx or as "CSV UTF-8"')
        if source.suffix.lower() in (".xlsx", ".xlsm"):
            from .workbook_sheet import open_workbook  # Importing openpyxl takes time.

            return open_workbook(
                source, options.get("sheet_name"), given_decimal(options) or recipe["decimal"]
            )
    sep = options.get("sep") or options.get("delimiter")
    separators = [sep] if sep else dict.fromkeys([recipe["sep"] or ",", *SEPARATORS])
    return [CsvSheet(source, sep, options) for sep in separators]


def _layout_of_new_rows(layouts: list[Layout], features: list[str], recipe: Options) -> Layout:
    if "names" in layouts[0].options:
        return with_names(layouts, layouts[0].options["names"])
    if matches := [layout for layout in layouts if not layout.lacks(features)]:
        return only_layout(matches, "the names of the columns")
    missing = min((layout.lacks(features) for layout in layouts), key=len)
    if missing != features:
        raise ValueError(f"The new rows lack the columns {missing[:20]}. Add them; their cells may be empty")
    names = recipe["names"] or []  # The first file had no header either.
    for choice in names, [name for name in names if name_key(name) != name_key(recipe["label"])]:
        if len(choice) == widest(layouts).width:
            return with_names(layouts, choice)
    raise ValueError(f"The new rows need a header that names the columns {features[:20]}")


def _refuse_thousandths(known: pd.Series, column: pd.Series, decimal: str) -> None:
    """Where the first table has whole numbers such as 3750, a new 3.750 or 4.000 is unclear."""
    low, high = known.min(), known.max()
    if pd.isna(high) or high < 1000 or (known % 1 > 0).any():
        return
    is_unclear = column.between(1, min(999.9995, high / 500)) & ((column % 1 > 0) | (column < low / 100))
    if is_unclear.any():
        row = is_unclear.idxmax()
        raise ValueError(
            f'"{column.name}" is {column[row]:g} in row {row}, but the first table has whole numbers '
            f"up to {high:.0f}. If that means {1000 * column[row]:.0f}, write this column without a mark for "
            f"thousands. If it is right, {give(decimal=decimal)}"
        )


def _with_type_of(known: pd.Series, column: pd.Series) -> pd.Series:
    """The column in the known column's type, wherever that loses no value."""
    if known.dtype == "category":
        return column.astype("category")
    if is_numeric(known) and not is_numeric(column):  # The known column was empty, so it has no real type.
        return column
    if known.dtype.kind in "iu":  # Whole numbers become floats if a new one is a gap or a fraction.
        is_whole = column.notna().all() and (column % 1 == 0).all() and (column.abs() < 2**53).all()
        if not is_whole or (column.to_numpy("int64").astype(known.dtype.type) != column).any():
            return column
    return column.astype(object if known.dtype.kind in "bM" else known.dtype)
