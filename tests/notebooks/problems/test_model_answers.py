"""The model answer of each written kind, against a computation that starts from what a student sees.

Where a kind has nothing to compute, we check that the key names the fault that is printed.
"""

import re
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog, minimize_scalar
from scipy.stats import multivariate_normal, norm
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from lecture_engine.problems.catalog import course_kinds

from .printed import as_printed, numbers, vectors


def sketch_regions(printed, part):
    X = np.array(printed.vectors())
    y = [printed.text.split("of class ")[index][0] for index in (1, 2, 2)]
    for piece in part.axes.curves:
        for point in np.linspace(*piece, 5):
            distances = np.linalg.norm(X - point, axis=1)
            assert distances[0] == pytest.approx(distances[1:].min())
    votes = KNeighborsClassifier(3).fit(X, y).predict([[0, 0]])
    assert part.answer.endswith(votes[0])


def changed_features(printed, part):
    c = (numbers(part.question) or [0])[0]
    changes = {
        "add": lambda X: X + [c, 0],
        "multiply both": lambda X: X * c,
        "swap": lambda X: X[..., ::-1],
        "by $-x_2$": lambda X: X * [1, -1],
        "multiply $x_1$": lambda X: X * [c, 1],
        "divide": lambda X: X / [1, c],
        "square": lambda X: X ** np.array([2, 1]),
        "rotate": lambda X: X @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2),
    }
    (change,) = [function for words, function in changes.items() if words in part.question]

    def nearest(X):
        differences = X[:, 1:] - X[:, :1]
        return np.linalg.norm(differences, ord=1 if "L1" in printed.text else 2, axis=2).argmin(axis=1)

    can_change = part.answer.startswith("Yes")
    X = np.array([vectors(part.answer)]) if can_change else np.random.default_rng(0).normal(size=(500, 3, 2))
    assert np.any(nearest(X) != nearest(change(X))) == can_change


def step_with(printed, suspicious_words):
    steps = re.split(r" [1-5]\. ", printed.text)[1:]
    (number,) = [n for n, step in enumerate(steps, 1) if re.search(suspicious_words, step)]
    return f"Step {number}:"


def faulty_step(printed, part):
    assert part.answer.startswith(
        step_with(printed, r"all \d+|best accuracy on the test|Report the validation")
    )


def faulty_study(printed, part):
    assert part.answer.startswith(
        step_with(printed, "and the |quarter of the rows|own class|best on|only the")
    )


def close_neighbors(printed, part):
    cells = printed.after("values into") ** printed.after("determined by")
    images = int(re.search(r"have ([\d,]+)", printed.text)[1].replace(",", ""))
    chance = -np.expm1(images * np.log1p(-1 / cells))
    assert chance > 0.95 if part.answer.startswith("Yes") else chance < 0.05


def linear_or_not(printed, part):
    signed = np.c_[printed.vectors(), np.ones(4)] * [[-1], [-1], [1], [1]]
    is_separable = linprog(np.zeros(3), A_ub=-signed, b_ub=-np.ones(4), bounds=(None, None)).success
    assert part.answer.startswith("Yes") == is_separable
    if is_separable:
        assert np.all(signed @ numbers(part.answer) > 0)


def faulty_decision(printed, part):
    prior, if_faulty, if_good, missed = numbers(printed.text)[:4]
    joint = (1 - prior) * if_good
    q = prior * if_faulty / (prior * if_faulty + joint)
    line, ship, scrap = numbers(part.answer)
    assert [ship, scrap] == pytest.approx([missed * q, 1 - q], abs=0.051)
    action = "ship" if missed * q < 1 - q else "scrap"
    assert f"{action} it" in part.answer
    shown = re.split(r" [1-4]\. (?=The|Ship)", printed.text)[1:]
    is_right = [
        numbers(shown[0])[-1] == pytest.approx(joint),
        numbers(shown[1])[-1] == pytest.approx(q, abs=0.0051),
        numbers(shown[2])[-1] == pytest.approx(1 - q, abs=0.0051),
        action in shown[3],
    ]
    assert line == 1 + is_right.index(False)


