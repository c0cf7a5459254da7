import numpy as np
from scipy.optimize import linprog, minimize
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

WRONG_LABELS = np.arange(0, 150, 15)
ISLAND_CENTERS = np.array([[-1.05, 0.95], [1.1, 0.6], [-0.1, -1.1]])


def same_line(first, second):
    return np.allclose(np.append(*first), np.append(*second), atol=1e-4)


def no_line_has_a_wider_margin(dots, sides, margin, lines):
    """For each direction, the best line lies halfway between the two classes."""
    angles = np.linspace(0, 2 * np.pi, 20_000)
    along = dots @ [np.cos(angles), np.sin(angles)]
    widest = (along[sides > 0].min(axis=0) - along[sides < 0].max(axis=0)).max() / 2
    return np.isclose(margin(dots, sides, *lines["SVM"]), widest, atol=1e-3)


def svc_minimizes_the_loss(dots, sides, linear_svm):
    def loss(weights):
        w, b = weights[:2], weights[2]
        return np.maximum(0, 1 - sides * (dots @ w + b)).mean() + 0.5 / 2 * w @ w

    lowest = minimize(loss, np.zeros(3), method="Nelder-Mead", options={"fatol": 1e-9, "xatol": 1e-9}).fun
    return abs(loss(np.append(*linear_svm(dots, sides, 0.5))) - lowest) < 1e-4


def a_stronger_penalty_widens_the_margin(mixed, mixed_y, linear_svm):
    machines = [linear_svm(mixed, mixed_y, penalty) for penalty in (0.01, 0.5, 3)]
    lengths = [np.linalg.norm(w) for w, _ in machines]
    inside = [np.sum(mixed_y * (mixed @ w + b) < 0.999) for w, b in machines]
    return (np.diff(lengths) < 0).all() and (np.diff(inside) > 0).all()


def obeys_the_three_cases(on_islands, isles, isles_y):
    alpha, score, *_ = on_islands(0.5, 0.003)
    leads, limit = isles_y * score(isles), 1 / (0.003 * 150)
    outside, inside = leads > 1.001, leads < 0.999
    return outside.any() and inside.any() and not alpha[outside].any() and (alpha[inside] == limit).all()


def the_order_does_not_matter(kernel_machine, gaussian_kernel, isles, isles_y):
    K = gaussian_kernel(isles, isles, 0.3)
    forward = kernel_machine(K, isles_y, 0.01, passes=300)
    backward = kernel_machine(K[::-1, ::-1], isles_y[::-1], 0.01, passes=300)
    return np.allclose((K + 1) @ (forward * isles_y), (K + 1) @ (backward[::-1] * isles_y), atol=0.01)


def finds_the_islands(on_islands, parzen_right):
    _, score, _, tested = on_islands(0.5, 0.003)
    return (score(ISLAND_CENTERS) > 0).all() and tested > max(parzen_right.values()) + 0.02


def keeps_the_coasts(on_islands, isles):
    kept = on_islands(0.5, 0.003)[0] > 0
    to_coast = abs(np.linalg.norm(isles[:, None] - ISLAND_CENTERS, axis=2).min(axis=1) - 0.75)
    return kept[WRONG_LABELS].all() and np.mean(to_coast[kept] < 0.3) > 0.6


def overfits(on_islands, isles, isles_y):
    _, score, _, tested = on_islands(0.2, 0.0001)
    memorized = np.sign(score(isles[WRONG_LABELS])) == isles_y[WRONG_LABELS]
    return memorized.all() and tested < on_islands(0.5, 0.003)[3] - 0.05


def share_of_land(on_islands, points, width, penalty):
    return np.mean(on_islands(width, penalty)[1](points) > 0)


def deleting_changes_nothing(isles, isles_y, new_isles):
    whole = SVC(C=3, gamma=2, tol=1e-8).fit(isles, isles_y)
    part = SVC(C=3, gamma=2, tol=1e-8).fit(isles[whole.support_], isles_y[whole.support_])
    return np.allclose(whole.decision_function(new_isles), part.decision_function(new_isles), atol=1e-4)


def no_line_separates(mixed, mixed_y):
    """Leads of at least 1 are linear constraints on w and b. Status 2 says that none can meet them."""
    leads = mixed_y[:, None] * np.c_[mixed, np.ones(len(mixed))]
    return linprog(np.zeros(3), -leads, -np.ones(len(mixed)), bounds=(None, None)).status == 2


def the_derivative_of_the_dual(loss_and_dual, isles_K, isles_y):
    alpha = np.random.default_rng(0).random(150)
    leads = isles_y * ((isles_K + 1) @ (alpha * isles_y))

    def dual(weights):
        return loss_and_dual(isles_K, isles_y, weights, 1)[1]

    slopes = [(dual(alpha + step) - dual(alpha - step)) / 0.02 for step in 0.01 * np.eye(150)]
    return np.allclose(slopes, 1 - leads)


