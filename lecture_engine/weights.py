"""The weights of DINOv2-small: fetching the published file, checking it, and arranging its arrays."""

import functools
import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import cache

REPOSITORY, FILE = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
URL = f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE}"
HOW_TO_FETCH = "`lecture fetch` downloads them (88 MB)"


@dataclass(frozen=True)
class Linear:
    """The weights of Wx + b. As everywhere in the course, each row of W is one template."""

    W: np.ndarray
    b: np.ndarray


@dataclass(frozen=True)
class Layer:
    query: Linear
    key: Linear
    value: Linear
    join: Linear  # Joins the results of the attention heads.
    hidden: Linear
    output: Linear


@dataclass(frozen=True)
class Network:
    patches: Linear  # 384 templates of 14 × 14 × 3 pixels.
    positions: np.ndarray  # 37 × 37 × 384: what is added to the token of each place in the image.
    class_token: np.ndarray
    layers: list[Layer]
    final_scale: np.ndarray
    final_shift: np.ndarray


def folder() -> Path:
    """Where the file is kept. LECTURE_WEIGHTS lets many users share one copy."""
    return Path(os.environ.get("LECTURE_WEIGHTS") or cache.folder() / "dinov2-small").expanduser().resolve()


def are_cached() -> bool:
    return (folder() / FILE).is_file()


def fetch() -> Path:
    """The checked file. It is downloaded only if it is not there yet."""
    file = folder() / FILE
    by_hand = f"open {URL} in a browser, and save the file as {file}"
    if not file.is_file():
        download(file.parent, by_hand)
    with file.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != SHA256:
            raise OSError(
                f"{file} has the wrong checksum, so it is damaged or another model's file. "
                f"Delete it and try again, or {by_hand}"
            )
    return file


def download(target: Path, by_hand: str) -> None:
    """The file is public, so the request carries neither the user's token nor usage data."""
    from huggingface_hub import constants, hf_hub_download  # Slow to import.

    if constants.HF_HUB_OFFLINE:
        raise OSError(
            "the weights of DINOv2 are not downloaded yet, and Hugging Face's offline mode is on. Unset the "
            f"environment variables HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE and start again, or {by_hand}"
        )
    # huggingface_hub reads its environment variables only once, on import, which may have happened already.
    users_choice, constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_TELEMETRY, True
    try:
        target.mkdir(parents=True, exist_ok=True)
        hf_hub_download(REPOSITORY, FILE, revision=REVISION, local_dir=target, token=False)
    except Exception as error:  # The types depend on the HTTP library of huggingface_hub's release.
        raise OSError(
            f"the weights of DINOv2 could not be downloaded: {error}\nTry again, or {by_hand}"
        ) from error
    finally:
        constants.HF_HUB_DISABLE_TELEMETRY = users_choice


@functools.cache
def load() -> Network:
    from safetensors.numpy import load_file

    return arrange(load_file(fetch()))


def arrange(arrays: dict[str, np.ndarray]) -> Network:
    """Give the published arrays the names that pretrained.py uses.

    The published network scales and shifts each feature after a normalization, and scales each one before
    it is added to a token. These steps are linear, so we fold them into the weights beside them, as lesson
    17 did with whitening. The results stay the same, and the forward pass gets shorter and faster.
    """

    def linear(name: str) -> Linear:
        return Linear(arrays[f"{name}.weight"], arrays[f"{name}.bias"])

    def after_normalization(name: str, normalization: str) -> Linear:
        step, scale, shift = linear(name), arrays[f"{normalization}.weight"], arrays[f"{normalization}.bias"]
        return Linear(step.W * scale, step.W @ shift + step.b)

    def before_scaling(name: str, scaling: str) -> Linear:
        step, scale = linear(name), arrays[f"{scaling}.lambda1"]
        return Linear(scale[:, None] * step.W, scale * step.b)

    def layer(name: str) -> Layer:
        return Layer(
            query=after_normalization(f"{name}.attention.attention.query", f"{name}.norm1"),
            key=after_normalization(f"{name}.attention.attention.key", f"{name}.norm1"),
            value=after_normalization(f"{name}.attention.attention.value", f"{name}.norm1"),
            join=before_scaling(f"{name}.attention.output.dense", f"{name}.layer_scale1"),
            hidden=after_normalization(f"{name}.mlp.fc1", f"{name}.norm2"),
            output=before_scaling(f"{name}.mlp.fc2", f"{name}.layer_scale2"),
        )

    patches = linear("embeddings.patch_embeddings.projection")
    templates = patches.W.transpose(0, 2, 3, 1).reshape(len(patches.W), -1)  # Our images have channels last.
    positions = arrays["embeddings.position_embeddings"][0]  # The class token's comes first.
    side = round((len(positions) - 1) ** 0.5)
    depth = sum(name.endswith("norm1.weight") for name in arrays)
    return Network(
        patches=Linear(templates, patches.b),
        positions=positions[1:].reshape(side, side, -1),
        class_token=arrays["embeddings.cls_token"][0, 0] + positions[0],
        layers=[layer(f"encoder.layer.{n}") for n in range(depth)],
        final_scale=arrays["layernorm.weight"],
        final_shift=arrays["layernorm.bias"],
    )
