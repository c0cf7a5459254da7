"""The bundled data and the toy data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lecture_engine.resources import bundled
from lecture_lib import load_cat, load_cifar10_templates, load_dataset, load_speech, toy


def test_fashion():
    data = load_dataset()
    assert (data.X_train.shape, data.X_test.shape) == ((10_000, 28, 28, 1), (2000, 28, 28, 1))
    assert data.X_train.dtype == data.X_test.dtype == np.uint8
    assert [data.class_names[c] for c in data.y_train[:4]] == ["ankle boot", "T-shirt", "T-shirt", "dress"]
    assert set(data.y_train) == set(data.y_test) == set(range(10))
    data.X_train[:] = 0
    assert load_dataset().X_train.any()


def test_a_subset_says_what_it_holds():
    data = load_dataset()
    part = data.subset(train=50, test=99_999)
    assert_array_equal(part.X_train, data.X_train[:50])
    assert_array_equal(part.y_test, data.y_test)
    assert repr(part).endswith("This is a subset: the first 50 of 10,000 training examples.")


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        load_dataset(tmp_path / "nowhere")


def test_speech_is_stretched_between_its_first_and_last_frames():
    speech, ends = load_speech(), load_speech(frames=2)
    assert (speech.X_train.shape, speech.X_test.shape) == ((270, 12, 10), (370, 12, 10))
    assert np.bincount(speech.y_train).tolist() == [30] * 9
    assert_allclose(speech.X_test[..., [0, -1]], ends.X_test)


def test_cat_and_templates():
    assert (load_cat().shape, load_cat().dtype) == ((300, 451, 3), np.uint8)
    names, means, weights = load_cifar10_templates()
    assert (len(names), means.shape, weights.shape) == (10, (10, 32, 32, 3), (10, 32, 32, 3))
    red, _, blue = means[names.index("ship")].mean(axis=(0, 1))
    assert blue > red


def test_the_data_is_small_and_credited():
    files = [path for path in bundled("data").iterdir() if path.suffix in (".npz", ".png", ".json", ".csv")]
    credits = (bundled("data") / "LICENSES.md").read_text(encoding="utf-8")
    assert sum(path.stat().st_size for path in files) < 10e6
    assert [path.name for path in files if f"`{path.name}`" not in credits] == []


@pytest.mark.parametrize("make", [toy.blobs, toy.quadrants, toy.ring, toy.islands])
def test_toy_data_follows_its_seed(make):
    X, y = make(101, seed=1)
    assert (X.shape, y.shape) == ((101, 2), (101,))
    assert_array_equal(X, make(101, seed=1)[0])
    assert (make(101, seed=2)[0] != X).all()


def test_toy_labels_follow_their_shapes():
    X, y = toy.quadrants(200)
    assert_array_equal(y, np.sign(X[:, 0]) == np.sign(X[:, 1]))
    X, y = toy.ring(200)
    assert_array_equal(y, np.hypot(*X.T) > 1)
    assert toy.islands(5000)[1].mean() == pytest.approx(3 * np.pi * 0.75**2 / 16, abs=0.02)
    assert_allclose(np.hypot(*toy.blobs(5, classes=5, noise=0)[0].T), 1)
    assert_array_equal(toy.blobs(50)[0][:20], toy.blobs(20)[0])


def test_toy_gaussians_have_the_moments_asked_for():
    means, covariances = [[0, 1], [5, -2]], [[[1, 0.8], [0.8, 2]], [[0.5, -0.2], [-0.2, 0.3]]]
    X, y = toy.gaussians([20_000, 10_000], means, covariances)
    assert np.bincount(y).tolist() == [20_000, 10_000]
    for c in 0, 1:
        assert_allclose(X[y == c].mean(axis=0), means[c], atol=0.05)
        assert_allclose(np.cov(X[y == c].T), covariances[c], atol=0.06)
