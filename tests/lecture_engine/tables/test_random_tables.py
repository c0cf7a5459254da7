"""Random tables, saved in many forms. Each is read as it was, and a damaged one is otherwise refused."""

import csv
import re
from io import StringIO

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lecture_engine.tables import csv_sheet
from lecture_lib import load_table

pytestmark = pytest.mark.filterwarnings("error")

SEEDS = range(150)
CLASSES = [["yes", "no"], ["2", "10", "31"], ["1.1", "1.10", "1.2"], ["Adélie", "a, b", "None", 'the "rest"']]
TEXTS = [
    ["red", "green", "grün"],
    ["a;b", "c,d", "e|f", '5" nail'],
    ["one\ntwo", "Dear Sir,\nno, thanks", "ok"],
]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """A small file then has blocks that take the shortcut, and others that are checked row by row."""
    monkeypatch.setattr(csv_sheet, "BLOCK", 300)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def random_table(rng):
    n = rng.integers(50, 260)
    kinds = {
        "count": lambda: rng.integers(0, pick(rng, [3, 50, 10**6]), n),
        "change": lambda: rng.normal(0, 30, n).round(1),
        "price (€)": lambda: rng.lognormal(3, 2, n).round(2),
        "größe": lambda: np.where(rng.random(n) < 0.2, np.nan, rng.random(n).round(4)),
        "note": lambda: pd.Series(rng.choice(pick(rng, TEXTS), n)).mask(rng.random(n) < 0.1),
        "name": lambda: [f"person {i}" for i in rng.permutation(n)],
        "member": lambda: rng.choice(["True", "False"], n),
    }
    columns = {name: make() for name, make in kinds.items() if rng.random() < 0.5}
    columns["weight"] = rng.normal(70, 12, n).round(1)
    columns["height"] = rng.normal(170, 9, n).round(2)
    classes = pick(rng, CLASSES)
    labels = pd.Series(np.array(classes)[rng.permutation(n) % len(classes)])
    if rng.random() < 0.5:
        labels = labels.sort_values(ignore_index=True)
    columns["label"] = labels.mask(rng.random(n) < pick(rng, [0, 0.05]))
    return pd.DataFrame(columns)[list(rng.permutation(list(columns)))]


def rows_of(table):
    return [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]


def save_workbook(rng, rows, path):
    book, top, left = openpyxl.Workbook(), pick(rng, [0, 2]), pick(rng, [0, 1])
    sheet = book.active
    if rng.random() < 0.5:
        sheet["A1"] = "About this file"
        sheet = book.create_sheet("data")
    if top:
        sheet["A1"] = "Measurements"
        sheet.merge_cells("A1:C1")
    for r, row in enumerate(rows, top + 1):
        for c, value in enumerate(row, left + 1):
            sheet.cell(r, c, value)
    column = rows[0].index("label")
    for r in range(1, len(rows) - 1, pick(rng, [3, len(rows)])):
        if rows[r][column] == rows[r + 1][column]:
            letter = "ABCDEFGHIJKL"[left + column]
            sheet.merge_cells(f"{letter}{top + r + 1}:{letter}{top + r + 2}")
    book.save(path)
    return path


def save_text(rng, rows, path, damage=None):
    sep = pick(rng, ",;\t|")
    decimal, minus = pick(rng, "." if sep == "," else ".,"), pick(rng, "--−")
    gap, after = pick(rng, ["", "", "NA", "?", "#N/A"]), pick(rng, ["", "", "", " "])
    quoting, end = pick(rng, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), pick(rng, [[], [], [""]])

    def line(row):
        cells = []
        for value in row:
            text = gap if value is None else str(value)
            if isinstance(value, float):
                text = text.replace(".", decimal).replace("-", minus)
            cells.append(text + after)
        file = StringIO()
        csv.writer(file, delimiter=sep, quoting=quoting, lineterminator="\n").writerow(cells + end)
        return file.getvalue()

    lines = list(map(line, rows))
    if damage:
        damage(rng, lines, sep)
    for extra in "\n", sep * (len(rows[0]) - 1) + "\n", lines[0]:
        if rng.random() < 0.2:
            lines.insert(rng.integers(1, len(lines) + 1), extra)
    text = pick(rng, ["", "", "Survey\n\n", "Made in May, 2020\n", f"sep={sep}\n"]) + "".join(lines)
    text = text.removesuffix(pick(rng, ["", "\n"]))
    path.write_text(text, pick(rng, ["utf-8", "utf-8-sig"]), newline=pick(rng, ["\n", "\r\n", "\r"]))
    return path


