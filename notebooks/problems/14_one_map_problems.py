"""Problems for lesson 14: which classifier drew the regions, a round of k-means, and a memory limit.

The questions that need words come last.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import GaussianBayes, KNearestNeighbors, NearestMean, plots
from lecture_lib.problems import (
    Choice,
    Criterion,
    Generator,
    Number,
    Problem,
    Written,
    add_up,
    dot,
    equals,
    frac,
    kind,
    listed,
    num,
    pick,
    require,
    table,
)

MODELS: dict[str, Callable[[], Any]] = {
    "nearest mean": NearestMean,
    "LDA": partial(GaussianBayes, "full", shared=True),
    "full Gaussian": partial(GaussianBayes, "full"),
    "1-NN": partial(KNearestNeighbors, 1),
}
LOOKS = {
    "nearest mean": "one straight line, at a right angle to the dashed segment",
    "LDA": "one straight line, not at a right angle to the dashed segment",
    "full Gaussian": "a smooth, closed curve",
    "1-NN": "made of many straight pieces, and leaves every example in the region of its own class",
}
REASONS = {
    "nearest mean": "The nearest mean draws the perpendicular bisector of the segment between the means.",
    "LDA": "LDA shares one covariance, so its border is straight, and turns to run along the tilted clouds.",
    "full Gaussian": "A full Gaussian has a covariance for each class, so its border is a quadratic curve.",
    "1-NN": "1-NN follows single examples, so its border has corners and gets every example right.",
}
REACH = 5


def two_clouds(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A thin cloud and a wider one, side by side but shifted, so that the four borders clearly differ."""
    along = np.linspace(-2.2, 2.2, 8)
    thin = np.c_[0.65 * along - 0.9, 0.3 * np.tile([1, -1], 4) - 0.8]
    wide = np.c_[1.1 * along + 1.8, 0.5 * np.tile([1, -1], 4) + 1.1]
    stray = [[pick(rng, [-1.2, -0.4]), -2.1]]  # Beyond the thin cloud: no straight border gets it right.
    X = np.vstack([thin, wide, stray]) + rng.uniform(-0.15, 0.15, (17, 2))
    angle = np.radians(pick(rng, range(0, 360, 90)) + pick(rng, range(25, 70, 5)))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return (X * [pick(rng, [-1, 1]), 1] @ turn).round(1), np.repeat([0, 1], [8, 9])


