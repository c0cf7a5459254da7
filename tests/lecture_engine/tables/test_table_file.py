"""Tables as people save them. Where a message gives advice, a test follows it."""

import gzip
import json
import pickle
import re
from io import BytesIO, StringIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lecture_engine.resources import bundled
from lecture_lib import load_table
from tests.helpers import released

pytestmark = pytest.mark.filterwarnings("error")

LINES = (bundled("data") / "penguins.csv").read_text(encoding="utf-8").splitlines(keepends=True)
HEADER, ROWS = LINES[0], "".join(LINES[4::6])  # 57 birds. The first was not measured.
PENGUINS = HEADER + ROWS
SEMICOLONS = PENGUINS.replace(",", ";")
COMMAS = SEMICOLONS.replace(".", ",")
PLAIN = pd.read_csv(StringIO(PENGUINS))
EXPECTED = PLAIN.astype({"species": "category"})


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(startrow=0, startcol=0, **sheets):
        with pd.ExcelWriter(tmp_path / "table.xlsx") as writer:
            for name, sheet in sheets.items():
                sheet.to_excel(writer, sheet_name=name, index=False, startrow=startrow, startcol=startcol)
        return tmp_path / "table.xlsx"

    return save


def advice_in(message):
    """Each piece of code that a message offers, as options for load_table."""
    return [eval(f"dict({code})") for code in re.findall(r"give load_table `(.*?)`", str(message))]


def refusal(cause, *arguments, **options):
    with pytest.raises(ValueError, match=cause) as caught:
        load_table(*arguments, **options)
    return advice_in(caught.value)


def with_column(values, **options):
    """The penguins as CSV text, with one more column, x, that repeats these values."""
    return PLAIN.assign(x=np.resize(np.array(values, object), len(PLAIN))).to_csv(index=False, **options)


def numbered(rows):
    return "".join(f"{i},{row}" for i, row in enumerate(rows.splitlines(keepends=True), 1))


SAME = {
    "clean": PENGUINS,
    "Windows": "\ufeff" + PENGUINS.replace("\n", "\r\n"),
    "spaces after": PENGUINS.replace(",", ", "),
    "spaces before": PENGUINS.replace(",", " ,"),
    "empty cells and rows": PENGUINS.replace("NA", "") + ",,,,,,,\n\n",
    "question marks": PENGUINS.replace("NA", "?"),
    "a tab before each gap": PENGUINS.replace("NA", "\t?"),
    "semicolons": SEMICOLONS,
    "decimal commas": COMMAS,
    "tabs and decimal commas": COMMAS.replace(";", "\t"),
    "bars": PENGUINS.replace(",", "|"),
    "title": "Penguins\n" + PENGUINS,
    "the label as a title": "Species,,,,,,,\n,,,,,,,\n" + PENGUINS,
    "long title": "Penguins\nPalmer, 2009\n\n" + COMMAS,
    "Excel's sep line": "sep=;\n" + SEMICOLONS,
    "capital label": PENGUINS.replace("species", "SPECIES"),
    "a comma ends each row": HEADER + ROWS.replace("\n", ",\n"),
    "two commas end each row": HEADER + ROWS.replace("\n", ",,\n"),
    "a comma ends each line": PENGUINS.replace("\n", ",\n"),
    "old Mac": PENGUINS.replace("\n", "\r"),
    "a spreadsheet's errors": PENGUINS.replace("NA", "#DIV/0!"),
    "spaces around quotes": PENGUINS.replace("Dream", ' "Dream" '),
    "a title with quotes": '"Penguins" of Palmer\n' + PENGUINS,
    "the header again": PENGUINS + HEADER,
}


@pytest.mark.parametrize("form", SAME)
def test_harmless_differences_change_nothing(saved, form):
    assert_frame_equal(load_table(saved(SAME[form]), "species"), EXPECTED)


