"""Problems for lesson 21: the first principal direction, the variance kept, and Fisher's criterion.

The questions that need words come last.
"""

import numpy as np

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
    matrix,
    num,
    pick,
    require,
    table,
    vector,
)

NAMES = ["A", "B", "C"]


@kind("Find the direction, project and rebuild", minutes=7, section="Project, and rebuild")
def project_and_rebuild(rng: Generator) -> Problem:
    directions = [(0.8, 0.6), (0.6, 0.8), (0.8, -0.6), (0.6, -0.8)]
    k = pick(rng, range(4))
    u, second, mirrored = np.array(directions[k]), directions[3 - k], directions[(k + 2) % 4]
    smaller, extra = pick(rng, range(1, 9)), pick(rng, [25, 50])
    S = np.round(smaller * np.eye(2) + extra * np.outer(u, u))
    mean, offset = rng.integers(1, 7, 2), rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5], 2)

    x, z = mean + offset, u @ offset
    rebuilt = mean[0] + z * u[0]
    require(abs(offset @ second) > 0.1)
    options = {direction: f"${vector(direction)}$" for direction in directions}
    others = directions[:k] + directions[k + 1 :]

    text = rf"""
        A data set has the mean $\mu = {vector(mean)}$ and the covariance

        $$S = {matrix(S)}$$

        PCA centers the data, and keeps only the first principal direction $u$. This direction is one of
        {listed(options.values())}. One example is $x = {vector(x)}$."""
    finding = rf"""
        For $u = {vector(u)}$, we get $Su = {vector(S @ u)} = {smaller + extra}\,u$. So this is an
        eigenvector, with the eigenvalue {smaller + extra}. The total variance is
        ${add_up(S.diagonal())} = {num(S.trace())}$, which leaves only {smaller} for the other eigenvalue."""
    direction = Choice(
        "Which direction does PCA keep?",
        options[directions[k]],
        list(options.values()),
        solution=f"PCA keeps the eigenvector with the largest eigenvalue. {finding.strip()}",
        mistakes={
            "This is the eigenvector with the smaller eigenvalue.": options[second],
            "This direction does not fit the sign of the covariance between the features.": options[mirrored],
            "The larger entry must belong to the feature with the larger variance.": options[
                directions[k ^ 1]
            ],
        },
    )
    projecting = rf"z = u^\top (x - \mu) = {dot(u, offset)} {equals(z)}"
    projection = Number(
        "What is the projection $z$ of the example, that is, its first principal component?",
        z,
        solution=rf"Subtract the mean first: $x - \mu = {vector(offset)}$. Then ${projecting}$.",
        mistakes={
            "The mean was not subtracted.": u @ x,
            "This is the projection on the direction with the smaller eigenvalue.": offset @ second,
        },
        follows={options[wrong]: offset @ wrong for wrong in others},
    )
    reconstruction = Number(
        r"""We project the example on $u$, and rebuild it. What is the first entry of the
        reconstruction $\hat x$?""",
        rebuilt,
        points=2,
        solution=rf"""
            The eigenvector with the largest eigenvalue is $u = {vector(u)}$, and ${projecting}$.
            The reconstruction is $\hat x = \mu + z\,u$. Its first entry is
            ${mean[0]} + {dot([z], [u[0]])} {equals(rebuilt)}$.""",
        mistakes={
            "The mean must be added again.": z * u[0],
            "The mean was neither subtracted nor added again.": (u @ x) * u[0],
            "This is the example's own first entry. One direction cannot rebuild it exactly.": x[0],
        },
        follows={options[wrong]: mean[0] + (offset @ wrong) * wrong[0] for wrong in others},
    )
    return Problem(text, [direction, projection, reconstruction])