def the_loss_is_that_of_the_features(loss_and_dual, phi, ring, ring_y, ring_alpha, ring_w, ring_b):
    hinge = np.maximum(0, 1 - ring_y * (phi(ring) @ ring_w + ring_b)).mean()
    loss, _ = loss_and_dual((ring @ ring.T) ** 2, ring_y, ring_alpha, 0.1)
    return np.isclose(loss, hinge + 0.1 / 2 * (ring_w @ ring_w + ring_b**2))


def the_bound_is_the_dual_objective(loss_and_dual, phi, ring, ring_y):
    """With the features written out, the bound equals λQ, and lies below the loss of any w."""
    rng = np.random.default_rng(0)
    penalty = 0.1
    alpha = rng.random(len(ring)) / (penalty * len(ring))
    features = np.c_[phi(ring), np.ones(len(ring))]
    w = (alpha * ring_y) @ features
    bound = penalty * alpha @ (1 - ring_y * (features @ w)) + penalty / 2 * w @ w
    _, dual = loss_and_dual((ring @ ring.T) ** 2, ring_y, alpha, penalty)

    def loss(weights):
        return np.maximum(0, 1 - ring_y * (features @ weights)).mean() + penalty / 2 * weights @ weights

    return np.isclose(bound, dual) and bound <= minimize(loss, np.zeros(4), method="Nelder-Mead").fun