def derive_estimate(printed, part):
    x, c = numbers(printed.text)[:3], max(numbers(printed.text)[3:])
    models = {
        "unknown variance": lambda theta: (c, theta),
        "unknown mean": lambda theta: (theta, [1, 1, c]),
        r"- \theta": lambda theta: ([theta, theta, c - theta], 1),
        rf"{c:g}\theta": lambda theta: ([theta, theta, c * theta], 1),
    }
    (model,) = [function for words, function in models.items() if words in printed.text]

    def loss(theta):
        means, variances = model(theta)
        return -norm.logpdf(x, means, np.sqrt(variances)).sum()

    assert numbers(part.answer)[-1] == pytest.approx(minimize_scalar(loss, bounds=(0.01, 60)).x, abs=1e-3)


def singular_covariance(printed, part):
    n, d = map(int, numbers(printed.text)[:2])
    X = np.random.default_rng(0).normal(size=(n + 1000, d))
    if "always set" in printed.text:
        X[:, 0] = 20
    if "millimeters" in printed.text:
        X[:, 1] = 10 * X[:, 2]
    assert np.linalg.matrix_rank(np.cov(X[:n].T)) < d
    assert (np.linalg.matrix_rank(np.cov(X.T)) == d) == (
        "More examples help" in " ".join(part.solution.split())
    )


def check_the_assumption(printed, part):
    tables = printed.table().reshape(2, 2, 2)
    assert tables.sum(axis=(1, 2)) == pytest.approx([1, 1]) and np.linalg.det(tables.sum(axis=0)) > 0.01
    dependent = [y for y in (0, 1) if np.linalg.matrix_rank(tables[y], tol=1e-9) == 2]
    assert part.answer.startswith(f"It fails in class {dependent[0]}" if dependent else "It holds")


def log_odds(printed, points):
    scores = []
    for _, prior, mean, *variances in printed.tables[0][1:]:
        density = multivariate_normal(numbers(mean), np.diag([float(variance) for variance in variances]))
        scores.append(np.log(float(Fraction(prior))) + density.logpdf(points))
    return scores[1] - scores[0]


def formula_at(latex, point):
    """The value of a polynomial in x_1 and x_2."""
    code = re.sub(r"\\frac\{?(\d)\}?\{?(\d+)\}?", r"\1/\2", latex).replace("^", "**")
    return eval(re.sub(r"(\d) (?=[x(])", r"\1*", code), {"x_1": point[0], "x_2": point[1]})


def derive_border(printed, part):
    points = np.vstack(part.axes.curves)
    assert log_odds(printed, points) == pytest.approx(0, abs=1e-9)
    left, right = part.answer.split("$")[1].replace(r"\pm", "").split("=")
    for point in points[::16]:
        assert abs(formula_at(left, point)) == pytest.approx(abs(formula_at(right, point)))
    difference = re.search(r"s_1 - s_0 = (.*?)\$", part.solution)[1]
    assert formula_at(difference, [0.3, 1.7]) == pytest.approx(log_odds(printed, [0.3, 1.7]))
    mean = np.array(numbers(printed.tables[0][2][2]))
    inside = mean + [int("left and right" in part.solution), int("above and below" in part.solution)]
    assert log_odds(printed, inside) > 0


def broken_condition(printed, part):
    mean = np.array(numbers(printed.tables[0][2][2]))
    middle, right, left, up = log_odds(printed, mean / 2 + [[0, 0], [1, 0], [-1, 0], [0, 1]])
    named = int(re.search(r"(?:class |x_)(\d)", part.answer)[1])
    if not np.isclose(right + left, 2 * middle):
        assert "curve" in part.answer and named == int(right + left < 2 * middle)
    elif not np.isclose(middle, 0):
        assert "parallel" in part.answer and named == int(middle < 0)
    else:
        assert "turned" in part.answer and named == 1 + np.argmin([right, up] / mean)


def write_the_chain(printed, part):
    d, symbols, order = map(int, numbers(printed.text))
    assert re.findall(r"x_(\d)", part.answer) == [str(i) for i in [d, *range(d - order, d)]]
    entries = list(product(range(symbols), repeat=order + 1))
    assert f"with {sum(entry[-1] > 0 for entry in entries):,} parameters" in part.answer
    assert part.answer.endswith("yes") == (order == 0)