@kind("How much variance is kept?", minutes=4, section="How much is kept?")
def variance_kept(rng: Generator) -> Problem:
    printed = rng.choice([1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40], 6, replace=False)
    m, goal = pick(rng, [2, 3]), pick(rng, [60, 70, 75, 80, 85, 90, 95])

    ordered, total = np.sort(printed)[::-1], printed.sum()
    sums = ordered.cumsum()
    share, lost = sums[m - 1] / total, total - sums[m - 1]
    needed = np.sum(100 * sums < goal * total) + 1
    unsorted = np.sum(100 * printed.cumsum() < goal * total) + 1
    require(1 < needed < 6 and not np.any(100 * sums == goal * total))

    text = f"""
        The covariance of a training set with six features has the eigenvalues {listed(printed)}, in no
        particular order. The covariance divides by the number of examples. We reduce the data with PCA."""
    kept = Number(
        f"""What share of the variance do the first {m} principal directions keep, as a number between
        0 and 1?""",
        share,
        places=2,
        solution=f"""
            PCA keeps the largest eigenvalues, and all six add up to {total}. The share is
            ${frac(add_up(ordered[:m]), total)} {equals(share)}$.""",
        mistakes={
            "This takes the first eigenvalues of the list. PCA keeps the largest.": printed[:m].sum() / total,
            "This is the share that is lost.": 1 - share,
        },
    )
    error = Number(
        f"""Each training example is rebuilt from the first {m} principal directions. What is the mean squared
        L2 distance between an example and its reconstruction?""",
        lost,
        solution=f"It is the sum of the eigenvalues that are left out: ${add_up(ordered[m:])} = {lost}$.",
        mistakes={
            "This is the variance that is kept.": sums[m - 1],
            "The eigenvalues that are left out must be added, not averaged.": lost / (6 - m),
            "An eigenvalue is already a mean of squares. Do not square it again.": (ordered[m:] ** 2).sum(),
        },
    )
    enough = Number(
        f"What is the smallest number of principal directions that keeps at least {goal}% of the variance?",
        needed,
        solution=rf"""
            We need ${num(goal / 100)} \cdot {total} {equals(goal * total / 100)}$. From the largest
            eigenvalue down, the running sums are {listed(sums)}. The first that is large enough is
            {sums[needed - 1]}, with {needed} directions.""",
        mistakes={
            "This many directions keep less than is asked for.": needed - 1,
            "This adds the eigenvalues in the order of the list. Start with the largest.": (
                unsorted if unsorted != needed else None
            ),
        },
    )
    return Problem(text, [kept, error, enough])


@kind("PCA's criterion and Fisher's", minutes=7, section="Fisher's projection")
def fisher_criterion(rng: Generator) -> Problem:
    distances = rng.choice(np.arange(1, 7), 3, replace=False)  # From each class mean to the overall mean.
    spreads = rng.choice(np.arange(1, 7), 3, replace=False)  # From each example to its class mean.

    between, within = distances**2, spreads**2
    J, variances = between / within, between + within
    fisher, pca, farthest = J.argmax(), variances.argmax(), between.argmax()
    require(fisher != pca and np.sum(J.max() - 0.05 < J) == 1 and np.sum(variances == variances.max()) == 1)

    rows = [
        [name, listed([-d - s, -d + s]), listed([d - s, d + s])]
        for name, d, s in zip(NAMES, distances, spreads, strict=True)
    ]
    text = f"""
        Two cats and two dogs are projected on three directions, each of length 1. The table gives the four
        projections on each direction.
        {table(["direction", "the two cats", "the two dogs"], rows)}
        Fisher's criterion $J$ is the variance of the two class means, divided by the average variance within
        a class. Every variance divides by the number of its values."""
    d, s = distances[0], spreads[0]
    criterion = Number(
        "What is $J$ for direction A?",
        J[0],
        places=2,
        solution=f"""
            The class means are ${-d}$ and ${d}$, so their variance is ${d}^2 = {d * d}$. Each example is {s}
            away from the mean of its class, so the variance within a class is ${s}^2 = {s * s}$.
            Then $J = {frac(d * d, s * s)} {equals(J[0])}$.""",
        mistakes={
            "This is a ratio of standard deviations. Use the variances.": d / s,
            "The ratio is upside down. The variance within the classes is the denominator.": 1 / J[0],
            "This uses the squared distance between the two means, not their variance.": 4 * J[0],
        },
    )
    sums = [[NAMES[k], f"${between[k]} + {within[k]} = {variances[k]}$"] for k in range(3)]
    by_pca = Choice(
        "Which of the three directions is the best by the criterion of PCA?",
        NAMES[pca],
        NAMES,
        ordered=True,
        solution=f"""
            PCA ignores the labels, and prefers the largest variance of all four projections. That is the
            variance of the class means plus the variance within a class.
            {table(["direction", "variance"], sums)}""",
        mistakes={
            "This direction separates the classes best, but PCA does not use the labels.": NAMES[fisher]
        },
    )
    ratios = [[NAMES[k], between[k], within[k], num(J[k], 2)] for k in range(3)]
    by_fisher = Choice(
        "Which of the three directions is the best by Fisher's criterion?",
        NAMES[fisher],
        NAMES,
        ordered=True,
        points=2,
        solution=f"""
            Divide the variance between the class means by the variance within a class.
            The largest $J$ is best.
            {table(["direction", "between", "within", "$J$"], ratios)}""",
        mistakes={
            "This direction has the largest variance in all, which is the criterion of PCA.": NAMES[pca],
            "The class means are farthest apart here, but the spread within the classes counts too.": (
                NAMES[farthest] if farthest not in (fisher, pca) else None
            ),
        },
    )
    return Problem(text, [criterion, by_pca, by_fisher])


