"""Authors of checks import from one place, and the paths that released files import still work."""

import re
from importlib import import_module

import pytest

from lecture_engine.resources import bundled

RELEASED = {
    "": "Exercise Unsure as_classifier carry check hard load_gearboxes progress solved verify",
    ".common": "FIRST_SEEN NO_PRIOR N_MINUS_ONE POSITION_FOR_LABEL WRAPS as_classifier covariance flat "
    "floats groups labels numbers pixels repeated_eigenvalues scatter shares spreads uint8 within_lines",
    ".compare": "agree as_array as_numbers as_parts compare unpacked",
    ".exercise": "Array Cases Exercise Named Rng Wrong",
    ".hard": "any_labels any_size as_bytes fractions integers one_feature one_row",
    ".linear_rules": "judge_rule same_rule",
}


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_path_still_holds_its_names(path):
    module = import_module(f"lecture_lib.checks{path}")
    assert [name for name in RELEASED[path].split() if not hasattr(module, name)] == []


def test_our_tables_and_sheets_use_only_todays_paths():
    for pattern in "checks/*.py", "solutions/*.ipynb":
        for file in bundled("notebooks").glob(pattern):
            text = file.read_text(encoding="utf-8")
            assert not re.search(r"lecture_lib\.checks(\.| import .*load_gearboxes)", text), file.name


def test_an_unknown_name_is_an_import_error():
    with pytest.raises(ImportError, match="no_such_name"):
        exec("from lecture_lib.checks import no_such_name")
