"""Authors of checks import from one place, and what released sheets import is still there."""

import re

import pytest

from lecture_engine.resources import bundled
from lecture_lib import checks

RELEASED = "Exercise Unsure as_classifier carry check hard load_gearboxes progress solved verify"


def test_what_released_sheets_and_docs_import_is_still_there():
    assert [name for name in RELEASED.split() if not hasattr(checks, name)] == []


def test_our_tables_and_sheets_use_only_todays_paths():
    for pattern in "checks/*.py", "solutions/*.ipynb":
        for file in bundled("notebooks").glob(pattern):
            text = file.read_text(encoding="utf-8")
            assert not re.search(r"lecture_lib\.checks(\.| import .*load_gearboxes)", text), file.name


def test_an_unknown_name_is_an_import_error():
    with pytest.raises(ImportError, match="no_such_name"):
        exec("from lecture_lib.checks import no_such_name")
