"""marks.csv goes through a real spreadsheet and back. It needs LibreOffice's `soffice` on the PATH."""

import subprocess

import openpyxl
import pytest

from tests.helpers.tiny_sheet import quiz, save
from tests.lecture_tools.grading.classroom import answered, run, table, type_marks, without_kernels

pytestmark = [pytest.mark.grading, pytest.mark.slow]

SETTINGS = """\
<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{locale}</value></prop></item></oor:items>"""
ANSWERS = {"007": "=1+1", "Zoë Müller": 'Two lines,\n"quoted"; 1,5', "bob": "word " * 5000, "cem": "1/2"}
GIVEN = {
    "007": ("1.5", "=no formula"),
    "Zoë Müller": ("0.25", "Schön,\nsehr; schön"),
    "bob": ("1.125", "1/2"),
}


def convert(root, file, *options):
    profile = f"-env:UserInstallation={(root / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", *options, "--outdir", root / "calc", file], check=True)


@pytest.mark.parametrize(("locale", "separator", "typed"), [("en-US", ",", "2.5"), ("de-DE", ";", "2,5")])
def test_only_what_was_typed_changes(tmp_path, locale, separator, typed):
    (tmp_path / "profile/user").mkdir(parents=True)
    (tmp_path / "profile/user/registrymodifications.xcu").write_text(SETTINGS.format(locale=locale))
    save(quiz(), tmp_path / "private/quiz.ipynb")
    download = {f"{name}/a.ipynb": answered(why=text) for name, text in ANSWERS.items()}
    with without_kernels(tmp_path):
        assert run(tmp_path, download, "--source", tmp_path / "private") == 0
        edits = {
            (name, "quiz", "why"): {"score": score, "comment": text} for name, (score, text) in GIVEN.items()
        }
        type_marks(tmp_path, edits)
        assert run(tmp_path, download) == 0
        before = table(tmp_path, "marks.csv")

        convert(tmp_path, tmp_path / "out/marks.csv", "--infilter=CSV:44,34,76", "--convert-to", "xlsx")
        book = openpyxl.load_workbook(tmp_path / "calc/marks.xlsx")
        book.active.cell(len(before) + 1, 4).value = 2.5
        book.save(tmp_path / "marks.xlsx")
        as_csv = f"csv:Text - txt - csv (StarCalc):{ord(separator)},34,76"
        convert(tmp_path, tmp_path / "marks.xlsx", "--convert-to", as_csv)
        assert f"why{separator}{typed}{separator}" in (tmp_path / "calc/marks.csv").read_text("utf-8")
        (tmp_path / "calc/marks.csv").replace(tmp_path / "out/marks.csv")
        assert run(tmp_path, download) == 0
    after = table(tmp_path, "marks.csv")
    assert after[:-1] == before[:-1] and (after[-1]["student"], after[-1]["score"]) == ("cem", "2.5")