def save(rng, rows, folder):
    if rng.random() < 0.15:
        return save_workbook(rng, rows, folder / "table.xlsx")
    return save_text(rng, rows, folder / "table.csv")


def assert_is(found, table):
    assert_frame_equal(found.astype({"label": table.label.dtype}), table, rtol=1e-14, atol=0)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_undamaged_form_is_read(seed, tmp_path):
    rng = np.random.default_rng(seed)
    table = random_table(rng)
    found = load_table(save(rng, rows_of(table), tmp_path), "label")
    assert_is(found, table)
    assert_frame_equal(load_table(save(rng, rows_of(table), tmp_path), like=found), found)


# Damage to the rows. Following the first advice must give the original table.


def summary(table, how, word):
    figures = table.select_dtypes("number").agg(how).round(2)
    return [figures.get(name, word if name == "label" else None) for name in table]


def total(rng, table):
    return [*rows_of(table), summary(table, "sum", pick(rng, ["Total", "合計", None]))]


def mean_and_spread(rng, table):
    return [*rows_of(table), summary(table, "mean", "Moyenne"), summary(table, "std", "Écart")]


def subtotals(rng, table):
    rows, word = [list(table)], pick(rng, ["Summe {}", "Summe", ""])
    for start in range(0, len(table), 25):
        part = table[start : start + 25]
        rows += [*rows_of(part)[1:], summary(part, "sum", word.format(start) or None)]
    return [*rows, summary(table, "sum", "Gesamt")]


def other_case(rng, table):
    rows, column = rows_of(table), list(table).index("label")
    row = next(row for row in rows[rng.integers(1, 30) :] if row[column])
    row[column] = row[column].upper()
    return rows


@pytest.mark.parametrize("seed", SEEDS[:40])
@pytest.mark.parametrize("damage", [total, mean_and_spread, subtotals, other_case])
def test_damaged_rows_are_refused_with_advice_that_works(damage, seed, tmp_path):
    rng = np.random.default_rng([seed, 1])
    table = random_table(rng)
    path = save(rng, damage(rng, table), tmp_path)
    try:
        found = load_table(path, "label")
    except ValueError as error:
        assert re.search(r"[Rr]ow \d+", str(error))
        advice = re.findall(r"give load_table `(.*?)`", str(error))[0]
        found = load_table(path, "label", **eval(f"dict({advice})"))
    assert_is(found, table)


# Damage to the text.


def lost_separator(rng, lines, sep):
    i = rng.integers(1, len(lines))
    lines[i] = lines[i].replace(sep, "", 1) if '"' not in lines[i] else f"1{sep}2\n"


def extra_separator(rng, lines, sep):
    i = rng.integers(1, len(lines))
    lines[i] = sep + lines[i]


def lost_line_end(rng, lines, sep):
    i = rng.integers(1, len(lines) - 1)
    lines[i : i + 2] = [lines[i].removesuffix("\n") + lines[i + 1]]


def cut_off(rng, lines, sep):
    lines[-1] = lines[-1][: lines[-1].rindex(sep)] + "\n"


def one_stray_quote(rng, lines, sep):
    i = rng.integers(1, len(lines))
    lines[i] = '"' + lines[i]


def two_stray_quotes(rng, lines, sep):
    i = rng.integers(1, len(lines) - 20)
    j = i + pick(rng, [1, 2, 19])
    lines[i], lines[j] = '"' + lines[i], lines[j].replace(sep, '"' + sep, 1)


@pytest.mark.parametrize("seed", SEEDS[:40])
@pytest.mark.parametrize(
    "damage", [lost_separator, extra_separator, lost_line_end, cut_off, one_stray_quote, two_stray_quotes]
)
def test_damaged_text_gives_the_table_or_a_refusal(damage, seed, tmp_path):
    rng = np.random.default_rng([seed, 2])
    table = random_table(rng)
    try:
        found = load_table(save_text(rng, rows_of(table), tmp_path / "table.csv", damage), "label")
    except ValueError as error:
        assert re.search(r"[Rr]ow \d+", str(error))
    else:
        assert_is(found, table)