@pytest.mark.parametrize("options", [{}, {"index_col": False}, {"index_col": 0}, {"usecols": range(9)}])
def test_ids_and_a_closing_comma_shift_nothing(saved, options):
    table = load_table(saved("id," + HEADER + numbered(ROWS).replace("\n", ",\n")), "species", **options)
    assert_frame_equal(table.drop(columns="id", errors="ignore"), EXPECTED)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (COMMAS, {"sep": ";", "decimal": ","}),
        (SEMICOLONS, {"delimiter": ";"}),
        (PENGUINS.replace(",", "  "), {"sep": r"\s+"}),
        ("Penguins\nPalmer, 2009\n\n" + PENGUINS, {"skiprows": 2}),
        ("Penguins\n" + PENGUINS, {"header": 1}),
        ("# species, island\n" + PENGUINS, {"comment": "#"}),
        (PENGUINS + "Source: Palmer\n", {"skipfooter": 1, "engine": "python"}),
        (PENGUINS.replace("NA", "-"), {"na_values": "-"}),
        (ROWS, {"names": list(PLAIN)}),
        (ROWS.replace(",", ";"), {"names": list(PLAIN), "header": None}),
        (PENGUINS.replace("island", "place"), {"names": list(PLAIN), "header": 0}),
        (numbered(ROWS), {"names": list(PLAIN), "usecols": range(1, 9)}),
        (PENGUINS + "Source: Palmer\n", {"nrows": 57}),
        (PENGUINS + "Source: Palmer\n", {"skiprows": lambda i: i == 58}),
        (PENGUINS.replace("Dream", "'Dream'"), {"quotechar": "'"}),
        (HEADER + ROWS.replace("\n", ",x\n"), {"index_col": False}),
        (PENGUINS.replace(",", "::"), {"sep": "::"}),
        (with_column(["$5"]), {"usecols": lambda name: name != "x"}),
        (with_column(["$5"]), {"usecols": list(PLAIN)}),
        (with_column(["$5"]), {"ignore": "X"}),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_options(saved, text, options):
    assert_frame_equal(load_table(saved(text), "species", **options), EXPECTED)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PENGUINS.replace("NA", "-", 4), "'-' in row 2 "),
        (PENGUINS.replace("NA", "\tunknown ", 4), "'unknown'"),
        (HEADER + numbered(ROWS), "8 names, but row 2 has 9"),
        (HEADER + numbered(ROWS).replace("\n", ",\n"), "8 names, but row 2 has 10"),
        (re.sub(r";(\d)(\d{3});", r";\1.\2;", COMMAS), r"means \d{4},"),
        (re.sub(r";(\d)(\d{3});", ";\\1\xa0\\2;", COMMAS), r"means \d{4},"),
        (re.sub(r",(\d)(\d{3}),", r',"\1,\2",', PENGUINS), r"means \d{4},"),
        (re.sub(r"(\d+)\.(\d)", r'"\1,\2"', PENGUINS), r"means \d\d\.\d"),
    ],
    ids=["dashes", "words", "row names", "row names and comma", "1.234", "1 234", "1,234", "quoted commas"],
)
def test_the_first_advice_gives_the_right_table(saved, text, cause):
    advice = refusal(cause, saved(text), "species")
    assert_frame_equal(load_table(saved(text), "species", **advice[0]), EXPECTED)


def test_an_ambiguous_number_gets_both_readings(saved):
    path = saved("x;y\n" + "1,250;a\n2,500;b\n" * 20)
    advice = refusal("'1,250'", path, "y")
    assert [load_table(path, "y", **options).x[0] for options in advice[:2]] == [1.25, 1250]
    path = saved("x;y\n" + "1.250;a\n2.500;b\n" * 20)
    advice = refusal("'1.250'", path, "y")
    assert [load_table(path, "y", **options).x[0] for options in advice[:2]] == [1.25, 1250]


