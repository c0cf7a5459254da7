"""A model that was saved, today or with a release, gives the same answers after it is loaded."""

import pickle
import subprocess
import sys
from pathlib import Path

import joblib
import pytest
from numpy.testing import assert_array_equal

from lecture_lib import LinearClassifier
from tests.helpers import released
from tests.lecture_lib import every_model


def assert_all_load(folder, saved):
    assert len(saved) > 70
    for stem, (name, X, expected) in saved.items():
        from_pickle = pickle.loads((folder / f"{stem}.pickle").read_bytes())
        memory_mapped = joblib.load(folder / f"{stem}.joblib", mmap_mode="r")
        for model in from_pickle, memory_mapped:
            every_model.assert_same_answers(model, X, expected, name)


def assert_linear_model_trains_again(folder, saved):
    """Earlier releases had no `penalty`. Their models get the default, and it can be changed."""
    (stem,) = (stem for stem, (name, _, _) in saved.items() if name == "linear, after")
    model = pickle.loads((folder / f"{stem}.pickle").read_bytes())
    X, y = every_model.FRAME[:60], every_model.y
    assert model.get_params() == {"seed": 1, "penalty": None}
    with pytest.raises(ValueError, match="penalty is 0.1, but was None in training"):
        model.set_params(penalty=0.1).predict(X)
    model.set_params(penalty=None)
    expected = LinearClassifier(seed=1).train(X, y).W
    assert_array_equal(model.clone().train(X, y).W, expected)
    assert_array_equal(model.train(X, y).W, expected)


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
    assert_linear_model_trains_again(tmp_path, saved)
