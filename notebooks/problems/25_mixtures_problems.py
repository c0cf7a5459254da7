"""Problems for lesson 25: k-means on a line, the E step and the M step.

The question that needs words comes last.
"""

import numpy as np

from lecture_lib.problems import (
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
    step,
    table,
)


def one_round(points: np.ndarray, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The left cluster, the right cluster, and their means. A draw with a tie is rejected."""
    border = centers.mean()
    require(bool(np.all(np.abs(points - border) > 0.1)))
    left, right = points[points < border], points[points > border]
    return left, right, np.array([left.mean(), right.mean()])


@kind("k-means on a line", minutes=7, section="k-means")
def k_means_on_a_line(rng: Generator) -> Problem:
    points = np.sort(rng.choice(21, 6, replace=False))
    start = np.sort(rng.choice(points, 2, replace=False))

    left, right, moved = one_round(points, start)
    last_left, last_right, last = one_round(points, moved)
    require(len(last_left) != len(left) and len(one_round(points, last)[0]) == len(last_left))
    require(bool(np.all(np.concatenate([moved, last]) % 0.25 == 0)))
    differences = np.concatenate([left - start[0], right - start[1]])
    squares = np.concatenate([last_left - last[0], last_right - last[1]]) ** 2
    squares_too_early = np.concatenate([left - moved[0], right - moved[1]]) ** 2

    text = f"""
        We run k-means on six points with one feature: {listed(points)}. The two centers start at
        {start[0]} and {start[1]}. A round first assigns the points, and then moves the centers. The cost is
        the sum of the squared distances from the points to their nearest centers."""
    first_cost = Number(
        "What is the cost at the start?",
        (differences**2).sum(),
        solution=f"""
            The first center gets {listed(left)}. The second gets {listed(right)}.
            The squared distances add up to ${add_up(differences**2)} = {(differences**2).sum()}$.""",
        mistakes={
            "The distances must be squared.": np.abs(differences).sum(),
            "This measures from the centers after they have moved.": squares_too_early.sum(),
        },
    )
    j = int(len(right) > len(left))
    own = [left, right][j]
    center = Number(
        f"Where is the center that started at {start[j]} after one round?",
        moved[j],
        solution=f"It moves to the mean of its points: ${frac(add_up(own), len(own))} {equals(moved[j])}$.",
        mistakes={
            "This divides by the number of all the points. Divide by the size of the cluster.": own.sum() / 6,
            "This is its position after two rounds.": last[j],
        },
    )
    last_cost = Number(
        "We repeat the rounds until nothing changes. What is the cost then?",
        squares.sum(),
        places=1,
        points=2,
        solution=f"""
            After one round, the centers are {listed(moved)}. The border between them is at
            {num(moved.mean())}. So in the second round, one cluster has {listed(last_left)}, and the other
            has {listed(last_right)}. Their means are {listed(last)}, and no point changes its cluster again.
            The cost is ${add_up(squares)} {equals(squares.sum())}$.""",
        mistakes={
            "This keeps the clusters of the first round. Assign the points again.": squares_too_early.sum(),
            "The distances must be squared.": np.sqrt(squares).sum(),
            "This is the average of the squared distances. The cost is their sum.": squares.mean(),
        },
    )
    return Problem(text, [first_cost, center, last_cost])


@kind("The E step", minutes=6, section="EM: two steps in turn")
def e_step(rng: Generator) -> Problem:
    weight = pick(rng, [0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
    weights, deviations = np.array([weight, 1 - weight]), rng.choice([1, 2, 3], 2, replace=False)
    x = pick(rng, range(4, 10))
    means = x + np.array([-pick(rng, range(1, 5)), pick(rng, range(1, 5))])
    variances = deviations**2
    require(bool(np.all(np.abs(x - means) <= 2 * deviations)))

    def gaussian(variances: np.ndarray) -> np.ndarray:
        return np.exp(-((x - means) ** 2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)

    def share(values: np.ndarray) -> float:
        return values[0] / values.sum()

    densities = step(gaussian(variances))
    joints = weights * densities
    rows = [[j + 1, weights[j], means[j], variances[j]] for j in range(2)]
    text = rf"""
        A mixture of two Gaussians has one feature.
        {table(["component", "weight", "mean", "variance"], rows)}
        One example is $x = {x}$. A Gaussian has the density

        $$\frac{{1}}{{\sqrt{{2\pi\sigma^2}}}} \exp\left(-\frac{{(x - \mu)^2}}{{2\sigma^2}}\right)$$"""
    formulas = [
        rf"\frac{{e^{{-{(x - means[j]) ** 2}/{2 * variances[j]}}}}}{{\sqrt{{{2 * variances[j]}\pi}}}}"
        for j in range(2)
    ]
    products = [rf"{num(weights[j])} \cdot {num(densities[j], 4)} {equals(joints[j])}" for j in range(2)]
    density = Number(
        "What is the mixture's density $p(x)$ at this example?",
        joints.sum(),
        places=3,
        points=2,
        solution=f"""
            The two densities are ${formulas[0]} {equals(densities[0])}$ and
            ${formulas[1]} {equals(densities[1])}$. Multiply each by its weight: ${products[0]}$ and
            ${products[1]}$. The mixture's density is the sum of these two joints.""",
        mistakes={
            "Each density must be multiplied by its weight.": densities.sum(),
            "This is only the larger joint. The mixture adds both.": joints.max(),
            "This takes the variances for standard deviations.": weights @ gaussian(variances**2),
        },
    )
    responsibility = Number(
        "What is the responsibility of component 1 for this example?",
        share(joints),
        places=2,
        solution=f"""
            Each joint is a weight times a density: ${products[0]}$ and ${products[1]}$. Bayes's rule divides
            the first joint by their sum: ${frac(num(joints[0], 4), num(joints.sum(), 4))}
            {equals(share(joints))}$.""",
        mistakes={
            "The weights are missing.": share(densities),
            "This is the joint. Divide it by the sum of both joints.": joints[0],
            "The factor in front of the exponential differs between the components, so it does not cancel.": (
                share(joints * deviations)
            ),
        },
        follows={"the variances taken for standard deviations": share(weights * gaussian(variances**2))},
    )
    return Problem(text, [density, responsibility])