@pytest.mark.parametrize("values", [["$76,586.00", "$5.00"], ["86%", "9 %"], ["1,5", "2,5"]])
def test_where_no_option_reads_a_column_none_is_offered(saved, values):
    path = saved(with_column(values))  # Decimal commas are no help here: the other columns have points.
    leave_out, as_text = refusal("Correct such cells", path, "species", ignore=["year"])
    assert_frame_equal(load_table(path, "species", **leave_out), EXPECTED.drop(columns="year"))
    assert load_table(path, "species", **as_text).x[:2].tolist() == values


def test_a_thousands_mark_leaves_dates_alone(saved):
    path = saved("x;day;y\n" + "1.250,5;01.02.2020;a\n2.500;03.02.2020;b\n" * 20)
    table = load_table(path, "y", **refusal("means 1250.5", path, "y")[0])
    assert table.iloc[0].tolist() == [1250.5, "01.02.2020", "a"]


def test_advice_on_gaps_keeps_earlier_gaps_and_other_columns(saved):
    path = saved("x,age,y\n-,0,+\n" + "".join(f"{i},{i % 2},{'+-'[i % 2]}\n" for i in range(50)))
    advice = refusal("'-'", path, "y", na_values={"age": 0})
    assert load_table(path, "y", **advice[0]).isna().sum().tolist() == [1, 26, 0]


def test_gaps_for_one_column(saved):
    path = saved("age,children,y\n" + "0,0,a\n0.0,?,b\n30,2,b\n" * 20)
    assert load_table(path, "y", na_values={"age": 0}).isna().sum().tolist() == [40, 20, 0]
    refusal("Did you mean 'age'", path, "y", na_values={"agee": 0})


def test_na_can_be_a_class(saved):
    path = saved("x,home,y\n" + "1,NA,NA\nNA,EU,EU\n3,,AS\n" * 20)
    as_class, as_gap = refusal("'NA' in 20 rows, first in row 2", path, "y")
    table = load_table(path, "y", **as_class)
    assert list(table.y.cat.categories) == ["AS", "EU", "NA"]
    assert table.isna().sum().tolist() == [20, 20, 0] and table.x.sum() == 80
    assert load_table(path, "y", **as_gap).y.isna().sum() == 20


@pytest.mark.parametrize("pair", [("1.1", "1.10"), ("01", "1")])
def test_labels_that_are_the_same_number_stay_apart(saved, pair):
    path = saved("x,y\n" + f"07,{pair[0]}\n07,{pair[1]}\n07,2\n" * 20)
    table = load_table(path, "y", dtype={"x": str})
    assert list(table.y.cat.categories) == [*pair, "2"] and table.x[0] == "07"


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("Total,,,,,,,", "Row 59 holds only a note"),
        (f",,,,{PLAIN.flipper_length_mm.sum()},{PLAIN.body_mass_g.sum()},,", "Row 59 holds sums"),
        (f"\n,,,,,,,\nSumme,,{PLAIN.bill_length_mm.sum():.0f},,,,,", "Row 61 holds sums"),
        ("Source: Palmer Station", "row 59 has 1 values"),
    ],
    ids=["word", "sums", "rounded sum after empty rows", "note"],
)
def test_a_last_row_that_is_no_example(saved, row, kind):
    path = saved(f"{PENGUINS}{row}\n")
    assert_frame_equal(load_table(path, "species", **refusal(kind, path, "species")[0]), EXPECTED)


@pytest.mark.parametrize("pair", [("aa", "Aa"), ("male", "male."), ("1", "1.0"), ("true", "TRUE")])
def test_a_class_in_two_spellings(saved, pair):
    path = saved("x,y\n" + f"1,{pair[0]}\n2,{pair[0]}\n3,{pair[1]}\n4,false\n" * 20)
    same, different = refusal(f"'{pair[1]}' in row 4", path, "y")
    for options, sizes in (same, [60, 20]), (different, [40, 20, 20]):
        table = load_table(path, "y", **options)
        assert table.y.value_counts().tolist() == sizes
        assert_frame_equal(load_table(path, like=pickle.loads(pickle.dumps(table))), table)


