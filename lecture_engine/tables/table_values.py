"""Parse the examples into numbers, text and gaps, or say why a column's numbers cannot be read."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from .number_formats import FORMATS, NumberFormat, is_number
from .table_layout import Layout
from .table_options import Options, give, give_more, skip

GAPS = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"}  # "None" may be a class.
GAPS |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}  # A spreadsheet's errors
MOST_WORDS = 3  # Numbers among more different words than this are codes, such as ticket numbers.
MOST_CATEGORIES = 12  # So few different values, such as 1, 2, 3 and "more", may well be categories.
WITH_UNIT = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?( ?[^\s0-9.,]{1,6}|)")
FOR_PANDAS = ("converters", "float_precision", "dtype_backend")


class _Examples:
    """A file for pandas to read. It holds only the checked examples, and notes their row numbers."""

    def __init__(self, layout: Layout, wanted: list[int]) -> None:
        self.blocks, self.numbers = layout.sheet.blocks(layout, wanted), [np.arange(0)]

    def __iter__(self) -> Iterator[bytes]:
        for numbers, data in self.blocks:
            self.numbers.append(numbers)
            yield data

    def read(self, size: int = -1) -> bytes:
        return next(filter(None, iter(self)), b"")


def parse(layout: Layout, names: list[str], gaps: Options, as_text: set[str], decimal: str) -> pd.DataFrame:
    """The columns that `gaps` lists, indexed by row number. Those in `as_text` stay text."""
    examples = _Examples(layout, [names.index(name) for name in gaps])
    options = {key: layout.options[key] for key in FOR_PANDAS if key in layout.options}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        table = pd.read_csv(
            examples,
            sep=layout.sheet.sep,
            names=names + [f"\0{i}" for i in range(len(names), layout.width)],
            usecols=list(gaps),
            dtype={name: _text_type(layout, names.index(name), gaps[name]) for name in as_text & set(gaps)},
            na_values={name: list(gaps[name]) for name in gaps},
            keep_default_na=False,
            decimal=decimal,
            skipinitialspace=True,
            **options,
        )
    table.index = np.concatenate(examples.numbers)
    return table


def _text_type(layout: Layout, position: int, gaps: set[str]) -> Any:
    """Categories are quicker to check. But pandas turns them into numbers or True, unless one is a word."""
    first = {row[position] for row in layout.examples} - GAPS - gaps
    words = {text.casefold() for text in first if text[0].isalpha()} - {
        "true",
        "false",
        "inf",
        "infinity",
        "nan",
    }
    return "category" if words and len(first) <= len(layout.examples) / 2 else str


def is_numeric(column: Any) -> bool:
    return column.dtype.kind in "iuf"


def map_cells(column: pd.Series, change: Callable[[Any], Any]) -> pd.Series:
    """Change each cell that is no gap; None makes a gap. Each different value is changed only once."""
    if column.dtype == "category":
        old_codes, old = column.cat.codes.to_numpy(), column.cat.categories
    else:
        old_codes, old = pd.factorize(np.asarray(column))
    codes, new = pd.Series([change(value) for value in old.tolist()], dtype=object).factorize()
    cells = pd.Categorical.from_codes(np.append(codes, -1)[old_codes], new.infer_objects(), validate=False)
    return pd.Series(cells, column.index, name=column.name)


def sample(column: pd.Series) -> list[str]:
    """Up to a few hundred cells from all parts of the column, without gaps."""
    cells = [cell for cell in column.array[:: len(column) // 200 + 1].tolist() if isinstance(cell, str)]
    return cells if len(cells) >= 50 or len(column) < 200 else column.dropna().iloc[:200].tolist()


def numbers_in(texts: list[str]) -> list[str]:
    """The different numbers, if these texts are numbers with only a few different words among them."""
    numbers: list[str] = []
    words: list[int] = []  # how often each word occurs
    for text, count in Counter(texts).items():
        if is_number(text):
            numbers.append(text)
            continue
        words.append(count)
        if len(words) > MOST_WORDS:
            return []
    return numbers if sum(words) < len(texts) / 2 or len(numbers) > MOST_CATEGORIES else []


def as_numbers(column: pd.Series, marks: NumberFormat) -> pd.Series | None:
    """The column as numbers, or None if some cell is not a number in this format."""
    if not marks.reads_all(sample(column)) or not marks.reads_all(column.dropna().unique()):
        return None
    codes, different = column.factorize()
    texts = np.array([marks.plain(text) for text in different.tolist()], object)
    values = pd.to_numeric(texts)
    if values.dtype.kind not in "iu" or (codes < 0).any():
        values = np.append(texts.astype(float), np.nan)  # A gap has the code -1.
    return pd.Series(values[codes], column.index, name=column.name)


def as_truth_values(column: pd.Series, options: Options) -> pd.Series | None:
    """The column as the texts "True" and "False", or None if some cell is neither."""
    names = dict.fromkeys(["True", "TRUE", "true", *options.get("true_values", [])], "True")
    names |= dict.fromkeys(["False", "FALSE", "false", *options.get("false_values", [])], "False")
    if not set(sample(column)) <= set(names):
        return None
    cells = map_cells(column, str)
    return map_cells(cells, names.get) if set(cells.cat.categories) <= set(names) else None


def as_dates(column: pd.Series, options: Options) -> pd.Series:
    """The column's dates as text in one form, such as 2020-02-03 00:00:00."""
    form = options.get("date_format")
    if isinstance(form, dict):
        form = form.get(column.name)
    dates = pd.to_datetime(column.astype(object), format=form, dayfirst=options.get("dayfirst", False))
    return map_cells(dates.astype(object), str)


