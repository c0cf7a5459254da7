"""Bring the user's options into one form, and word the advice to change them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from inspect import signature
from typing import Any
from unicodedata import normalize

import pandas as pd
from pandas.api.types import is_list_like

Options = dict[str, Any]

OWN_OPTIONS = ("ignore", "like", "sheet_name", "replace", "keep_apart")
UNUSED = {"chunksize", "iterator", "dialect"}  # Options of read_csv that we cannot follow


def tidy(text: str) -> str:
    """Text with no space around it, and with one form for each accent and for the space."""
    if text.isascii():
        return text.strip()
    return normalize("NFC", text.strip()).replace("\xa0", " ").replace("\u202f", " ")


def name_key(name: Any) -> str:
    """Two names mean the same column if they have the same key."""
    return tidy(str(name)).casefold()


def find_column(name: Any, columns: list[str], advice: str = "") -> str:
    """The column with this name. Letter case matters only where it tells two columns apart."""
    if name in columns:
        return name
    matches = [column for column in columns if name_key(column) == name_key(name)]
    if len(matches) == 1:
        return matches[0]
    close = matches or get_close_matches(str(name), columns, n=1, cutoff=0.7)
    hint = f"Did you mean {' or '.join(map(repr, close))}?" if close else f"Choose from {columns[:50]}."
    raise ValueError(f'No column is called "{name}". {hint} {"" if close else advice}'.strip())


def as_list(value: Any) -> list[Any]:
    return list(value) if is_list_like(value) else [value]


def normalized(given: Options) -> Options:
    """The options that are not None. `skiprows` is a set or a function, and no header means `names=[]`."""
    if unknown := given.keys() - {*OWN_OPTIONS, *signature(pd.read_csv).parameters} | given.keys() & UNUSED:
        raise ValueError(f"load_table has no option {min(unknown)}. Check its spelling, or leave it out")
    options = {key: value for key, value in given.items() if value is not None}
    options["drops_surplus"] = given.get("index_col") is False  # The values beyond the header, as in pandas
    if options.get("header") == "infer":
        del options["header"]
    if "names" in options or given.get("header", 0) is None:
        options["names"] = [str(name) for name in options.get("names", [])]
    if not callable(skiprows := options.get("skiprows", 0)):
        options["skiprows"] = set(skiprows if is_list_like(skiprows) else range(skiprows))
    return options


def by_column(given: Options, columns: list[str]) -> Options:
    """The options, with each column that they mention called by its name in `columns`."""

    def own_name(key: Any) -> str:
        return columns[key] if isinstance(key, int) and key < len(columns) else find_column(key, columns)

    options = dict(given)
    for key in "na_values", "dtype", "converters", "replace":
        value = given.get(key, {})
        items = value.items() if isinstance(value, dict) else [(name, value) for name in columns]
        options[key] = {own_name(name): item for name, item in items}
    for name, gaps in options["na_values"].items():
        options["na_values"][name] = [tidy(str(gap)) for gap in as_list(gaps)]
    for key in "ignore", "keep_apart", "parse_dates", "index_col", "usecols":
        value = given.get(key, columns if key == "usecols" else [])
        names = filter(value, columns) if callable(value) else as_list(value)
        options[key] = [own_name(name) for name in names if not isinstance(name, bool)]
    return options


def give(**options: Any) -> str:
    """Advice to set some options, in a form that can be copied into the call."""
    code = ", ".join(f"{name}={value!r}" for name, value in options.items())
    return "give load_table `" + re.sub(r"<class '(\w+)'>", r"\1", code) + "`"


def give_more(options: Options, key: str, more: Any) -> str:
    """Advice to extend a list or a dict, which keeps what the user has already given."""
    return give(**{key: options[key] | more if isinstance(more, dict) else options[key] + more})


def skip(options: Options, rows: Iterable[int]) -> str:
    """Advice to leave out some rows. Messages count rows from 1, and `skiprows` counts them from 0."""
    if callable(options["skiprows"]):
        return "extend your function for skiprows, which counts from 0"
    return give(skiprows=sorted({*options["skiprows"], *(int(row) - 1 for row in rows)}))