def test_a_category_in_two_spellings(saved):
    table = load_table("penguins", "species")
    path = saved(PENGUINS.replace(",male", ",MALE", 1))
    assert_frame_equal(load_table(path, "species", **refusal("'MALE'", path, "species")[0]), EXPECTED)
    path = saved(PENGUINS.replace(",male", ",MALE").replace("female", "FEMALE"))
    assert_frame_equal(load_table(path, like=table, **refusal("MALE'", path, like=table)[0]), EXPECTED)


def test_a_unit_in_each_cell(saved):
    path = saved(with_column([f"{i}.5 mm" for i in range(20)]))
    leave_out, as_text = refusal("'0.5 mm' in row 2", path, "species")
    assert_frame_equal(load_table(path, "species", **leave_out), EXPECTED)
    assert load_table(path, "species", **as_text).x[0] == "0.5 mm"


def test_a_class_may_have_the_labels_name(saved):
    table = load_table(saved("Mail\n,words,spam\n" + "1,5,spam\n2,7,ham\n" * 20), "spam")
    assert table.spam.value_counts().to_dict() == {"ham": 20, "spam": 20}


def test_two_possible_headers(saved):
    path = saved("Target,species\n" + PENGUINS)
    assert_frame_equal(load_table(path, "species", **refusal("2 places", path, "species")[1]), EXPECTED)


@pytest.mark.parametrize("text", [PENGUINS, COMMAS, PENGUINS.replace("NA", "?")], ids=["NA", "commas", "?"])
def test_measurements_as_a_label_can_be_cut_by_a_converter(saved, text):
    def is_long(cell):
        return None if cell in ("NA", "?") else float(cell.replace(",", ".")) > PLAIN[name].median()

    path, name = saved(text), "bill_length_mm"
    refusal("measurements, not classes", path, name)
    table = load_table(path, name, converters={name: is_long})
    assert (table[name] == "True").equals(PLAIN[name] > PLAIN[name].median())
    assert table[name].isna().equals(PLAIN[name].isna())
    assert_frame_equal(load_table(path, like=table), table)
    refusal("same converters again", path, like=pickle.loads(pickle.dumps(table)))
    assert json.dumps(table.attrs)  # Parquet stores them so.


