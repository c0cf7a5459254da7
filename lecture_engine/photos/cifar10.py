"""CIFAR-10 (Krizhevsky, 2009), from its official binary archive or the folder that unpacks from it."""

import sys
import tarfile
import zlib
from pathlib import Path, PurePosixPath

import numpy as np
import pooch
from tqdm import tqdm

from .. import cache

URL = "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"
SHA256 = "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"
ARCHIVE = "cifar-10-binary.tar.gz"
ARCHIVE_BYTES = 170_052_171

CLASS_NAMES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
TRAINING_BATCHES = [f"data_batch_{n}.bin" for n in range(1, 6)]
BATCHES = [*TRAINING_BATCHES, "test_batch.bin"]
RECORD_BYTES = 1 + 3 * 32 * 32  # a label, then the red, green and blue planes
BATCH_RECORDS = 10_000
# The same batches in the "python version" (pickles, which can run code) and the "Matlab version".
OTHER_VERSIONS = {name.replace(".bin", suffix) for name in BATCHES for suffix in ("", ".mat")}


def download() -> Path:
    """The official archive, which is fetched only if the cache has no intact copy."""
    by_hand = (
        f"fetch {URL} in a browser, which can resume a download. Then give that file's path as the data "
        f"set, or save it as {cache.folder() / ARCHIVE}"
    )

    def fetch(url: str, file: str, _: object) -> None:
        # Said first, since pooch cannot resume, and a closed window leaves no chance to say it later.
        print(f"If this download is interrupted, it starts over. You can also {by_hand}", file=sys.stderr)
        with tqdm(desc="CIFAR-10", total=ARCHIVE_BYTES, unit="B", unit_scale=True) as bar:
            pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16)(url, file, None)

    try:
        return Path(pooch.retrieve(URL, f"sha256:{SHA256}", ARCHIVE, cache.folder(), downloader=fetch))
    except (OSError, ValueError) as error:
        cause = "the file arrived with the wrong checksum" if isinstance(error, ValueError) else error
        raise OSError(f"CIFAR-10 could not be downloaded: {cause}\nTry again, or {by_hand}") from error


def recognizes(path: Path) -> bool:
    """Whether `load` should take this path. No other source is a single file."""
    return path.is_file() or batch_folder(path) is not None


def load(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """X_train, y_train, X_test and y_test."""
    batches = read_archive(path) if path.is_file() else read_folder(batch_folder(path) or path)
    X_train, y_train = split_records([batches[name] for name in TRAINING_BATCHES])
    X_test, y_test = split_records([batches["test_batch.bin"]])
    return X_train, y_train, X_test, y_test


def batch_folder(path: Path) -> Path | None:
    for folder in (path, *(path / f"cifar-10-batches-{version}" for version in ("bin", "py", "mat"))):
        if any((folder / name).is_file() for name in (*BATCHES, *OTHER_VERSIONS)):
            return folder
    return None


def read_folder(folder: Path) -> dict[str, np.ndarray]:
    batches = {}
    for name in BATCHES:
        if (folder / name).is_file():
            check_size(folder, name, (folder / name).stat().st_size)
            batches[name] = np.fromfile(folder / name, np.uint8)
    if not batches and any((folder / name).is_file() for name in OTHER_VERSIONS):
        raise other_version(folder)
    check_batches(folder, batches)
    return batches


def read_archive(path: Path) -> dict[str, np.ndarray]:
    """Decompressing takes seconds and every lesson asks again, so the batches are cached."""
    status = path.stat()
    stamp = np.array([status.st_size, status.st_mtime_ns, status.st_ctime_ns])
    batches = cache.read(cache.entry(path), "stamp", *BATCHES)
    if np.array_equal(batches.pop("stamp", []), stamp):
        return batches
    batches = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                if name in OTHER_VERSIONS:
                    raise other_version(path)
                if name in BATCHES and member.isfile() and (file := archive.extractfile(member)):
                    check_size(path, name, member.size)
                    batches[name] = np.frombuffer(file.read(), np.uint8)
            archive.fileobj.read(2**20)  # gzip tests its checksum only on reaching the end
    except PermissionError:
        raise
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        raise ValueError(
            f"{path} is not the CIFAR-10 archive, or is damaged or cut short. A data set is a folder of "
            f"photos, the unpacked CIFAR-10 folder, or the archive from {URL}"
        ) from error
    check_batches(path, batches)
    cache.write(cache.entry(path), batches | {"stamp": stamp})
    return batches


def check_size(source: Path, name: str, size: int) -> None:
    if size % RECORD_BYTES or not 0 < size <= BATCH_RECORDS * RECORD_BYTES:
        expected = f"1 to {BATCH_RECORDS:,} whole records of {RECORD_BYTES:,} bytes"
        raise damaged(source, f"{name} has {size:,} bytes, not {expected}")


def check_batches(source: Path, batches: dict[str, np.ndarray]) -> None:
    if missing := [name for name in BATCHES if name not in batches]:
        raise damaged(source, f"it lacks {', '.join(missing)}")
    longest = max(len(batches[name]) for name in TRAINING_BATCHES)
    for name, batch in batches.items():
        if name in TRAINING_BATCHES and len(batch) < longest:
            raise damaged(source, f"{name} is shorter than the other training batches")
        if (label := batch[::RECORD_BYTES].max()) >= len(CLASS_NAMES):
            raise damaged(source, f"{name} holds the label {label}, but labels run from 0 to 9")


def split_records(batches: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """N×32×32×3 images and their N labels."""
    records = np.concatenate(batches).reshape(-1, RECORD_BYTES)
    planes = records[:, 1:].reshape(-1, 3, 32, 32)
    return np.stack([planes[:, channel] for channel in range(3)], axis=-1), records[:, 0].astype(np.int64)


def damaged(source: Path, cause: str) -> ValueError:
    return ValueError(f"{source} is not an intact CIFAR-10: {cause}. Get it again from {URL}")


def other_version(source: Path) -> ValueError:
    return ValueError(f"{source} is the Python or Matlab version of CIFAR-10; get the binary version: {URL}")