@kind("Does PCA keep the classes apart?", minutes=6, section="Fisher's projection")
def pca_or_fisher(rng: Generator) -> Problem:
    useful, half = pick(rng, [0, 1]), pick(rng, [2, 3, 4])
    within, means = np.zeros(2), np.zeros(2)
    within[useful], within[1 - useful] = pick(rng, [0.5, 1, 2]), pick(rng, [3, 4, 6, 8, 12, 16, 20, 25])
    means[useful] = half
    total = within + means**2
    require(abs(total[0] - total[1]) >= 1)
    principal, axis = f"$x_{total.argmax() + 1}$", f"$x_{useful + 1}$"
    if total.argmax() == useful:
        outcome = "the classes stay apart, because their means differ along this direction"
    else:
        outcome = "the classes fall on top of each other, because their means are equal along this direction"
    text = f"""
        Two equally common Gaussian classes have the means ${vector(-means)}$ and ${vector(means)}$.
        Within each class, the features are independent. There, $x_1$ has the variance {num(within[0])},
        and $x_2$ has {num(within[1])}. We may keep only one direction."""
    part = Written(
        """Derive the variance of each feature over both classes together. Which direction does PCA keep,
        and why? Explain whether the classes can still be separated after that. Which direction does
        Fisher's projection keep, and why?""",
        f"Variances {listed(total)}; PCA keeps {principal}, and Fisher {axis}",
        solution=f"""
            Along {axis}, the means lie {half} from the center. That adds ${half}^2$ to the variance
            within the classes. Along the other axis, the means add nothing. So $x_1$ and $x_2$ have the
            variances {listed(total)}, and they are uncorrelated.

            PCA keeps the direction of the largest variance, {principal}. Then {outcome}.

            Fisher's criterion divides the variance between the means by that within the classes. It is
            {num(half**2 / within[useful])} along {axis} and 0 along the other axis, so Fisher
            keeps {axis}.""",
        rubric=[
            Criterion(f"Finds the variances {listed(total)}.", "The variances within a class."),
            Criterion(
                f"""Says that PCA keeps {principal}, because its variance is largest. The axis that
                follows from the student's own variances also earns this.""",
                "An axis with no reason.",
            ),
            Criterion(
                f"Says that {outcome}. The right conclusion for the student's own axis also earns this.",
                "A yes or no that does not mention the means, or only “PCA ignores the labels”.",
            ),
            Criterion(
                f"""Says that Fisher keeps {axis}, because the class means differ only there, or because
                $J$ is largest there.""",
                "An axis with no reason, or only “it uses the labels”.",
            ),
        ],
        lines=7,
    )
    return Problem(text, [part])
