"""Read the columns of a table whose layout is known, and give each its type."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from . import table_labels, table_values
from .number_formats import POINT, UNDECIDED, NumberFormat, proven_format
from .summary_rows import refuse_summaries
from .table_layout import Layout
from .table_options import Options
from .table_values import GAPS, hides_numbers, is_numeric, map_cells, numbers_in, sample


def read_columns(
    layout: Layout, names: list[str], wanted: list[str], recipe: Options, like: pd.DataFrame
) -> tuple[pd.DataFrame, Options]:
    """The table, and what was learned for its recipe. For a first table, `like` has no columns."""
    options, label = layout.options, recipe["label"]
    first = {name: _first_texts(layout, names.index(name), name) for name in wanted}
    gaps = {name: _gaps(name, first[name], label, options) for name in wanted}
    stays_text = {name for name in like if not is_numeric(like[name])} - set(recipe["respelled"])
    stays_text |= {name for name, dtype in options["dtype"].items() if pd.array([], dtype).dtype.kind in "OU"}
    features = [name for name in wanted if name != label and name not in stays_text]
    marks = _number_format(layout, (text for name in features for text in numbers_in(first[name])), recipe)

    # pandas reads the columns that begin with plain numbers. We get the others as text.
    plain, converted = NumberFormat(marks.decimal), set(options["converters"])
    inferred = {name for name in features if first[name] and plain.reads_all(first[name])}
    as_text = set(wanted) - (inferred - {*options["replace"], *options["parse_dates"]}) - converted
    table = table_values.parse(layout, names, gaps, as_text, marks.decimal)
    if late := {name for name in inferred - as_text - converted if not is_numeric(table[name])}:
        as_text |= late  # A word comes further down, and only the column's text can tell what it is.
        table = table_values.parse(layout, names, gaps, as_text, marks.decimal)
    if marks == UNDECIDED:
        marks = _late_format([table[name] for name in [*features, label] if name in as_text - stays_text])
    if marks == UNDECIDED and layout.sheet.choice == {"sep": recipe["sep"]}:
        marks = NumberFormat(recipe["decimal"])

    columns, respelled, unread = {}, [], []
    for name in wanted:
        column = cells = _corrected(table[name], name == label, options) if name in as_text else table[name]
        if name in as_text and name not in stays_text:
            column = _from_text(cells, name == label, marks, options)
            must_be_numbers = name in options["dtype"] or (name in like and like[name].notna().any())
            if column is cells and name != label and (must_be_numbers or hides_numbers(cells, marks)):
                unread.append(cells)
        elif name in converted and not is_numeric(column):
            column = map_cells(column, str)
        if is_numeric(column):
            column = _with_number_gaps(column, gaps[name])
        else:
            table_labels.refuse_two_spellings(column, name == label, like.get(name), options)
        if column is not cells and (name == label or not is_numeric(column)):
            respelled.append(name)
        columns[name] = table_labels.as_classes(column) if name == label else _in_final_type(column, options)
    table = pd.DataFrame(columns, copy=False)
    refuse_summaries(table, label, options)  # First, since the word "Total" may stand among numbers.
    if unread:
        others = [text for name in features for text in numbers_in(first[name])]
        raise ValueError(table_values.explain_unread(unread[0], table, others, marks, options))
    return table, {"respelled": respelled, "decimal": "," if marks.decimal == "," else "."}


def _first_texts(layout: Layout, position: int, name: str) -> list[str]:
    gaps = GAPS.union(layout.options["na_values"].get(name, []))
    return [row[position] for row in layout.examples if row[position] not in gaps]


def given_decimal(options: Options) -> str | None:
    """The decimal mark that the options name, or that their thousands mark leaves over."""
    return options.get("decimal") or {".": ",", ",": "."}.get(options.get("thousands", ""))


def _number_format(layout: Layout, numbers: Iterable[str], recipe: Options) -> NumberFormat:
    options, sep = layout.options, layout.sheet.choice.get("sep")
    if given_decimal(options) or "thousands" in options or sep is None:
        return NumberFormat(given_decimal(options) or recipe["decimal"], options.get("thousands"))
    # Spreadsheets separate the columns with something else where the comma is the decimal mark.
    return POINT if sep == "," and recipe["decimal"] == "." else proven_format(numbers)


def _late_format(columns: list[pd.Series]) -> NumberFormat:
    """The decimal mark of a file whose first rows do not show it."""
    of_numbers = [column for column in columns if numbers_in(sample(column))]
    return proven_format(text for column in of_numbers for text in column.dropna().unique())


def _gaps(name: str, first: list[str], label: str | None, options: Options) -> set[str]:
    """With keep_default_na=False, NA can be a class or a category. Among numbers it is still a gap."""
    own = {"", *options["na_values"].get(name, [])}
    if name != label and (_has_default_gaps(options) or numbers_in(first)):
        return own | GAPS
    return own


def _has_default_gaps(options: Options) -> bool:
    return options.get("keep_default_na", True) and options.get("na_filter", True)


def _corrected(cells: pd.Series, is_label: bool, options: Options) -> pd.Series:
    changes = {str(old): str(new) for old, new in options["replace"].get(cells.name, {}).items()}
    if changes or is_label:
        cells = map_cells(cells, lambda text: changes.get(text, text) or None)
    if is_label and _has_default_gaps(options):
        if "like" not in options:
            table_labels.refuse_many_gap_words(cells, options)
        if words := GAPS & set(cells.cat.categories):
            cells = cells.cat.remove_categories(words)
    return cells


def _from_text(cells: pd.Series, is_label: bool, marks: NumberFormat, options: Options) -> pd.Series:
    """Numbers, dates or truth values if every cell is one. Otherwise the cells themselves."""
    if cells.name in options["parse_dates"]:
        return table_values.as_dates(cells, options)
    column = table_values.as_numbers(cells, marks)
    if column is None:
        column = table_values.as_truth_values(cells, options)
    # Labels become numbers only if that merges none: 1.1 and 1.10 are two classes.
    return cells if column is None or (is_label and column.nunique() < cells.nunique()) else column


def _with_number_gaps(column: pd.Series, gaps: set[str]) -> pd.Series:
    """Infinity is a gap. If the user's gaps include 0, then 0.0 is one too."""
    if column.dtype.kind == "f" and np.isinf(column.array).any():
        column = column.mask(np.isinf(column))
    numbers = [float(POINT.plain(gap)) for gap in gaps if POINT.reads(gap)]
    return column.mask(column.isin(numbers)) if numbers else column


def _in_final_type(column: pd.Series, options: Options) -> pd.Series:
    dtype = options["dtype"].get(column.name)
    if dtype == "category" or (dtype and is_numeric(column)):
        return column.astype(dtype)
    if column.dtype == "category":
        return column.astype(column.cat.categories.dtype)
    return column
