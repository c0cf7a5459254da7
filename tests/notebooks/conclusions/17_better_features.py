import numpy as np


def lost(ablations, test):
    """The accuracy that each ablation loses in one test: 0 is as they are, 1 shifted, 2 dim light."""
    return {name: ablations["all parts"][test] - row[test] for name, row in ablations.items()}


def worst(ablations, test):
    return min(ablations, key=lambda name: ablations[name][test])


def has_opposite_neighbors(w):
    """Whether strong weights of both signs touch each other."""
    w = w.reshape(6, 6) / np.abs(w).max()
    return min((w[1:] * w[:-1]).min(), (w[:, 1:] * w[:, :-1]).min()) < -0.25


def edge_example(edge_maps):
    image = np.array([[0, 0, 0], [0, 0, 3], [0, 4, 0]]).reshape(1, 3, 3, 1)
    return edge_maps(image).ravel().tolist() == [0, 5, 0, 0, 0, 0, 0, 0]


def filter_example():
    A, q, patch = np.diag([2, 1]), np.array([3, 4]) / np.hypot(3, 4), np.array([1, -1])
    z, w = A @ patch, A.T @ q
    return np.allclose([*z, *w, q @ z, w @ patch], [2, -1, 1.2, 0.8, 0.4, 0.4])


CLAIMS = {
    "Either change takes away more than half of the accuracy": lambda scores: (
        max(scores["pixels"][1:]) < scores["pixels"][0] / 2
    ),
    "along the vertical trouser legs they are horizontal": lambda edge_histograms, X_test, y_test: (
        y_test[2] == 1 and set(edge_histograms(X_test[2:3]).sum(axis=(0, 1, 2)).argsort()[-2:]) == {0, 4}
    ),
    "All three columns improve, and dim light no longer matters": lambda scores: (
        np.greater(edges := scores["edge histograms"], scores["pixels"]).all()
        and abs(edges[0] - edges[2]) < 0.01
    ),
    "their average is close to zero": lambda P: (P.mean(axis=0) ** 2).sum() < 0.02 * P.var(axis=0).sum(),
    "one direction has no variance at all": lambda eigenvalues: abs(eigenvalues[0]) < 1e-9 < eigenvalues[1],
    "Most filters have a positive stripe beside a negative one": lambda W: (
        np.mean([has_opposite_neighbors(w) for w in W]) > 0.6
    ),
    "The fourth filter, for instance, has found the sole": lambda rows: (
        rows["after the ReLU"][3][9:].sum() > 0.9 * rows["after the ReLU"][3].sum()
    ),
    "it agrees with us up to rounding": lambda library, W, ours, X_test: (
        np.allclose(library.filters.reshape(W.shape), W)
        and np.allclose(library.transform(X_test), ours, atol=1e-3)
    ),
    "They are the best in all three tests": lambda scores: np.greater(
        scores["learned patches"], scores["edge histograms"]
    ).all(),
    "gains five or six percentage points, with fewer features": lambda scores, ours, X: (
        0.045 < scores["learned patches"][0] - scores["pixels"][0] < 0.065 and ours.shape[1] < X[0].size
    ),
    "more accurate than every classifier in lesson 14's contest": lambda scores: (
        scores["learned patches"][0] > 0.85
    ),
    "It loses almost nothing in dim light": lambda scores: np.ptp(scores["learned patches"][::2]) < 0.015,
    "more than twice as many images right": lambda scores: (
        scores["learned patches"][1] > 2 * scores["pixels"][1]
    ),
    "much of that comes from our coarser grid": lambda by_grid, scores: (
        by_grid[3][1] - by_grid[5][1] > (scores["learned patches"][1] - scores["edge histograms"][1]) / 2
    ),
    "far more often of the right class": lambda one_nn: one_nn["learned patches"] > one_nn["pixels"] + 0.2,
    "The number of features stays the same throughout": lambda variants, X: (
        len({describe(X[:1]).size for describe in variants.values()}) == 1
    ),
    "The ReLU matters in all three tests": lambda ablations: all(
        lost(ablations, test)["no ReLU"] > 0.05 for test in range(3)
    ),
    "Pooling matters almost as much as the ReLU in the first column": lambda ablations: (
        0 < lost(ablations, 0)["no ReLU"] - lost(ablations, 0)["no pooling"] < 0.02
    ),
    "the part that helps most against the shift": lambda ablations: worst(ablations, 1) == "no pooling",
    "Normalizing is the part that helps most in dim light": lambda ablations: (
        worst(ablations, 2) == "no normalizing"
    ),
    "each adds about a point, which is within the standard error": lambda ablations: all(
        0.005 < lost(ablations, 0)[name] < 0.011 for name in ("no whitening", "no k-means")
    ),
    "The shift then lowers the accuracy least": lambda by_grid: (
        min(by_grid, key=lambda grid: by_grid[grid][0] - by_grid[grid][1]) == 1
    ),
    "finer grids help up to about 3×3": lambda by_grid: (
        by_grid[1][0] < by_grid[2][0] < by_grid[3][0] > max(by_grid[4][0], by_grid[5][0]) - 0.01
    ),
    "highest for a coarser grid, and then falls steeply": lambda by_grid: (
        by_grid[1][1] < by_grid[2][1] > by_grid[3][1] > by_grid[4][1] > by_grid[5][1] + 0.1
    ),
    "adding a constant to an image changes no feature": lambda network, X: np.allclose(
        network(X[:3] + 40.0), network(X[:3]), atol=1e-6
    ),
    "this pixel gets a 5 in map 1": edge_example,
    "(8, 0, 0, 0) has the average 2": lambda pool: (
        pool(np.reshape([8, 0, 0, 0], (1, 2, 2, 1)), 1).item() == 2
    ),
    "the dark patch (10, 30) becomes (−0.95, 0.95)": lambda normalize: np.allclose(
        normalize(np.array([[10, 30], [100, 200]])), [[-0.95, 0.95], [-1, 1]], atol=0.005
    ),
    "1.2 × 1 − 0.8 × 1 = 0.4": filter_example,
    "2, 0.3 and −1 become 1.5, 0 and 0": lambda relu: relu(np.array([2, 0.3, -1])).tolist() == [1.5, 0, 0],
}
