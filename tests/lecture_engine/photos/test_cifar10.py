"""Reading and downloading CIFAR-10, on a miniature of its format and a server on loopback."""

import hashlib
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lecture_engine.photos import cifar10
from lecture_lib import load_dataset

IMAGES = np.random.default_rng(0).integers(0, 256, (23, 32, 32, 3), dtype=np.uint8)
LABELS = np.arange(23) % 10


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    """Five training batches of four images, and a short test batch of three."""
    folder = tmp_path / "données" / "cifar-10-batches-bin"
    folder.mkdir(parents=True)
    records = [
        bytes([label]) + b"".join(image[:, :, channel].tobytes() for channel in range(3))
        for image, label in zip(IMAGES, LABELS)
    ]
    for n, name in enumerate([*(f"data_batch_{n}" for n in range(1, 6)), "test_batch"]):
        (folder / f"{name}.bin").write_bytes(b"".join(records[4 * n : 4 * n + 4]))
    return folder


def pack(folder, mode="w:gz"):
    path = folder.parent.parent / "cifar (1).tar.gz"
    with tarfile.open(path, mode) as archive:
        archive.add(folder, folder.name)
    return path


def assert_is_the_miniature(data):
    np.testing.assert_array_equal(data.X_train, IMAGES[:20], strict=True)
    np.testing.assert_array_equal(data.X_test, IMAGES[20:], strict=True)
    np.testing.assert_array_equal(data.y_train, LABELS[:20], strict=True)
    np.testing.assert_array_equal(data.y_test, LABELS[20:], strict=True)
    assert (data.name, data.class_names[3], len(data.class_names)) == ("CIFAR-10", "cat", 10)


def test_folder_parent_and_archive_give_the_same_images(folder):
    assert_is_the_miniature(load_dataset(folder))
    assert_is_the_miniature(load_dataset(folder.parent))
    assert_is_the_miniature(load_dataset(pack(folder)))
    assert_is_the_miniature(load_dataset(pack(folder, "w")))  # Safari takes the gzip layer off


def test_an_archive_is_decompressed_once_until_it_changes(folder, monkeypatch):
    archive = pack(folder)
    load_dataset(archive)
    with monkeypatch.context() as patch:
        patch.delattr(tarfile, "open")
        assert_is_the_miniature(load_dataset(archive))
    shutil.copy(folder / "data_batch_1.bin", folder / "test_batch.bin")
    assert list(load_dataset(pack(folder)).y_test) == [0, 1, 2, 3]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda batch: batch[:-1], "data_batch_3.bin has 12,291 bytes"),
        (lambda batch: b"", "data_batch_3.bin has 0 bytes"),
        (lambda batch: batch[:3073], "data_batch_3.bin is shorter"),
        (lambda batch: b"\x0a" + batch[1:], "data_batch_3.bin holds the label 10"),
        (None, "lacks data_batch_3.bin"),
    ],
)
def test_a_damaged_batch_is_named(folder, damage, cause, packed):
    batch = folder / "data_batch_3.bin"
    if damage:
        batch.write_bytes(damage(batch.read_bytes()))
    else:
        batch.unlink()
    with pytest.raises(ValueError, match=cause):
        load_dataset(pack(folder) if packed else folder)


def test_an_oversized_batch_is_refused(folder):
    with (folder / "test_batch.bin").open("wb") as file:
        file.truncate(3073 * 10_001)
    with pytest.raises(ValueError, match="not 1 to 10,000 whole records"):
        load_dataset(folder)


@pytest.mark.parametrize(
    "damage",
    [
        lambda packed: packed[: len(packed) // 2],
        lambda packed: packed[:9000] + bytes([packed[9000] ^ 1]) + packed[9001:],
        lambda packed: b"<html>Please log in</html>",
        lambda packed: b"",
    ],
)
def test_a_damaged_archive_is_refused(folder, damage):
    archive = pack(folder)
    archive.write_bytes(damage(archive.read_bytes()))
    with pytest.raises(ValueError, match="damaged or cut short"):
        load_dataset(archive)


def test_the_python_version_is_not_unpickled(tmp_path):
    folder = tmp_path / "downloads" / "cifar-10-batches-py"
    folder.mkdir(parents=True)
    (folder / "data_batch_1").write_bytes(b"\x80\x02")
    for path in folder, folder.parent, pack(folder):
        with pytest.raises(ValueError, match="get the binary version: .*cifar-10-binary.tar.gz"):
            load_dataset(path)


@pytest.fixture
def server(folder, monkeypatch):
    """Serves the miniature in place of the official archive. Tests change `status` and `body`."""
    archive = pack(folder).read_bytes()
    state = SimpleNamespace(archive=archive, body=archive, status=200, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            self.send_response(state.status)
            self.send_header("Content-Length", str(len(archive)))
            self.end_headers()
            self.wfile.write(state.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(cifar10, "URL", f"http://127.0.0.1:{http.server_port}/cifar-10-binary.tar.gz")
        monkeypatch.setattr(cifar10, "SHA256", hashlib.sha256(archive).hexdigest())
        yield state
        http.shutdown()


def test_it_is_downloaded_once_with_a_progress_bar(server, capsys):
    assert_is_the_miniature(load_dataset("cifar10"))
    assert "CIFAR-10: 100%" in capsys.readouterr().err
    assert_is_the_miniature(load_dataset("cifar10"))
    assert capsys.readouterr().err == ""
    assert server.requests == 1


@pytest.mark.parametrize(
    ("status", "serve", "cause"),
    [
        (200, lambda archive: archive[::-1], "wrong checksum"),
        (200, lambda archive: archive[:1000], "Connection broken"),
        (404, lambda archive: b"", "404"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_tried_again(server, cache, status, serve, cause):
    server.status, server.body = status, serve(server.archive)
    with pytest.raises(OSError, match=cause):
        load_dataset("cifar10")
    assert not list(cache.iterdir())
    server.status, server.body = 200, server.archive
    assert_is_the_miniature(load_dataset("cifar10"))


def test_the_advice_after_a_failed_download_works(server):
    server.body = b""
    with pytest.raises(OSError, match=f"fetch {cifar10.URL} in a browser") as failure:
        load_dataset("cifar10")
    Path(str(failure.value).rpartition("save it as ")[2]).write_bytes(server.archive)
    assert_is_the_miniature(load_dataset("cifar10"))
    assert server.requests == 1


def test_ctrl_c_during_the_download_leaves_only_advice(server, cache, monkeypatch, capsys):
    def interrupt(bar, n):
        raise KeyboardInterrupt

    monkeypatch.setattr(cifar10.tqdm, "update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        load_dataset("cifar10")
    assert not list(cache.iterdir())
    advice = capsys.readouterr().err.splitlines()[0]
    assert cifar10.URL in advice and advice.endswith(f"save it as {cache / cifar10.ARCHIVE}")


def test_a_damaged_cache_is_mended(server, cache):
    load_dataset("cifar10")
    for file in cache.iterdir():
        file.write_bytes(file.read_bytes()[:1000])
    assert_is_the_miniature(load_dataset("cifar10"))
