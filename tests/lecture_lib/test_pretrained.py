"""PretrainedFeatures. Most tests use a small network with random weights, and so need no download."""

import hashlib
import os
import pickle
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import numpy as np
import pytest
from PIL import Image
from scipy.special import ndtr, softmax
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info, threadpool_limits

from lecture_engine import feature_cache, weights
from lecture_lib import NearestMean, PretrainedFeatures, load_cat, load_dataset, pretrained

WIDTH, GRID = 128, 3  # Two heads, and images of 42×42 pixels.


def random_arrays():
    """A network of two layers, with the names and the shapes of the published file."""
    shapes = {
        "embeddings.cls_token": (1, 1, WIDTH),
        "embeddings.position_embeddings": (1, 1 + GRID**2, WIDTH),
        "embeddings.patch_embeddings.projection.weight": (WIDTH, 3, 14, 14),
        "embeddings.patch_embeddings.projection.bias": (WIDTH,),
        "layernorm.weight": (WIDTH,),
        "layernorm.bias": (WIDTH,),
    }
    steps = {f"attention.attention.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
    steps |= {"attention.output.dense": (WIDTH, WIDTH), "mlp.fc1": (200, WIDTH), "mlp.fc2": (WIDTH, 200)}
    steps |= {"norm1": (WIDTH,), "norm2": (WIDTH,)}
    for layer in "encoder.layer.0", "encoder.layer.1":
        for name, shape in steps.items():
            shapes |= {f"{layer}.{name}.weight": shape, f"{layer}.{name}.bias": shape[:1]}
        shapes |= {f"{layer}.layer_scale{n}.lambda1": (WIDTH,) for n in (1, 2)}
    rng = np.random.default_rng(0)
    return {
        name: np.float32(rng.normal(size=shape) * (0.1 if len(shape) in (2, 4) else 1))
        for name, shape in shapes.items()
    }


ARRAYS = random_arrays()


def by_the_book(image):
    """The published formulas for one image: in float64, head by head, and with no weights folded."""

    def linear(z, name):
        return z @ ARRAYS[f"{name}.weight"].reshape(-1, z.shape[-1]).T + ARRAYS[f"{name}.bias"]

    def layer_norm(z, name):
        z = (z - z.mean(axis=1, keepdims=True)) / np.sqrt(z.var(axis=1, keepdims=True) + 1e-6)
        return z * ARRAYS[f"{name}.weight"] + ARRAYS[f"{name}.bias"]

    planes = ((image / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).transpose(2, 0, 1)
    patches = [planes[:, i : i + 14, j : j + 14].ravel() for i in (0, 14, 28) for j in (0, 14, 28)]
    z = linear(np.array(patches), "embeddings.patch_embeddings.projection")
    z = np.vstack([ARRAYS["embeddings.cls_token"][0], z]) + ARRAYS["embeddings.position_embeddings"][0]
    for layer in "encoder.layer.0", "encoder.layer.1":
        normalized = layer_norm(z, f"{layer}.norm1")
        q, k, v = (linear(normalized, f"{layer}.attention.attention.{n}") for n in ("query", "key", "value"))
        heads = [softmax(q[:, h] @ k[:, h].T / 8, axis=1) @ v[:, h] for h in (slice(64), slice(64, 128))]
        joined = linear(np.hstack(heads), f"{layer}.attention.output.dense")
        z = z + ARRAYS[f"{layer}.layer_scale1.lambda1"] * joined
        a = linear(layer_norm(z, f"{layer}.norm2"), f"{layer}.mlp.fc1")
        z = z + ARRAYS[f"{layer}.layer_scale2.lambda1"] * linear(a * ndtr(a), f"{layer}.mlp.fc2")
    token = layer_norm(z, "layernorm")[0]
    return token / np.linalg.norm(token)


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(256, size=shape, dtype=np.uint8)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def computed(monkeypatch):
    """Puts the small network in place. The list gets the size of each batch that goes through it."""
    network, forward, sizes = weights.arrange(ARRAYS), pretrained.forward, []

    def counted(pixels, *rest):
        sizes.append(len(pixels))
        return forward(pixels, *rest)

    monkeypatch.setattr(weights, "load", lambda: network)
    monkeypatch.setattr(pretrained, "forward", counted)
    return sizes


def test_the_forward_pass_follows_the_published_formulas(computed):
    images = noise(3, 42, 42, 3)
    before = images.copy()
    features = PretrainedFeatures(42).transform(images)
    assert features.dtype == np.float32 and np.array_equal(images, before)
    np.testing.assert_allclose(features, [by_the_book(image) for image in images], atol=2e-4)


def test_the_gaussian_area_is_as_exact_as_it_says_and_survives_extremes():
    a = np.float32([*np.linspace(-12, 12, 2001), -1e4, 1e4])
    np.testing.assert_allclose(pretrained.gaussian_area(a), ndtr(a), atol=2e-4)


def test_resized_positions_keep_their_reading_order():
    places = np.float32(np.indices((37, 37)).transpose(1, 2, 0))
    centers = (np.indices((11, 11)).reshape(2, -1).T + 0.5) * 37 / 11 - 0.5
    np.testing.assert_allclose(pretrained.resize_positions(places, 11), centers, atol=0.15)


def test_the_form_of_the_images_does_not_matter(computed):
    gray, transform = noise(2, 20, 20), PretrainedFeatures(28).transform
    color = gray[..., None].repeat(3, axis=3)
    for same in gray[..., None], color, color.tolist(), list(color), gray * 0.9999, np.asfortranarray(color):
        np.testing.assert_allclose(transform(same), transform(gray), atol=1e-6)


def test_a_wide_image_is_cropped_to_its_central_square(computed):
    wide, transform = noise(1, 28, 48, 3), PretrainedFeatures(28).transform
    np.testing.assert_allclose(transform(wide), transform(wide[:, :, 10:38]), atol=1e-6)


def test_batches_and_threads_change_nothing(computed, monkeypatch):
    images, transform = noise(11, 9, 9, 3), PretrainedFeatures(28).transform
    one_by_one = [transform(image[None])[0] for image in images]
    monkeypatch.setattr(pretrained, "TOKENS_PER_BATCH", 12)
    with threadpool_limits(2):
        before = threadpool_info()
        np.testing.assert_allclose(transform(images), one_by_one, atol=1e-5)
        assert threadpool_info() == before
    assert sorted(computed[11:]) == [2, 3, 3, 3]


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (noise(20, 20, 3), r"image\[None\]"),
        (noise(5, 400), "reshape flat images"),
        (noise(2, 3, 20, 20), "last axis must hold 1 channel"),
        (noise(2, 20, 20, 4), "last axis must hold 1 channel"),
        (noise(2, 20, 20, 3) / 255, "scale 0…255"),
        (noise(2, 20, 20, 3) - 128.0, "scale 0…255"),
        (np.full((2, 20, 20), np.nan), "NaN"),
        (noise(0, 20, 20, 3), "at least one row"),
        ([noise(20, 20, 3), noise(30, 30, 3)], "differ in size"),
        (["new.jpg"], "load_photo"),
    ],
)
def test_bad_images_are_refused_before_any_download(X, cause, monkeypatch):
    monkeypatch.delattr(weights, "load")
    with pytest.raises(ValueError, match=cause):
        PretrainedFeatures().transform(X)