def draw_regions(ax: Axes, X: np.ndarray, y: np.ndarray, names: list[str]) -> None:
    """Four numbered pictures in a square, in black, white and gray."""
    ticks = np.linspace(-REACH, REACH, 240)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    means = NearestMean().train(X, y).means
    ax.set_axis_off()
    for i, name in enumerate(names):
        regions = MODELS[name]().train(X, y).predict(grid).reshape(len(ticks), -1)
        inset = ax.inset_axes((0.52 * (i % 2), 0.5 - 0.5 * (i // 2), 0.48, 0.44), xticks=[], yticks=[])
        inset.contourf(ticks, ticks, regions, [0.5, 1.5], colors=["0.85"])
        inset.contour(ticks, ticks, regions, [0.5], colors="black", linewidths=1.2)
        inset.plot(*X[y == 0].T, "o", color="black", markerfacecolor="white", markersize=5.5)
        inset.plot(*X[y == 1].T, "^", color="black", markersize=5.5)
        inset.plot(*means.T, "x--", color="black", linewidth=1, markersize=8, markeredgewidth=2)
        inset.set_aspect("equal")
        inset.set_title(f"picture {i + 1}", size=12, pad=3)
        inset.spines[:].set_visible(True)


@kind("Which classifier drew these regions?", minutes=3, section="Three choices")
def which_classifier(rng: Generator) -> Problem:
    X, y = two_clouds(rng)
    models = {name: make().train(X, y) for name, make in MODELS.items()}

    # The two straight borders must differ by 25 degrees, and the curved one must close within the picture.
    segment = models["LDA"].means[1] - models["LDA"].means[0]
    normal = models["LDA"].precision(0) @ segment
    require(normal @ segment < np.cos(np.radians(25)) * np.linalg.norm(normal) * np.linalg.norm(segment))
    angles = np.radians(np.arange(360))
    require(models["full Gaussian"].predict(REACH * np.c_[np.cos(angles), np.sin(angles)]).all())

    names = rng.permutation(list(MODELS)).tolist()
    probes = np.indices((5, 5)).reshape(2, -1).T * 2.0 - 4
    regions = [models[name].predict(probes).tolist() for name in names]

    last = pick(rng, list(MODELS))
    first = pick(rng, [name for name in MODELS if name != last])

    def ask(answer: str) -> Choice:
        number = names.index(answer) + 1
        return Choice(
            f"Which classifier drew picture {number}?",
            answer,
            list(MODELS),
            ordered=True,
            solution=f"In picture {number}, the border is {LOOKS[answer]}. {REASONS[answer]}",
            mistakes={
                f"{REASONS[name]} This picture does not show that.": name for name in MODELS if name != answer
            },
        )

    text = """
        Four classifiers were trained on the same examples: the nearest mean, linear discriminant analysis
        (LDA), a full Gaussian for each class, and 1-NN. Each drew one of the four pictures. White regions
        are classified as circles, and gray regions as triangles. A dashed segment joins the two class means,
        which are marked by crosses. Both axes have the same scale, and distances are L2."""
    borders = " ".join(f"In picture {i}, the border is {LOOKS[name]}." for i, name in enumerate(names, 1))
    alt = f"Four pictures of the same two long, tilted clouds of circles and triangles. {borders}"
    panel = plots.Panel(
        "Four classifiers, one training set", alt, partial(draw_regions, X=X, y=y, names=names), (4.4, 4.8)
    )
    data = {"X": X.tolist(), "y": y.tolist(), "probes": probes.tolist(), "regions": regions}
    return Problem(text, [ask(first), ask(last)], picture=lambda: plots.Picture(panel), alt=alt, data=data)


@kind("A round of k-means, and the prototypes' border", minutes=5, section="The third choice: prototypes")
def k_means_round(rng: Generator) -> Problem:
    left = np.sort(rng.choice(np.arange(1, 9), pick(rng, [2, 4]), replace=False))
    right = np.sort(rng.choice(np.arange(14, 26), 6 - len(left), replace=False))
    points, other = np.r_[left, right], pick(rng, range(27, 36))
    centers = np.array([rng.choice(left), rng.choice(right)])
    middle = centers.mean()
    require(left.max() < middle < right.min())
    moved = np.array([left.mean(), right.mean()])
    border = (moved[1] + other) / 2

    text = f"""
        Class A has six examples with one feature: {listed(points)}. We run k-means on them with two centers,
        which start at {listed(centers)}. We do one round: give each example to its nearest center, and then
        move the centers. The two moved centers are the prototypes of A."""
    center = Number(
        "What is the value of the smaller of the two prototypes of A?",
        moved[0],
        solution=f"""
            The examples below ${num(middle)}$, halfway between the centers, go to the center at
            ${centers[0]}$. It moves to their mean: ${frac(add_up(left), len(left))} {equals(moved[0])}$.""",
        mistakes={
            "This is where the center started. It moves to the mean of its examples.": centers[0],
            "This is the mean of all six examples. A center uses only those nearest to it.": points.mean(),
            "This splits the examples into equal halves. Each goes to its nearest center.": points[:3].mean(),
        },
    )
    threshold = Number(
        f"""
        Class B has one prototype, at {other}. The classifier predicts the class of the nearest prototype.
        At which value of the feature is the border between A and B?""",
        border,
        points=2,
        solution=f"""
            The center at ${centers[1]}$ gets the examples {listed(right)}, and moves to their mean,
            ${num(moved[1])}$. This is the prototype of A that is nearest to B's. The border lies halfway
            between the two: ${frac(f"{num(moved[1])} + {other}", 2)} {equals(border)}$.""",
        mistakes={
            "This is the border of the nearest mean, which has one prototype per class.": (
                (points.mean() + other) / 2
            ),
            "This uses A's nearest example, as 1-NN would. Only the prototypes are kept.": (
                (right.max() + other) / 2
            ),
            "This lies between the two prototypes of A. The class is A on both sides of it.": moved.mean(),
        },
    )
    return Problem(text, [center, threshold])


@kind("The best classifier that fits in memory", minutes=7, section="What they cost")
def memory_limit(rng: Generator) -> Problem:
    C, D, N = pick(rng, [3, 4, 5, 10]), pick(rng, [30, 40, 50, 60]), pick(rng, [500, 800, 1000, 2000])
    count, entries = pick(rng, [4, 5, 8]), D * (D + 1) // 2
    names = ["nearest mean", "naive Bayes", "prototypes", "full Gaussian", "1-NN"]
    kept = np.array([C * D, 2 * C * D, count * C * D, C * (D + entries), N * D])
    sums = [
        rf"{C} \cdot {D}",
        rf"2 \cdot {C} \cdot {D}",
        rf"{count} \cdot {C} \cdot {D}",
        rf"{C} \cdot ({D} + {entries})",
        rf"{N} \cdot {D}",
    ]
    require(np.all(np.diff(kept) > 0))
    best = pick(rng, range(4))
    largest = pick(rng, range(max(best, 1), 4))  # The last classifier that fits.
    limit = int(round(np.sqrt(kept[largest] * kept[largest + 1]), -2))
    fits = kept < limit
    # Priors and labels are not counted, and must not be able to change what fits.
    require(fits[largest] and np.all(np.abs(kept - limit) > 0.1 * limit))
    accuracies = rng.choice(np.arange(72, 92, 3), 5, replace=False)
    highest = int(np.where(fits, accuracies, 0).argmax())
    accuracies[[best, highest]] = accuracies[[highest, best]]
    too_large = [i for i in range(5) if accuracies[i] > accuracies[best]]
    require(too_large)

    given = table(
        ["classifier", "validation accuracy"], [[n, f"{a}%"] for n, a in zip(names, accuracies, strict=True)]
    )
    text = f"""
        A task has {C} classes and {D} features, and {N} training examples in all. The table compares five
        classifiers. Naive Bayes is Gaussian, and each class has its own variances. The prototype classifier
        has {count} prototypes per class. The full Gaussian has a covariance for each class.
        {given}
        Count the numbers that a classifier must keep in order to predict. Leave out priors and labels, and
        count the equal entries of a symmetric matrix only once."""
    full = Number(
        "How many numbers does the full Gaussian keep, for all classes together?",
        kept[3],
        solution=rf"""
            Each class has a mean with ${D}$ entries, and a covariance with
            ${frac(dot([D], [D + 1]), 2)} = {entries}$. That makes ${sums[3]} = {kept[3]}$.""",
        mistakes={
            "This counts only one class.": D + entries,
            "This leaves out the means.": C * entries,
            "This counts every entry of each covariance. It is symmetric.": C * (D + D * D),
            "This counts one shared covariance. Here each class has its own.": C * D + entries,
        },
    )
    rows = [[names[i], f"${sums[i]} = {kept[i]}$", "yes" if fits[i] else "no"] for i in range(5)]
    mistakes = {
        f"The accuracy of {names[i]} is higher, but it keeps more numbers than the device holds.": names[i]
        for i in too_large
    }
    choice = Choice(
        f"""The memory of a device holds at most {limit} numbers. Which is the most accurate classifier that
        fits into this memory?""",
        names[best],
        names,
        ordered=True,
        points=2,
        solution=f"""
            The nearest mean keeps one vector per class. Naive Bayes keeps two: the means and the variances.
            Each prototype is one vector, and 1-NN keeps every example.
            {table(["classifier", "numbers", "fits"], rows)}
            Among those that fit, the highest validation accuracy is {accuracies[best]}%.""",
        mistakes=mistakes,
    )
    return Problem(text, [full, choice])


@kind("Choose a classifier, and defend it", minutes=5, section="So which one?")
def defend_a_choice(rng: Generator) -> Problem:
    d, c = pick(rng, [4, 5, 6, 8, 10]), pick(rng, [2, 3, 4, 5])
    # Each situation has its words, the choice, what that assumes, its count, and rivals with their faults.
    situations = [
        (
            """Each class is one Gaussian cloud. All clouds have the same long, tilted shape, and their
            means differ.""",
            "LDA",
            "Gaussian classes that share one covariance",
            f"${c} \\cdot ({d} + 1) = {c * (d + 1)}$",
            "weights and a bias for each class",
            {
                "the nearest mean": """
                    it assumes round clouds, so it ignores the correlations and makes more errors""",
                "the full Gaussian": """
                    it estimates the same covariance once per class, so it keeps more numbers and gains
                    nothing""",
            },
        ),
        (
            """Each class is one Gaussian cloud. The means are almost equal, but the clouds are tilted
            differently.""",
            "the full Gaussian",
            "that each class is one Gaussian with a covariance of its own",
            f"${c} \\cdot ({d} + {d * (d + 1) // 2}) = {c * (d + d * (d + 1) // 2)}$",
            "a mean and a symmetric covariance for each class",
            {
                "LDA": "it shares one covariance, so it can use only the means, which hardly differ",
                "the nearest mean": "it uses only the means, which hardly differ",
            },
        ),
        (
            """Each class consists of five small clusters that lie far apart. The clusters of different
            classes are mixed among each other.""",
            "five prototypes per class",
            "that an example has the class of the nearest of several centers, one for each cluster",
            f"${c} \\cdot 5 \\cdot {d} = {c * 5 * d}$",
            "five points for each class",
            {
                "LDA": "it gives each class one convex region, which cannot hold only that class's clusters",
                "the full Gaussian": """
                    it covers all five clusters with one cloud, which also covers the other classes""",
            },
        ),
        (
            "Each class is one round Gaussian cloud. All have the same spread, and their means differ.",
            "the nearest mean",
            "round Gaussian classes of one size",
            f"${c} \\cdot {d} = {c * d}$",
            "one mean for each class",
            {
                "the full Gaussian": """
                    it estimates covariances that are not needed, so it keeps more numbers and gains
                    nothing""",
                "five prototypes per class": """
                    each class has only one cluster, so it keeps more numbers and gains nothing""",
            },
        ),
    ]
    situation, choice, assumes, count, kept, rivals = pick(rng, situations)
    # The question names no rival, since that would tell which classifier is not the answer.
    faults = [f"{rival}: {fault}" for rival, fault in rivals.items()]
    text = f"""
        A device must distinguish {c} equally common classes from {d} features. There are plenty of
        training examples. {situation} The candidates are the nearest mean, LDA, the full Gaussian (one
        covariance per class), and five prototypes per class. Accuracy comes first. Among equally
        accurate classifiers, we want the one that keeps the fewest numbers."""
    part = Written(
        """Choose one. Say what it assumes about the classes, and derive how many numbers it keeps. Then
        take one other candidate, and explain why it is a worse choice for this data.""",
        f"{choice[0].upper()}{choice[1:]}, with {count} numbers",
        solution=f"""
            Choose {choice}. It assumes {assumes}, and that is true here. It keeps {kept}, which makes {count}
            numbers. One worse choice is {faults[0]}. Another is {faults[1]}.""",
        rubric=[
            Criterion(f"Chooses {choice}.", "Two candidates, with no decision."),
            Criterion(
                f"""Says that it assumes {assumes}. The right assumption of another chosen classifier
                also earns this.""",
                "Only “it fits the data”.",
            ),
            Criterion(
                f"""Counts what the chosen classifier keeps, with a calculation. The nearest mean keeps
                {c * d}, and five prototypes per class {5 * c * d}. LDA keeps {c * (d + 1)} as weights
                and biases, or {c * d + d * (d + 1) // 2} as means and a covariance. The full Gaussian
                keeps {c * (d + d * (d + 1) // 2)}. Priors may be added.""",
                "A formula in $C$ and $D$ with no numbers.",
            ),
            Criterion(
                f"""For a candidate other than {choice}, names a property of this data that it cannot
                model, or says that it keeps more numbers for no gain, where that is true. For
                example, {faults[0]}.""",
                "Only “it is less accurate” or “it is too simple”.",
            ),
        ],
        lines=7,
    )
    return Problem(text, [part])
