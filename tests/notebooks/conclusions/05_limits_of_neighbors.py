import numpy as np

CLAIMS = {
    "To L2, these three changes are equally large": lambda cats, from_face, target: all(
        abs(from_face(cats[name]) / target - 1) < 0.005 for name in ("tinted", "covered")
    ),
    "the patch hides much of the face": lambda cats: (cats["covered"] == 128).all(axis=2).mean() > 0.2,
    "Three or four pixels are enough": lambda shifted: shifted[4] < shifted[0] / 2 < shifted[2],
    "Not one prediction changes": lambda before, after: np.array_equal(before, after),
    "the distances all become about the same": lambda cube_distances: (
        np.ptp(cube_distances(3_000)) < 0.1 * cube_distances(3_000).max()
    ),
    "Real images do have near neighbors; random pixels do not": lambda ratios: (
        ratios["real images"].max() < 0.7 < ratios["random pixels"].min()
    ),
    "Each step to the right roughly triples the data": lambda sizes: np.allclose(
        sizes[1:] / sizes[:-1], 3, atol=0.25
    ),
    "More data helps, but the gains shrink": lambda learning: (
        min(np.diff(learning)[:2]) > 0.08 and 0 < np.diff(learning)[-1] < 0.02
    ),
}

UNCOMPARED = {"cell-07"}  # Cells that show a timing.