@pytest.mark.parametrize("size", [0, 150, 532, 154.0, "154"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(ValueError, match="size must be"):
        PretrainedFeatures(size)


def test_only_new_images_are_computed(computed):
    images = noise(40, 8, 8, 3)
    first = PretrainedFeatures(14).transform(images[:20])
    both = PretrainedFeatures(14).transform([*images[::-1], images[39]])
    assert sum(computed) == 40
    np.testing.assert_array_equal(both[20:40], first[::-1])
    np.testing.assert_array_equal(both[0], both[40])


def test_the_cache_tells_sizes_shapes_pixels_and_code_apart(computed, monkeypatch):
    images = noise(16, 8, 8, 3)
    PretrainedFeatures(14).transform(images)
    PretrainedFeatures(28).transform(images)
    PretrainedFeatures(14).transform(images.reshape(16, 4, 16, 3))
    assert sum(computed) == 48
    images[3, 7, 7, 2] ^= 1
    PretrainedFeatures(14).transform(images)
    assert sum(computed) == 49
    monkeypatch.setattr(pretrained.inspect, "getsource", lambda module: "an edited file")
    PretrainedFeatures(14).transform(images)
    assert sum(computed) == 65


def test_a_damaged_or_unwritable_cache_changes_nothing(computed, empty_cache, monkeypatch):
    images, transform = noise(16, 8, 8, 3), PretrainedFeatures(14).transform
    clean = transform(images)
    (file,) = empty_cache.rglob("*.npz")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 64  # One bit of one feature.
    for damaged in content, content[:-100], b"":
        file.write_bytes(damaged)
        np.testing.assert_array_equal(transform(images), clean)
    monkeypatch.setenv("LECTURE_CACHE", str(file / "inside-a-file"))
    np.testing.assert_array_equal(transform(images), clean)


def test_an_interrupted_run_keeps_what_it_had_finished(monkeypatch):
    monkeypatch.setattr(feature_cache, "IMAGES_PER_FILE", 10)
    images, seen = noise(30, 2, 2, 1), []

    def describe(batch):
        seen.append(len(batch))
        if len(seen) == 3:
            raise KeyboardInterrupt
        return batch.reshape(len(batch), -1)

    with pytest.raises(KeyboardInterrupt):
        feature_cache.describe_once(describe, images, recipe=b"", batch_size=10)
    rows = feature_cache.describe_once(describe, images, recipe=b"", batch_size=10)
    assert seen == [10] * 4 and np.array_equal(rows, images.reshape(30, 4))


def test_it_fits_into_a_pipeline_and_pickles_small(computed):
    y = np.arange(12) % 2
    X = noise(12, 8, 8, 3) // 8 + 200 * y[:, None, None, None]
    pipeline = make_pipeline(PretrainedFeatures(), NearestMean())
    search = GridSearchCV(pipeline, {"pretrainedfeatures__size": [14, 28]}, cv=2).fit(X, y)
    assert search.best_score_ == 1
    assert search.best_estimator_[:1].transform(X).shape == (12, WIDTH)
    assert len(pickle.dumps(search.best_estimator_[0])) < 200


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """Stands in for the hub, whose file holds b"weights". The list gets each file that is asked for."""
    asked = []

    def download(repository, name, revision, local_dir, token):
        assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY
        asked.append(f"{repository}/{name}")
        (local_dir / name).write_bytes(b"weights")

    monkeypatch.setenv("LECTURE_WEIGHTS", str(tmp_path / "weights"))
    monkeypatch.setattr(weights, "SHA256", hashlib.sha256(b"weights").hexdigest())
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    return asked


def test_the_weights_are_downloaded_once(downloads):
    assert not weights.are_cached()
    assert weights.fetch() == weights.fetch()
    assert weights.are_cached() and downloads == ["facebook/dinov2-small/model.safetensors"]


def test_a_download_leaves_the_users_telemetry_setting_as_it_was(downloads, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", False)
    weights.fetch()
    assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY is False


def test_the_advice_after_a_failed_download_works(downloads, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("no network")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(OSError, match=r"(?s)no network.*open https://\S+/model.safetensors") as failure:
        weights.fetch()
    place = str(failure.value).partition("save the file as ")[2]
    with open(place, "wb") as file:  # noqa: PTH123
        file.write(b"weights")
    assert str(weights.fetch()) == place


@pytest.fixture
def hub(tmp_path):
    """A hub on this computer. It gives a function that fetches from it in a new process, and its requests."""
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.path, self.headers))
            self.send_response(200)
            self.send_header("X-Repo-Commit", weights.REVISION)
            self.send_header("ETag", '"1"')
            self.send_header("Content-Length", "7")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"weights")

    def fetch(**settings):
        checksum = hashlib.sha256(b"weights").hexdigest()
        code = f"import {weights.__name__} as weights; weights.SHA256 = {checksum!r}; weights.fetch()"
        environment = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            "HF_HOME": str(tmp_path / "home"),
            "HF_HUB_OFFLINE": "",
            "TRANSFORMERS_OFFLINE": "",
            "LECTURE_WEIGHTS": str(tmp_path / "weights"),
        }
        return subprocess.run(
            [sys.executable, "-c", code], env=environment | settings, capture_output=True, text=True
        )

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield fetch, requests
        server.shutdown()