@kind("The M step", minutes=6, section="One step by hand")
def m_step(rng: Generator) -> Problem:
    points = np.sort(rng.choice(13, 4, replace=False))
    tenths = np.sort(rng.choice(11, 4, replace=False))[::-1]  # Component 1 lies on the left.
    j = pick(rng, [0, 1])
    own = [tenths, 10 - tenths][j]
    require(own @ points % own.sum() == 0 and 5 not in tenths and tenths[0] > 5 > tenths[-1])

    shares, size, mean = own / 10, own.sum() / 10, own @ points // own.sum()
    squares = (points - mean) ** 2
    variance = shares @ squares / size
    rows = [["component 1", *(tenths / 10)], ["component 2", *((10 - tenths) / 10)]]
    text = f"""
        We fit a mixture of two Gaussians to four examples with one feature. The E step has given these
        responsibilities. Now do the M step, with no ridge.
        {table(["example", *(f"$x = {x}$" for x in points)], rows)}"""
    new_weight = Number(
        f"What is the new weight of component {j + 1}?",
        size / 4,
        solution=f"""
            Its size is ${add_up(shares)} = {num(size)}$. Divide by the number of examples:
            ${frac(num(size), 4)} {equals(size / 4)}$.""",
        mistakes={
            "This is the component's size. The weights must sum to 1.": size,
            "This gives each example wholly to one component, as k-means does.": np.mean(own > 5),
        },
    )
    averaging = f"{frac(num(shares @ points), num(size))} = {mean}"
    new_mean = Number(
        f"What is the new mean of component {j + 1}?",
        mean,
        solution=f"""
            The weighted sum is ${dot(shares, points)} = {num(shares @ points)}$. Divide by the component's
            size: ${averaging}$.""",
        mistakes={
            "This divides by the number of examples. Divide by the component's size.": shares @ points / 4,
            "This gives each example wholly to one component, as k-means does.": points[own > 5].mean(),
        },
    )
    new_variance = Number(
        f"What is the new variance of component {j + 1}?",
        variance,
        places=2,
        points=2,
        solution=f"""
            The new mean is ${averaging}$, so the squared residuals are {listed(squares)}. Their weighted sum
            is ${dot(shares, squares)} = {num(shares @ squares)}$. Divide by the component's size:
            ${frac(num(shares @ squares), num(size))} {equals(variance)}$.""",
        mistakes={
            "This divides by the number of examples. Divide by the component's size.": shares @ squares / 4,
            "Each squared residual must be multiplied by its responsibility.": squares.mean(),
            "The responsibilities must not be squared with the residuals.": shares**2 @ squares / size,
        },
        follows={
            f"the mean {num(wrong, 2)}": shares @ (points - wrong) ** 2 / size
            for wrong in (shares @ points / 4, points[own > 5].mean())
        },
    )
    return Problem(text, [new_weight, new_mean, new_variance])