def hides_numbers(column: pd.Series, marks: NumberFormat) -> bool:
    """Is this a column of measurements, which a comma, a word or a unit has turned into text?"""
    texts = sample(column)
    units = Counter(match[1] for match in map(WITH_UNIT.fullmatch, texts) if match)
    if len(set(texts)) > MOST_CATEGORIES and max(units.values(), default=0) > 0.9 * len(texts):
        return True
    numbers = numbers_in(texts) and numbers_in(column.dropna().tolist())
    return bool(numbers) and (not marks.reads_all(numbers) or column.nunique() > MOST_CATEGORIES)


def explain_unread(
    column: pd.Series, table: pd.DataFrame, others: list[str], marks: NumberFormat, options: Options
) -> str:
    """Why the column is not numeric, and what helps. `others` are numbers from the first rows."""
    name, texts = column.name, column.dropna().unique().tolist()
    numbers, words = list(filter(is_number, texts)), [text for text in texts if not is_number(text)]
    odd = [text for text in numbers if not marks.reads(text)]
    rows = column.index[column == (example := (odd or words)[0])]
    lines = [f'"{name}" holds numbers, but {example!r} in row {rows[0]} is unclear. Correct such cells.']
    if odd:  # A format applies to the whole file. None reads "86%", so such a number does not count.
        numbers += [text for text in others if any(form.reads(text) for form in FORMATS)]
        meanings = {float(form.plain(example)): form for form in reversed(FORMATS) if form.reads_all(numbers)}
        lines += [
            f"If it means {x:.15g}, {give(**meanings[x]._asdict())}." for x in sorted(meanings, key=abs)
        ]
    elif len(words) <= MOST_WORDS:
        alike = [key for key in table if table[key].isin(words).any() and numbers_in(sample(table[key]))]
        gaps = {key: options["na_values"].get(key, []) + words for key in [name, *alike]}
        lines.append(
            f"If {' or '.join(map(repr, words))} marks a gap, {give_more(options, 'na_values', gaps)}."
        )
        lines.append(f"If that row is not an example, {skip(options, rows[:1])}.")
    lines.append(f"To leave the column out, {give_more(options, 'ignore', [name])}.")
    if "like" not in options:
        lines.append(f"If its values are categories, {give_more(options, 'dtype', {name: str})}.")
    return "\n".join(lines)