@pytest.mark.parametrize(
    ("text", "label", "options", "message"),
    [
        (PENGUINS, "specie", {}, "No column is called \"specie\". Did you mean 'species'"),
        ("Title\n" + SEMICOLONS, "kind", {}, r"Choose from \['species', 'island'"),
        (PENGUINS, "species", {"ignore": ["yaer"]}, "\"yaer\". Did you mean 'year'"),
        (PENGUINS, "species", {"ignore": ["species"]}, "cannot be ignored"),
        (PENGUINS, None, {}, "Name the column to predict"),
        (PENGUINS, None, {"like": "penguins"}, "needs the data frame"),
        (ROWS, "species", {}, "no header.*names="),
        (PENGUINS + "Gentoo,Biscoe, north,1,1,1,1,male,2009\n", "species", {}, "row 59 has 9 values"),
        (PENGUINS.replace("Torgersen", "Torgersen, north", 1), "species", {}, "'north'.*needs quotes"),
        (PENGUINS + '"Gentoo', "species", {}, "Row 59 has a quote that is not closed"),
        (PENGUINS.replace("island", "sex "), "species", {}, 'Two columns are called "sex"'),
        ("".join(LINES[:20]), "island", {}, "40 or more"),
        (HEADER, "sex", {}, "Only 0 rows"),
        ("a,b\n" + "1,x\n" * 50, "b", {}, "2 to 20 classes"),
        ("a,b\n" + "".join(f"1,x{i % 21}\n" for i in range(99)), "b", {}, "has 21"),
        ("a,b\n" + "1,x\n" * 50 + "2,y\n", "b", {}, "3 rows or more"),
        (PENGUINS, "species", {"seperator": ";"}, "no option seperator"),
        (with_column([f"{i}.5-" for i in range(20)]), "species", {}, "'0.5-' in row 2"),
        ("", "b", {}, "is empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(saved, text, label, options, message):
    refusal(message, saved(text), label, **options)


def test_files_that_are_no_tables(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file at"):
        load_table(tmp_path / "table.csv", "y")
    for name, message in ("table.xlsx", "not a workbook"), ("table.ods", "Save it as .xlsx"):
        (tmp_path / name).touch()
        refusal(message, tmp_path / name, "y")


@pytest.mark.parametrize(("encoding", "choice"), [("cp1252", 0), ("utf-16", 1)])
def test_another_encoding(saved, encoding, choice):
    path = saved(SEMICOLONS.replace("Adelie", "Adélie"), encoding)
    table = load_table(path, "species", **refusal("not UTF-8", path, "species")[choice])
    assert table.species[0] == "Adélie"
    assert_frame_equal(load_table(path, like=table), table)


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([10, 2, None], ["2", "10"]),
        ([True, False, None], ["False", "True"]),
        (["None", "Mild"], ["Mild", "None"]),
        # One letter, stored two ways.
        (["Ad\u00e9lie", "Ade\u0301lie", "Gentoo"], ["Ad\u00e9lie", "Gentoo"]),
    ],
)
def test_classes_are_named_as_in_the_file(saved, labels, names):
    text = pd.DataFrame({"x": 1, "y": labels * 25}).to_csv(index=False)
    assert list(load_table(saved(text), "y").y.cat.categories) == names


def test_the_minus_of_a_word_processor(saved):
    assert load_table(saved("x;y\n" + "−2,4;a\n3;b\n" * 20), "y").x[:2].tolist() == [-2.4, 3]


def test_other_sources(tmp_path):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(PENGUINS.encode()))
    for source in tmp_path / "table.csv.gz", BytesIO(PENGUINS.encode()):
        assert_frame_equal(load_table(source, "species"), EXPECTED)


def test_options_for_types(saved):
    path = saved("n,code,day,ok,y\n" + "1,07,03/02/2020,Y,a\n2,08,04/02/2020,N,b\n" * 20)
    options = {"dtype": {"n": "float32", "code": "category"}, "parse_dates": ["day"], "dayfirst": True}
    table = load_table(path, "y", true_values=["Y"], false_values=["N"], **options)
    assert table.iloc[0].tolist() == [1, "07", "2020-02-03 00:00:00", "True", "a"]
    assert table.n.dtype == "float32" and table.code.dtype == "category"
    assert_frame_equal(load_table(path, like=table), table)


# Quotes.


@pytest.mark.parametrize("distance", [1, 39])
def test_stray_quotes_that_are_valid_csv(saved, distance):
    notes = ["calm"] * 100
    notes[9], notes[9 + distance] = '"thin ice', 'snow 5"'
    path = saved("t\tnote\ty\n" + "".join(f"{i}.5\t{note}\t{'ab'[i % 2]}\n" for i, note in enumerate(notes)))
    assert load_table(path, "y", **refusal("Row 11 has a quote", path, "y")[0]).note.tolist() == notes


@pytest.mark.parametrize("columns", [["y", "text"], ["text", "y"], ["n", "text", "y"]])
def test_real_line_breaks_and_separators_in_a_cell(saved, columns):
    texts = ["Great\nfast, cheap", "Hello, you\nBye, me", "Well, no\nthanks", "fine"] * 10
    table = pd.DataFrame({"n": range(40), "text": texts, "y": ["a", "b"] * 20})[columns]
    assert load_table(saved(table.to_csv(index=False)), "y").text.tolist() == texts


# Far below the first rows, in a file that pandas parses in several parts.


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7;a", "row 300002 has 2 values"),
        ('7;5";6";a', "row 300002 has 4 values"),
        ("lost;1;a", "'lost' in row 300002"),
        ("7;3.750;a", "'3.750' in row 300002"),
        ("7;1;A", "'A' in row 300002"),
        (f"{49_500 * 300};300000;", "Row 300002 holds sums"),
    ],
)
def test_a_fault_in_a_long_file(saved, row, cause):
    rows = "".join(f"{i % 100};1;{'ab'[i % 2]}\n" for i in range(1000))
    refusal(cause, saved(f"x;z;y\n{rows * 300}{row}\n{rows}"), "y")