def test_the_download_sends_neither_a_token_nor_usage_data(hub):
    fetch, requests = hub
    assert fetch(HF_TOKEN="made-up").returncode == 0
    assert {path for path, _ in requests} == {weights.URL.removeprefix("https://huggingface.co")}
    assert not any("Authorization" in headers for _, headers in requests)


@pytest.mark.parametrize("variable", ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])
def test_offline_mode_is_named_and_stops_only_the_download(hub, variable):
    fetch, requests = hub
    assert "offline mode is on. Unset the environment variables" in fetch(**{variable: "1"}).stderr
    assert not requests
    assert fetch().returncode == 0
    assert fetch(**{variable: "1"}).returncode == 0


def test_a_damaged_file_is_refused_and_left_alone(downloads):
    file = weights.fetch()
    file.write_bytes(b"weigh")
    with pytest.raises(OSError, match="wrong checksum.*Delete it"):
        weights.fetch()
    assert file.read_bytes() == b"weigh"


@pytest.mark.weights
def test_the_real_network_gives_what_the_transformers_library_gave():
    (features,) = PretrainedFeatures().transform(load_cat()[None])
    assert features.shape == (384,) and np.linalg.norm(features) == pytest.approx(1, abs=1e-5)
    # From benchmarks/transformers_peer.py, with transformers 5.27 and the same grid of positions.
    known = [-0.0242, -0.0059, -0.1503, 0.0112, 0.0224, -0.0356, 0.0165, 0.0867]
    np.testing.assert_allclose(features[:8], known, atol=5e-4)


@pytest.mark.weights
def test_a_saved_classifier_labels_a_new_photo_in_a_new_process(tmp_path):
    garment, cat = load_dataset("fashion").X_train[0, :, :, 0], load_cat()
    X = [Image.fromarray(x).convert("RGB").resize((56, 56)) for x in (garment, cat)]
    pipeline = make_pipeline(PretrainedFeatures(56), NearestMean()).fit(X, ["garment", "cat"])
    (tmp_path / "saved.pkl").write_bytes(pickle.dumps(pipeline))
    Image.fromarray(cat[:, ::-1]).save(tmp_path / "new.jpg")
    code = (
        "import pickle, lecture_lib\n"
        "print(*pickle.load(open('saved.pkl', 'rb')).predict([lecture_lib.load_photo('new.jpg', 56)]))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "cat"
    assert (tmp_path / "saved.pkl").stat().st_size < 10_000
