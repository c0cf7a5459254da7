"""Fails unless PretrainedFeatures agrees with the transformers library. Needs torch and transformers."""

import numpy as np

from lecture_engine import weights
from lecture_lib import PretrainedFeatures, load_cat, load_dataset
from lecture_lib.pretrained import PATCH, prepare, resize_positions

from . import transformers_peer

LOWEST_COSINE = 0.9999


def lowest_cosine(stacks: list[np.ndarray], size: int) -> float:
    """Both networks get the same prepared pixels. Where the grid is resized, they get the same grid too."""
    grid, side = weights.load().positions, size // PATCH
    model = transformers_peer.load(None if side == len(grid) else resize_positions(grid, side))
    ours = np.concatenate([PretrainedFeatures(size).transform(images) for images in stacks])
    theirs = np.concatenate([transformers_peer.forward(prepare(images, size), model) for images in stacks])
    return float(np.vecdot(ours.astype(float), theirs).min())


def main() -> None:
    cat, garments = load_cat()[None], load_dataset("fashion").X_test
    noise = np.random.default_rng(0).integers(256, size=(1, 200, 200, 3), dtype=np.uint8)
    for size, count in (518, 1), (PretrainedFeatures().size, 10):
        cosine = lowest_cosine([cat, noise, garments[:count]], size)
        print(f"{size}×{size}: the lowest cosine of {2 + count} images is {cosine:.7f}")
        if not cosine >= LOWEST_COSINE:
            raise SystemExit(f"that is below {LOWEST_COSINE}")


if __name__ == "__main__":
    main()
