"""A CSV or .xlsx file with a column of labels (lesson 19)."""

from collections.abc import Sequence
from typing import Any

from lecture_engine.resources import bundled


def load_table(
    file: Any, label: str | None = None, *, like: Any = None, ignore: Sequence[str] = (), **options: Any
) -> Any:
    """A data frame from "penguins", a CSV file or an .xlsx file, without the columns in `ignore`.

    It is the table that the file means. Otherwise a ValueError names the row, and says what to do.

    The column `label` must hold 2 to 20 classes, and comes back categorical. Its name also shows
    which row is the header, and what separates the columns.

    `like=table` reads new rows in the way that `table` was read, and gives them its columns and
    types. There may be any number of them, with or without the label.

    `options` are those of `pandas.read_csv`, and `sheet_name` for a workbook.
    `replace={"sex": {"MALE": "male"}}` corrects cells, and `keep_apart=["gene"]` allows "aa" beside "Aa".
    """
    from lecture_engine.tables import read_labeled_table, read_new_rows  # They import pandas, which is slow.

    if file == "penguins":
        file = bundled("data") / "penguins.csv"
    options["ignore"] = () if ignore is None else ignore
    if like is not None:
        return read_new_rows(file, like, label, options)
    if label is None:
        raise ValueError(
            'Name the column to predict, as in load_table(file, "species"). '
            "For new rows, give the table that you trained on, as in load_table(file, like=table)"
        )
    return read_labeled_table(file, str(label), options)
