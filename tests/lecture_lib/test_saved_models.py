"""A model that was saved, today or with a release, gives the same answers after it is loaded."""

import pickle
import subprocess
import sys
from pathlib import Path

import joblib
import pytest

from tests.helpers import released
from tests.lecture_lib import every_model


def assert_all_load(folder, saved):
    assert len(saved) > 70
    for stem, (name, X, expected) in saved.items():
        from_pickle = pickle.loads((folder / f"{stem}.pickle").read_bytes())
        memory_mapped = joblib.load(folder / f"{stem}.joblib", mmap_mode="r")
        for model in from_pickle, memory_mapped:
            every_model.assert_same_answers(model, X, expected, name)


def test_todays_models(tmp_path):
    assert_all_load(tmp_path, every_model.save_all(tmp_path))


@pytest.mark.parametrize("name", ["index.NeighborIndex", "blocks.Blocks"])
def test_a_new_process_finds_the_classes_that_have_moved(name):
    module, _, kind = name.partition(".")
    saved = f"clecture_lib.search.{module}\n{kind}\n.".encode()  # A pickle of the class, under its old name.
    code = f"import pickle; print(pickle.loads({saved!r}))"
    assert f"lecture_engine.search.{name}" in subprocess.check_output([sys.executable, "-c", code], text=True)


@pytest.mark.slow
@pytest.mark.history
@pytest.mark.parametrize("commit", released.RELEASES)
def test_the_models_of_each_release(tmp_path, commit):
    release = released.unpack(tmp_path / "release", commit)
    released.python(release, every_model.__file__, tmp_path)
    library, saved = pickle.loads((tmp_path / "answers").read_bytes())
    assert Path(library).resolve().is_relative_to(release.resolve())
    assert_all_load(tmp_path, saved)
