"""Finding the copies of a photo, also those that were scaled or saved again."""

import numpy as np
from PIL import Image
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree

ALIKE = 0.05  # the root mean square difference of two copies, as a share of their contrast


def originals(photos: list[np.ndarray]) -> list[int]:
    """For each square color photo, a number that it shares with its copies alone."""
    images = np.array([Image.fromarray(photo).resize((32, 32), Image.Resampling.LANCZOS) for photo in photos])
    # Sixteen block means find the candidates. They lie at most 4 × the pixels' RMS difference apart.
    coarse = images.reshape(-1, 4, 8, 4, 24).mean(axis=(2, 4)).reshape(-1, 16)
    distances, nearest = KDTree(coarse).query(coarse, k=8, distance_upper_bound=4 * ALIKE * 128)
    groups, first = DisjointSet(range(len(images))), dict[bytes, int]()
    for n, image in enumerate(images):
        groups.merge(n, first.setdefault(image.tobytes(), n))
        others = nearest[n, np.isfinite(distances[n]) & (nearest[n] != n)]
        if others.size:
            differences = np.square(images[others] - image.astype(np.float32)).mean(axis=(1, 2, 3))
            for other in others[differences <= ALIKE**2 * image.var(axis=(0, 1)).mean()]:
                groups.merge(n, other)
    return [groups[n] for n in range(len(images))]