def test_late_values_decide_a_columns_type(saved):
    path = saved("code;z;y\n" + "01;1;a\n02;2;b\n" * 150_000 + "A3;2,5;a\n")
    table = load_table(path, "y")
    assert_frame_equal(load_table(path, like=table), table)
    assert table.iloc[[0, -1]].to_numpy().tolist() == [["01", 1, "a"], ["A3", 2.5, "a"]]


@pytest.mark.parametrize("columns", [1, 3, 30, 100])
def test_many_unlabeled_rows_are_not_taken_for_means(saved, columns):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.poisson(1.2, (20_000, columns))).assign(y=rng.choice(["a", "b", ""], 20_000))
    assert len(load_table(saved(table.to_csv(index=False)), "y")) == 20_000


# Workbooks.


def test_merged_labels(workbook):
    path = workbook(birds=PLAIN)
    book = openpyxl.load_workbook(path)
    for rows in PLAIN.groupby("species").groups.values():
        book.active.merge_cells(f"A{rows[0] + 2}:A{rows[-1] + 2}")
    book.save(path)
    assert_frame_equal(load_table(path, "species"), EXPECTED)


def test_formulas(workbook, tmp_path):
    path = workbook(birds=PLAIN.assign(x="=1+1"))  # openpyxl stores no results.
    advice = refusal('"x" has a formula in row 2', path, "species")
    assert_frame_equal(load_table(path, "species", **advice[0]), EXPECTED)
    with ZipFile(path) as old, ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():  # Store a number, and for the first row an empty text.
            part = re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>2</v>", old.read(name))
            new.writestr(name, part.replace(b'"I2"><f>1+1</f><v>2', b'"I2" t="str"><f>""</f><v>'))
    assert load_table(tmp_path / "saved.xlsx", "species").x.fillna(0).tolist() == [0] + [2] * 56


def test_a_workbook_with_notes_and_a_margin(workbook):
    path = workbook(startrow=2, startcol=1, notes=pd.DataFrame({"About": ["species"]}), birds=PLAIN)
    assert_frame_equal(load_table(path, "species"), EXPECTED)
    assert_frame_equal(load_table(path, like=load_table(StringIO(COMMAS), "species")), EXPECTED)


def test_two_sheets_with_the_label(workbook):
    path = workbook(old=PLAIN[:45], new=PLAIN)
    assert_frame_equal(load_table(path, "species", **refusal("2 places", path, "species")[1]), EXPECTED)
    assert len(load_table(path, "species", sheet_name=0)) == 45
    refusal(r"Choose from \['old', 'new'\]", path, "species", sheet_name="newer")


# New rows.


@pytest.mark.parametrize("form", SAME)
def test_new_rows_in_any_form(saved, form):
    assert_frame_equal(load_table(saved(SAME[form]), like=load_table("penguins", "species")), EXPECTED)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_few_new_rows_without_a_label(count):
    table = load_table("penguins", "species", ignore=["year"]).dropna(subset="species")
    rows = PLAIN.iloc[:count, :0:-1].rename(columns=str.upper)  # In the first row, sex is a gap.
    new = load_table(StringIO(rows.to_csv(index=False)), like=table)
    assert_frame_equal(new, EXPECTED.drop(columns=["species", "year"])[:count])


def test_new_rows_take_the_types_and_options_of_the_old():
    old = "code;member;age;size;y\n" + "01;TRUE;0;1,5;1.0\nA2;FALSE;30;2,5;2.0\n".replace(".", ",") * 20
    table = load_table(StringIO(old), "y", na_values={"age": 0})
    new = load_table(StringIO("code;member;age;size;y\n01;TRUE;0;1,250;2\n"), like=table)
    assert new.iloc[0].drop("age").tolist() == ["01", "True", 1.25, "2"] and new.age.isna().all()
    assert new.dtypes.equals(table.dtypes) and new.y.cat.codes[0] == 1


