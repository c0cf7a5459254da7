"""Turn the label's column into classes, and refuse classes or categories that are spelled in two ways."""

import re
import warnings
from unicodedata import normalize

import pandas as pd

from .table_options import Options, give, give_more
from .table_values import GAPS, is_numeric, sample

FEWEST_ROWS, MOST_CLASSES = 40, 20
MOST_SPELLINGS = 50  # A column with more different values holds names or free text.


def refuse_many_gap_words(labels: pd.Series, options: Options) -> None:
    """A word such as NA that fills over a quarter of the labels may be a class, such as North America."""
    name, counts = labels.name, labels.value_counts()
    if words := [word for word in counts.index if word in GAPS and counts[word] > counts.sum() / 4]:
        word = words[0]
        gaps = {name: [*options["na_values"].get(name, []), word]}
        raise ValueError(
            f'"{name}" is {word!r} in {counts[word]:,} rows, first in row {(labels == word).idxmax()}. '
            f"If that is a class, {give(keep_default_na=False)}. "
            f"If it marks a gap, {give_more(options, 'na_values', gaps)}"
        )


def refuse_two_spellings(
    column: pd.Series, is_label: bool, known: pd.Series | None, options: Options
) -> None:
    """Refuse values that differ only in letter case, by a final period, or as 1 does from 1.0."""
    name, first = column.name, column if known is None else known
    if name in options["keep_apart"] or len(set(sample(first))) > MOST_SPELLINGS:
        return
    different = [text for text in column.unique().tolist() if isinstance(text, str)]
    old = [] if known is None else [text for text in known.unique().tolist() if isinstance(text, str)]
    if not is_label and len(old or different) > min(MOST_SPELLINGS, len(first) / 2):
        return
    keys = {
        text: re.sub(r"\.$|(?<=\d)\.0$", "", normalize("NFKC", text).casefold()) for text in old + different
    }
    if len(set(keys.values())) == len(keys):
        return
    usual: dict[str, str] = {}  # For each key, its old spelling or else its most common one
    changes = {}
    for text in [*old, *column.value_counts().index]:
        if text != usual.setdefault(keys[text], text) and text not in old:
            changes[text] = usual[keys[text]]
    if changes:
        text, replace = next(iter(changes)), {name: options["replace"].get(name, {}) | changes}
        raise ValueError(
            f'"{name}" has {text!r} in row {(column == text).idxmax()}, but elsewhere {changes[text]!r}. '
            f"If they mean the same, {give_more(options, 'replace', replace)}. "
            f"If they are different, {give_more(options, 'keep_apart', [name])}"
        )


def as_classes(labels: pd.Series) -> pd.Series:
    """A categorical column whose classes are texts. Numbers keep their order, so "2" comes before "10"."""
    classes = labels.astype("category")
    classes = classes.cat.reorder_categories(classes.cat.categories.sort_values())
    return (
        classes.cat.rename_categories(lambda x: str(x).removesuffix(".0")) if is_numeric(labels) else classes
    )


def with_classes_of(known: pd.Series, labels: pd.Series) -> pd.Series:
    """Give new labels the class numbers of the known ones. A new class comes after those."""
    classes = list(known.astype("category").cat.categories)
    if new := [name for name in labels.cat.categories if name not in classes]:
        message = f'"{labels.name}" has the new classes {new[:MOST_CLASSES]}. The first table has {classes}'
        warnings.warn_explicit(message, UserWarning, "load_table", 0)  # With no line of our code attached
    return labels.cat.set_categories(classes + new)


def refuse_unsuitable(labels: pd.Series) -> None:
    """Raise ValueError unless the column has a few classes, and enough rows to train and to test."""
    name, sizes = labels.name, labels.value_counts()
    if sizes.sum() < FEWEST_ROWS:
        raise ValueError(
            f'Only {sizes.sum()} rows have a label in "{name}"; a test needs {FEWEST_ROWS} or more. '
            "If these are new rows to classify, read them with like=table"
        )
    numbers = pd.to_numeric(pd.Series(sizes.index.tolist()), errors="coerce")
    if numbers.notna().all() and len(sizes) > (10 if (numbers % 1).any() else MOST_CLASSES):
        raise ValueError(
            f'"{name}" has {len(sizes):,} different numbers: it holds measurements, not classes. '
            'Choose another label, or add a column of classes to the file, such as "low" and "high"'
        )
    if not 2 <= len(sizes) <= MOST_CLASSES:
        raise ValueError(f'A label needs 2 to {MOST_CLASSES} classes, and "{name}" has {len(sizes):,}')
    if sizes.iloc[1] < 3:
        raise ValueError(f'Fewer than two classes of "{name}" have 3 rows or more; collect more examples')