def explain_the_zero(printed, part):
    covariance, precision = printed.matrices()
    assert covariance @ precision == pytest.approx(np.eye(3)) and np.linalg.eigvalsh(covariance)[0] > 0
    i, j, k = (int(digit) - 1 for digit in re.findall(r"x_(\d)", part.question)[:3])

    def unrelated_given(i, j, k):
        return np.isclose(covariance[i, j], covariance[i, k] * covariance[k, j] / covariance[k, k])

    expected = [covariance[i, j] == 0, unrelated_given(i, j, k), unrelated_given(0, 2, 1)]
    assert [not re.search(r"\bnot?\b", verdict) for verdict in part.answer.split(";")] == expected


def repair_whitening(printed, part):
    (S,) = printed.matrices()
    A = np.array([[1, 1], [1, -1]]) / np.sqrt(2)
    eigenvalues = np.diag(A @ S @ A.T)[:, None]
    if "standard deviation" in printed.text:
        A = np.diag(np.diag(S) ** -0.5)
    elif "by its eigenvalue" in printed.text:
        A = A / eigenvalues
    elif "multiplies" in printed.text:
        A = A * np.sqrt(eigenvalues)
    written = [
        text.replace(r"\frac{", "").replace("}{", "/").strip("}") for text in part.answer.split("$")[1::2]
    ]
    assert [float(Fraction(text)) for text in written] == pytest.approx((A @ S @ A.T)[[0, 1, 0], [0, 1, 1]])


def defend_a_choice(printed, part):
    c, d = map(int, numbers(printed.text)[:2])
    shapes = {
        "same long": ("LDA", d + 1),
        "tilted differently": ("The full Gaussian", d + len(np.triu_indices(d)[0])),
        "five small clusters": ("Five prototypes", 5 * d),
        "one round": ("The nearest mean", d),
    }
    ((choice, per_class),) = [answer for words, answer in shapes.items() if words in printed.text]
    assert part.answer.startswith(choice) and numbers(part.answer)[-1] == c * per_class


def read_the_curves(printed, part):
    training, validation = np.reshape(numbers(printed.alt)[2:], (2, -1))
    start = np.log(numbers(printed.text)[0])
    assert numbers(part.answer)[1] == pytest.approx(start, abs=0.005)
    signs = {
        "bug": abs(training[0] - start) > 0.5,
        "too large": np.diff(training).max() > 0.2,
        "overfits": training[-1] < 0.2 and validation[-1] > validation.min() + 0.15,
        "too small": training[0] < start + 0.1 and 0.6 * start < training[-1] < training[-4] < start,
    }
    assert [name for name in signs if signs[name]] == [name for name in signs if name in part.answer]


def faulty_backward_pass(printed, part):
    x, a, p, *shown = printed.vectors()
    W2, shown_last = printed.matrices()
    y = int(printed.after("true class is"))
    h = np.maximum(a, 0)

    def loss(s):
        return np.logaddexp(*s) - s[y]

    def after_h(new):
        return loss(np.log(p) + W2 @ (new - h))

    def slopes(function, at):
        return np.array([function(at + e) - function(at - e) for e in 1e-6 * np.eye(len(at))]) / 2e-6

    right = [
        slopes(loss, np.log(p)),
        slopes(after_h, h),
        slopes(lambda new: after_h(np.maximum(new, 0)), a),
        slopes(lambda change: after_h(np.maximum(a + change.reshape(2, 2) @ x, 0)), np.zeros(4)),
    ]
    agrees = [np.allclose(*pair, atol=1e-5) for pair in zip([*shown, shown_last.ravel()], right)]
    assert numbers(part.answer) == pytest.approx([1 + agrees.index(False), *right[3]], abs=1e-5)


def invariant_step(printed, part):
    patch = np.array([10.0, 30, 50, 20])
    if "moves" in printed.text:
        assert part.answer == "Pooling"
        return
    changed = patch + 20 if "brighter" in printed.text else 0.5 * patch
    mean_is_enough = np.allclose(changed - changed.mean(), patch - patch.mean())
    assert part.answer.startswith("Subtracting" if mean_is_enough else "Dividing")


def explain_the_filter(printed, part):
    assert (printed.table().min() == 0) == ("never occurred" in part.answer)
    messages = [sorted(message.split()) for message in re.findall("“(.*?)”", printed.text)]
    assert any(a == b for a, b in permutations(messages, 2)) == ("ignores the order" in part.answer)