# For each cause: what it is, why it gives the numbers in the table, and what helps.
CAUSES = {
    "a collapse": (
        "one component has shrunk onto one or very few examples",
        "its variance is almost 0, so the density there is huge",
        "add a ridge, or another lower limit on the variances",
    ),
    "local optima": (
        "EM has ended in different local optima",
        "the runs differ only in their start, and EM only improves the mixture step by step from there",
        "keep a run with the highest likelihood, and perhaps try more starts",
    ),
    "overfitting": (
        "the mixtures with many components overfit",
        "extra components fit the training examples closely, which leaves less density for new examples",
        "choose the number of components by the held-out likelihood",
    ),
    "a mistake in the code": (
        "the code has a mistake",
        "the training likelihood falls, and without a ridge a step of EM can never lower it",
        "test the E step and the M step, for instance on a small example or against scikit-learn",
    ),
}


def report(rng: Generator, cause: str) -> tuple[str, str]:
    """What a student did, and the table of the results."""
    K, level = pick(rng, [3, 4, 5]), -pick(rng, range(50, 90)) / 10
    rising = level + np.cumsum([0, pick(rng, [0.6, 0.7, 0.9]), pick(rng, [0.3, 0.4]), 0.2])
    training = "training log likelihood"
    if cause == "local optima":
        setting = f"They fit {K} components four times, from different random means, until nothing changes."
        return setting, table(["run", 1, 2, 3, 4], [[training, *rng.permutation(rising[[0, 1, 3, 3]])]])
    if cause == "overfitting":
        held_out = rising - [0.1, 0.2, 0.9, 2.1]
        rows = [[training, *rising], ["held-out log likelihood", *held_out]]
        setting = "They try four numbers of components, each with many starts. No variance is near 0."
        return setting, table(["components", 1, K, 3 * K, 5 * K], rows)
    if cause == "a collapse":
        values, smallest = [*rising[:3], rising[3] + 0.1], [0.9, pick(rng, [0.4, 0.5]), 0.03, 0.0001]
    else:
        values, smallest = [*rising[[0, 3, 2, 1]]], [0.9, pick(rng, [0.4, 0.5]), 0.6, 0.7]
    rows = [[training, *values], ["smallest variance", *smallest]]
    return f"They fit {K} components, and print the progress.", table(["step", 5, 10, 15, 20], rows)


@kind("What happened to this mixture?", minutes=5, section="Where EM breaks")
def mixture_report(rng: Generator) -> Problem:
    cause = pick(rng, list(CAUSES))
    what, why, remedy = CAUSES[cause]
    setting, results = report(rng, cause)
    text = f"""
        A student has written EM for Gaussian mixtures, with no ridge. They have
        {pick(rng, [120, 150, 200])} training examples. {setting} The log likelihoods are per example.
        {results}"""
    part = Written(
        """What problem does the table show? Explain how these numbers arise, and say what the student should
        do.""",
        cause.capitalize(),
        solution=f"The table shows that {what}: {why}. The student should {remedy}.",
        rubric=[
            Criterion(f"Says that {what}, in these or other words.", "Only repeats the numbers."),
            Criterion(f"Explains that {why}.", "The name of the problem with no reason."),
            Criterion(
                f"Advises to {remedy}.", "Only “run more steps”, or a list of remedies with no choice."
            ),
        ],
        lines=6,
    )
    return Problem(text, [part])
