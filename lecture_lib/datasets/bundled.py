"""The data that ships with the course. data/LICENSES.md credits it."""

import json

import numpy as np

from lecture_engine.inputs import whole_number
from lecture_engine.resources import bundled

from .dataset import Dataset

FASHION = (
    "T-shirt",
    "trouser",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "ankle boot",
)


def load_fashion() -> Dataset:
    with np.load(bundled("data") / "fashion_mnist.npz") as file:
        X_train, X_test = file["X_train"], file["X_test"]
        y_train, y_test = file["y_train"].astype(np.int64), file["y_test"].astype(np.int64)
    return Dataset("Fashion-MNIST", X_train, y_train, X_test, y_test, FASHION)


def load_cat() -> np.ndarray:
    """A photo of Chelsea the cat: uint8, 300×451×3."""
    from PIL import Image

    with Image.open(bundled("data") / "chelsea.png") as photo:
        return np.array(photo.convert("RGB"))


def load_cifar10_templates() -> tuple[list[str], np.ndarray, np.ndarray]:
    """Class names, class means and trained weights (each 10×32×32×3) from all of CIFAR-10's training set."""
    with np.load(bundled("data") / "cifar10_templates.npz") as file:
        return file["class_names"].tolist(), file["means"], file["weights"]


def load_speech(*, frames: int = 10) -> Dataset:
    """Nine speakers saying two vowels: N × 12 coefficients × `frames`, each utterance stretched to fit."""
    times = np.linspace(0, 1, whole_number(frames, "frames", 2))
    parts = []
    with np.load(bundled("data") / "japanese_vowels.npz") as file:
        for part in "train", "test":
            utterances = np.split(file[f"frames_{part}"], np.cumsum(file[f"lengths_{part}"])[:-1])
            X = [[np.interp(times, np.linspace(0, 1, len(u)), track) for track in u.T] for u in utterances]
            parts += [np.array(X), file[f"y_{part}"].astype(np.int64)]
    X_train, y_train, X_test, y_test = parts
    speakers = tuple(f"speaker {number}" for number in range(1, 10))
    return Dataset("Japanese Vowels", X_train, y_train, X_test, y_test, speakers)


def load_mail() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Word counts (N×2,000), the words, and each message's folder: "easy ham", "hard ham" or "spam".

    The messages are shuffled. The words were chosen from the first 4,000, so test on the others.
    """
    with np.load(bundled("data") / "mail.npz") as file:
        return file["counts"].astype(np.int32), file["words"], file["folders"]


def load_languages() -> dict[str, str]:
    """The Universal Declaration of Human Rights in twelve languages, by their English names."""
    return json.loads((bundled("data") / "languages.json").read_text(encoding="utf-8"))