@pytest.mark.parametrize(("text", "value"), [("7", 7), ("7.0", 7), ("7.5", 7.5), ("?", np.nan)])
def test_new_values_in_a_column_of_whole_numbers(text, value):
    table = load_table(StringIO("x,y\n" + "1,a\n2,b\n" * 20), "y")
    assert_frame_equal(load_table(StringIO(f"x\n{text}\n"), like=table), pd.DataFrame({"x": [value]}))


def test_new_rows_without_a_header():
    table = load_table(StringIO(ROWS.replace(",", ", ")), "species", names=list(PLAIN))
    assert_frame_equal(load_table(StringIO("| a comment\n" + ROWS), like=table), EXPECTED)
    unlabeled = PLAIN.drop(columns="species")
    assert_frame_equal(
        load_table(StringIO(unlabeled.to_csv(index=False, header=False)), like=table), unlabeled
    )


@pytest.mark.parametrize(
    ("text", "label", "options"),
    [(PLAIN.to_csv(), "species", {}), (ROWS, "0", {"header": None})],
    ids=["one", "all"],
)
def test_new_rows_with_unnamed_columns(text, label, options):
    table = load_table(StringIO(text), label, **options)
    assert table[label].tolist() == PLAIN.species.tolist()
    assert_frame_equal(load_table(StringIO(text), like=table), table)


def test_a_new_class_keeps_the_old_class_numbers():
    with pytest.warns(UserWarning, match=r"new classes \['Emperor'\]"):
        new = load_table(StringIO(PENGUINS.replace("Adelie", "Emperor")), "species", like=EXPECTED)
    assert new.species.cat.codes.equals(EXPECTED.species.cat.codes.replace(0, 3))


def test_new_rows_that_do_not_fit():
    table = load_table("penguins", "species")
    refusal(r"lack the columns \['sex'\]", StringIO(PENGUINS.replace("sex", "gender")), like=table)
    refusal("need a header", StringIO(ROWS), like=table)
    refusal("Did you mean 'year'", StringIO(PENGUINS), like=table, ignore=["yaer"])
    one = StringIO(HEADER + "Adelie,Dream,39.1,18.7,181,lost,male,2007\n")
    advice = refusal("'lost' in row 2", one, like=table)
    assert load_table(one, like=table, **advice[0]).isna().sum().tolist() == [0, 0, 0, 0, 0, 1, 0, 0]


@pytest.mark.parametrize(("text", "value"), [("3.750", 3.75), ("4.000", 4)])
def test_a_new_number_that_may_have_a_mark_for_thousands(text, value):
    table = load_table("penguins", "species")
    new = StringIO(HEADER.replace(",", ";") + f"Adelie;Dream;39.1;18.7;181;{text};male;2007\n")
    advice = refusal(f"in row 2.*means {text.replace('.', '')}", new, like=table)
    assert load_table(new, like=table, **advice[0]).body_mass_g[0] == value


@pytest.mark.history
@pytest.mark.parametrize("commit", released.RELEASES[1:])
def test_a_table_that_a_release_pickled(saved, tmp_path, commit):
    path, pickled = saved(COMMAS.replace("NA", "-")), tmp_path / "table.pickle"
    code = (
        "import sys, lecture_lib\n"
        "table = lecture_lib.load_table(sys.argv[1], 'species', sep=';', decimal=',', na_values=['-'])\n"
        "table.to_pickle(sys.argv[2])"
    )
    released.python(released.unpack(tmp_path / "release", commit), "-c", code, path, pickled)
    assert b"lecture_lib" not in pickled.read_bytes()
    table = pd.read_pickle(pickled)
    assert_frame_equal(table, EXPECTED)
    options = {} if table.attrs else {"label": "species", "na_values": "-"}  # The second kept no options.
    assert_frame_equal(load_table(path, like=table, **options), EXPECTED)