def bias_or_variance(printed, part):
    depths, (training, validation) = printed.tables[0][0][1:], printed.table()
    used = depths.index(f"{printed.after('uses the depth'):g}")
    overfits = training[used] - validation[used] > 10
    assert part.answer.startswith("High variance" if overfits else "High bias")
    assert ("will help" in part.answer) == (overfits == ("bagging" in printed.text))
    assert part.answer.endswith(f"depth {depths[validation.argmax()]}") and np.all(training > validation)


def pca_or_fisher(printed, part):
    spread = np.sqrt(numbers(printed.text)[4:6])
    corners = np.array(list(product([-1, 1], repeat=2))) * spread  # They have exactly these variances.
    first, second = (mean + corners for mean in printed.vectors())
    S = np.cov(np.vstack([first, second]).T, bias=True)
    fisher = np.linalg.solve(np.cov(first.T), second.mean(axis=0) - first.mean(axis=0))
    axes = [np.abs(np.linalg.eigh(S)[1][:, -1]).argmax(), np.abs(fisher).argmax()]
    assert numbers(part.answer) == pytest.approx(np.diag(S))
    assert re.findall(r"x_(\d)", part.answer) == [str(axis + 1) for axis in axes]


def sketch_margin(printed, part):
    names, X = np.array(re.findall(r"([P-T]) =", printed.text)), np.array(printed.vectors())
    y = np.arange(5) < printed.text.partition("Class $-1$")[0].count("=")

    def weights(rows):
        model = SVC(kernel="linear", C=1e5, tol=1e-7).fit(X[rows], y[rows])
        return np.append(model.coef_, model.intercept_)

    whole = weights(names != "")
    assert numbers(part.answer) == pytest.approx(whole, abs=1e-3)
    assert re.findall(r"\b[P-T]\b", part.answer) == sorted(names[np.abs(X @ whole[:2] + whole[2]) < 1.01])
    assert np.array(part.axes.curves[0]) @ whole[:2] + whole[2] == pytest.approx(0, abs=0.02)
    without = weights(names != re.search(r"remove (\w)", " ".join(part.question.split()))[1])
    is_same_line = np.allclose(without / np.linalg.norm(without), whole / np.linalg.norm(whole), atol=1e-3)
    assert part.answer.endswith("stays" if is_same_line else "changes")


def fails_in_use(printed, part):
    causes = {"within one second": "burst", "kitchen": "background", "classifies left": "mirror"}
    (cause,) = [cause for words, cause in causes.items() if words in printed.text]
    assert cause in part.answer


def mixture_report(printed, part):
    across, (training, *second) = printed.tables[0][0][0], printed.table()
    rises = np.all(np.diff(training) > 0)
    shown = {
        "A collapse": across == "step" and rises and second[0][-1] < 0.001,
        "A mistake in the code": across == "step" and not rises,
        "Local optima": across == "run" and np.ptp(training) > 0.5,
        "Overfitting": across == "components" and rises and second[0][-1] < second[0].max() - 0.5,
    }
    assert [cause for cause in shown if shown[cause]] == [part.answer]


def two_groups(printed, part):
    farms, x, y = (row[1:] for row in printed.tables[0][1:])
    x, y, is_b = np.array(x, dtype=float), np.array(y, dtype=float), np.array(farms) == "B"
    overall = np.polyfit(x, y, 1)[0]
    within, farm, _ = np.linalg.lstsq(np.c_[x, is_b, np.ones(4)], y, rcond=None)[0]
    assert [printed.after("has the slope"), *numbers(part.answer)] == pytest.approx([overall, within])
    assert ("wrong sign" in part.answer) == (overall * within < 0)
    assert ("too large" in part.answer) == (overall / within > 1)
    assert ("also higher" in part.solution) == (farm > 0)


WRITTEN = [kind for kind in course_kinds() if kind.draw(0).is_written]


@pytest.mark.parametrize("kind", WRITTEN, ids=lambda kind: kind.name)
def test_the_model_answer_is_right(kind):
    check = globals()[kind.make.__name__]
    for seed in range(40):
        problem = kind.draw(seed)
        for part in problem.parts:
            check(as_printed(problem), part)


@pytest.mark.parametrize("kind", WRITTEN, ids=lambda kind: kind.name)
def test_the_draw_changes_the_answer_and_not_only_its_numbers(kind):
    solutions = {re.sub(r"[-−\d.,\s]", "", kind.draw(seed).parts[0].solution) for seed in range(20)}
    assert len(solutions) > 1