CLAIMS = {
    "so $w$ becomes $(-1, -2)$ and $b$ becomes $-1$": lambda perceptron: same_line(
        perceptron(np.array([[1, 2]]), [-1]), ([-1, -2], -1)
    ),
    "All three lines get every training point right": lambda lines, margin, dots, sides: (
        all(margin(dots, sides, *line) > 0 for line in lines.values())
        and pdist([w / np.linalg.norm(w) for w, _ in lines.values()]).min() > 0.02
    ),
    "The first passes close to a training point": lambda lines, margin, dots, sides: (
        margin(dots, sides, *lines["order 1"]) < margin(dots, sides, *lines["SVM"]) / 4
    ),
    "loss asks for the widest margin": no_line_has_a_wider_margin,
    "takes a number `C`, which is $1/(\\lambda N)$": svc_minimizes_the_loss,
    "Here they lie exactly on the edges of the margin": lambda dots, sides, support, lines: np.allclose(
        (sides * (dots @ lines["SVM"][0] + lines["SVM"][1]))[support], 1, atol=1e-4
    ),
    "Moving all the other points changes nothing": lambda linear_svm, others_moved, sides, lines: same_line(
        linear_svm(others_moved, sides), lines["SVM"]
    ),
    "can change the line, and here it does": lambda linear_svm, one_moved, sides, lines: (
        abs(linear_svm(one_moved, sides)[0] - lines["SVM"][0]).max() > 0.1
    ),
    "A stronger penalty makes the margin wider": a_stronger_penalty_widens_the_margin,
    "The perceptron uses all three": lambda margin, phi, ring, ring_y, ring_w, ring_b: (
        margin(phi(ring), ring_y, ring_w, ring_b) > 0
    ),
    "the long way gives $9 + 4 + 12 = 25$": lambda phi: np.allclose(
        phi(np.array([[1, 2], [3, 1]])).prod(axis=0), [9, 4, 12]
    ),
    "are its scores those of the perceptron": lambda by_kernel, phi, new_ring, ring_w, ring_b: np.allclose(
        by_kernel, phi(new_ring) @ ring_w + ring_b
    ),
    "give 1, 0.61, 0.14 and 0.01": lambda gaussian_kernel: np.allclose(
        gaussian_kernel(np.zeros((1, 1)), np.arange(4)[:, None], 1).round(2), [1, 0.61, 0.14, 0.01]
    ),
    "The score is $0.61 - 0.14 - 0.14 = 0.33$": lambda parzen: np.allclose(
        parzen(np.zeros((1, 1)), np.array([[1], [2], [-2]]), [1, -1, -1], 1), 0.33, atol=0.01
    ),
    "the islands shrink": lambda parzen, parzen_right, new_isles, isles, isles_y: (
        np.mean(parzen(new_isles, isles, isles_y, 0.7) > 0) < 0.15 and parzen_right[0.7] < parzen_right[0.25]
    ),
    "They become the nearest neighbor classifier": lambda like_nearest: like_nearest > 0.99,
    "about 20,000 times as large": lambda parzen: (
        18_000 < np.divide(*parzen(np.array([[0.2], [0.3]]), np.zeros((1, 1)), [1], 0.05)) < 24_000
    ),
    "Every example then obeys the table of the three cases": obeys_the_three_cases,
    "its result does not depend on the order": the_order_does_not_matter,
    "finds the three islands, and does better on new points than Parzen windows did": finds_the_islands,
    "It keeps about half of the examples": lambda on_islands: (
        0.4 < np.mean(on_islands(0.5, 0.003)[0] > 0) < 0.6
    ),
    "Most of them lie near the edge of an island, and all ten wrong labels are among them": keeps_the_coasts,
    "draws a small region around each wrong label": overfits,
    "the islands disappear": lambda on_islands, new_isles: (
        share_of_land(on_islands, new_isles, 0.5, 0.1) == 0
    ),
    "a very narrow or a very wide kernel": lambda on_islands: (
        min(on_islands(0.5, 0.01)[3], on_islands(0.1, 0.001)[3]) > on_islands(0.1, 0.01)[3] + 0.05
    ),
    "which here are about half of all": lambda alpha: 0.4 < np.mean(alpha > 0) < 0.6,
    "very wide kernel needs a weaker penalty": lambda on_islands: (
        min(on_islands(0.5, 0.01)[3], on_islands(1, 0.001)[3]) > on_islands(1, 0.01)[3] + 0.1
    ),
    "nearly every example needs a weight of its own": lambda narrow_alpha, narrow_trained: (
        np.mean(narrow_alpha > 0) > 0.95 and narrow_trained == 1
    ),
    "almost the whole plane gets class −1": lambda narrow_alpha, narrow_score, isles_y, new_isles: (
        narrow_alpha @ isles_y < 0 and isles_y.sum() < 0 and np.mean(narrow_score(new_isles) < 0) > 0.9
    ),
    "is typically about 10": lambda X: 9 < np.median(pdist(X[:300])) < 11,
    "not much better than guessing": lambda rows: max(rows["width 1"]) < 0.6,
    "A width of 2 works with a weak penalty, and fails with a strong one": lambda validation: (
        validation[2, 0.0001] > 0.8 and validation[2, 0.01] < 0.6
    ),
    "takes `gamma` $= 1/(2\\sigma^2)$": lambda gaussian_kernel, X: np.allclose(
        gaussian_kernel(X[:5], X[:9], 3), rbf_kernel(X[:5], X[:9], gamma=1 / 18)
    ),
    "the same answer as `SVC` on nearly every test image": lambda ours, theirs: (
        np.mean(ours == theirs) > 0.98
    ),
    "Our loop keeps a few more images": lambda alpha, svc: 0 < np.sum(alpha > 0) - len(svc.support_) < 50,
    "some small weights have not yet reached 0": lambda alpha, svc, kernel_machine, X, y, best_penalty: (
        abs(
            np.sum(kernel_machine(rbf_kernel(X, gamma=svc.gamma), y, best_penalty, 200) > 0)
            - len(svc.support_)
        )
        < 10
    ),
    "They have the smallest leads and the largest weights": lambda alpha, smallest: (
        alpha[smallest] > 0.95 * alpha.max()
    ).all(),
    "most of them look like the other class": lambda leads, smallest: np.mean(leads[smallest] < 0) > 0.5,
    "clear cases, and their weights are 0": lambda alpha, largest: not alpha[largest].any(),
    "gains at most about two percentage points": lambda price: all(
        0 < gaussian - linear < 0.025 for linear, gaussian, *_ in price.values()
    ),
    "their number grows with $N$": lambda price: (np.diff([row[2] for row in price.values()]) > 200).all(),
    "The deleted examples had the weight 0": deleting_changes_nothing,
    "no line gives every example a lead of 1": no_line_separates,
    "has the eigenvalue $1 - \\sqrt2$": lambda: np.isclose(
        np.linalg.eigvalsh([[1, 1, 0], [1, 1, 1], [0, 1, 1]])[0], 1 - np.sqrt(2)
    ),
    "Most examples have class $-1$": lambda isles_y: np.mean(isles_y == -1) > 0.6,
    "= 1 - \\text{lead}_n$$": the_derivative_of_the_dual,
    "from here on, the penalty in $L$ is": the_loss_is_that_of_the_features,
    "the lower bound becomes $\\lambda Q$": the_bound_is_the_dual_objective,
    "No step can lower $Q$": lambda progress: (np.diff(progress["λQ"]) > 0).all(),
    "the loss $L$ is never below": lambda progress: min(progress["loss L"]) >= max(progress["λQ"]),
    "Training on the islands closes the gap": lambda progress: (
        progress["loss L"][-1] - progress["λQ"][-1] < 0.005 < 0.1 < progress["loss L"][0] - progress["λQ"][0]
    ),
}
