"""Problems for lesson 13: pooling, whitening by hand, and the weights of LDA.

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
    factor,
    frac,
    kind,
    listed,
    matrix,
    num,
    pick,
    require,
    step,
    table,
    vector,
)


@kind("A pooled variance, and whitening one feature", minutes=5, section="The shape that the classes share")
def pooled_variance(rng: Generator) -> Problem:
    low, gap = pick(rng, range(5, 10)), pick(rng, range(4, 10))
    r_A = pick(rng, [1, 2, 3, 4]) * np.array([-1, 1])
    r_B = np.array(pick(rng, [(-1, 0, 1), (-2, 1, 1), (-1, -1, 2), (-3, 1, 2), (-2, -1, 3), (-4, 1, 3)]))
    A, B = low + r_A, low + gap + r_B
    squares = np.r_[r_A, r_B] ** 2
    pooled, overall = squares.mean(), np.var(np.r_[A, B])
    distance = gap / step(np.sqrt(pooled))

    text = f"""
        A training set has one feature $x$. Class A has the examples {listed(A)}. Class B has the examples
        {listed(B)}. The pooled variance divides by the number of all examples, $N = 5$."""
    variance = Number(
        "What is the pooled variance?",
        pooled,
        points=2,
        solution=f"""
            The means are ${low}$ and ${low + gap}$. Subtract from each example the mean of its own class.
            The residuals are {listed([*r_A, *r_B])}, and the average of their squares is
            ${frac(add_up(squares), 5)} {equals(pooled)}$.""",
        mistakes={
            "This uses one mean for all examples. So it includes the spread between the classes.": overall,
            "This averages the two classes' variances. The larger class must count more.": (
                (r_A.var() + r_B.var()) / 2
            ),
            "This divides by $N - 1$. Divide by $N$.": squares.sum() / 4,
        },
    )
    apart = Number(
        "We whiten $x$, so that its pooled variance becomes 1. How far apart are the class means then?",
        distance,
        places=2,
        solution=rf"""
            Whitening divides $x$ by the square root of the pooled variance. The means were ${gap}$ apart,
            so now they are ${gap} / \sqrt{{{num(pooled)}}} {equals(distance)}$ apart.""",
        mistakes={
            "This divides by the variance. Divide by its square root.": gap / pooled,
            "This uses the variance around the mean of all examples. Use each example's own class mean.": (
                gap / np.sqrt(overall)
            ),
            "This is the distance before whitening.": gap,
        },
    )
    return Problem(text, [variance, apart])


@kind("Whitening by hand", minutes=5, section="Turn, then stretch")
def turn_and_stretch(rng: Generator) -> Problem:
    cosine, sine = pick(rng, [(0.6, 0.8), (0.8, 0.6)])
    U = np.array([[cosine, -sine], [sine, cosine]])
    deviations = np.array(pick(rng, [(2, 0.5), (5, 2), (4, 2), (5, 0.5), (4, 0.5)]))
    x, mean = rng.integers(1, 8, 2), rng.integers(1, 6, 2)
    residual = x - mean
    turned = U.T @ residual
    require(np.abs(turned).min() > 0.1)
    white, z = step(turned / deviations), U.T @ x / deviations
    distance = np.linalg.norm(white)

    text = rf"""
        A pooled covariance $S$ has the eigenvector $u_1 = {vector(U[:, 0])}$ with the eigenvalue
        $\lambda_1 = {num(deviations[0] ** 2)}$, and the eigenvector $u_2 = {vector(U[:, 1])}$ with the
        eigenvalue $\lambda_2 = {num(deviations[1] ** 2)}$. An example is $x = {vector(x)}$."""
    feature = Number(
        """
        We whiten $x$ in two steps: first we turn (rotate) the axes, so that the new features are the
        coordinates along $u_1$ and $u_2$. Then we stretch (scale) each new feature so that its variance
        is 1. We subtract no mean, and do not turn the axes back. What is $z_1$, the whitened feature
        along $u_1$?""",
        z[0],
        solution=rf"""
            Turn: $u_1 \cdot x = {dot(U[:, 0], x)} {equals(U[:, 0] @ x)}$. Stretch: divide by
            $\sqrt{{\lambda_1}} = {num(deviations[0])}$, which gives ${num(z[0])}$.""",
        mistakes={
            "This divides by the eigenvalue. That is a variance, so divide by its square root.": (
                z[0] / deviations[0]
            ),
            "This only turns. The feature must also be stretched.": U[:, 0] @ x,
            "This only stretches. First measure the example along the eigenvector.": x[0] / deviations[0],
        },
    )
    mahalanobis = Number(
        rf"""
        A class has the mean $\mu = {vector(mean)}$. What is the Mahalanobis distance from $x$ to $\mu$,
        under the covariance $S$?""",
        distance,
        places=2,
        points=2,
        solution=rf"""
            It is the L2 length of the whitened difference. The difference is $x - \mu = {vector(residual)}$.
            Its dot products with $u_1$ and $u_2$ are ${num(turned[0])}$ and ${num(turned[1])}$. Divide them
            by the square roots of the eigenvalues, ${num(deviations[0])}$ and ${num(deviations[1])}$, and
            take the length:

            $$\sqrt{{{add_up(f"{factor(value)}^2" for value in white)}}} {equals(distance)}$$""",
        mistakes={
            "This is the squared distance. The square root is missing.": distance**2,
            "This is the L2 distance before whitening.": np.linalg.norm(residual),
            "This divides by the eigenvalues. Divide by their square roots.": np.linalg.norm(
                white / deviations
            ),
            "This stretches without turning first.": np.linalg.norm(residual / deviations),
        },
    )
    return Problem(text, [feature, mahalanobis])


@kind("The weights of LDA, and its decision", minutes=8, section="The whitening becomes part of the weights")
def lda_weights(rng: Generator) -> Problem:
    names = ["A", "B", "C"]
    a, b, c = pick(rng, [(2, 1, 1), (1, 1, 2), (5, 2, 1), (1, 2, 5), (3, 2, 2), (2, 2, 3)])
    b *= pick(rng, [-1, 1])
    S, inverse = np.array([[a, b], [b, c]]), np.array([[c, -b], [-b, a]]) / (a * c - b * b)
    means = rng.integers(-2, 4, (3, 2))
    require(np.all(means[0] != 0) and len(set(map(tuple, means))) == 3)
    W = means @ inverse
    biases = -(W * means).sum(axis=1) / 2

    # Take the query from the places where LDA and the nearest mean disagree, and neither has a tie.
    grid = np.indices((6, 6)).reshape(2, -1).T - 2
    by_lda, by_l2 = grid @ W.T + biases, -((grid[:, None] - means) ** 2).sum(axis=2)
    suitable = by_lda.argmax(axis=1) != by_l2.argmax(axis=1)
    for ranking in by_lda, by_l2:
        suitable &= np.diff(np.sort(ranking))[:, -1] > 0.1
    require(suitable.any())
    chosen = rng.choice(np.flatnonzero(suitable))
    x, scores = grid[chosen], by_lda[chosen]

    centers = listed(rf"$\mu_{name} = {vector(mean)}$" for name, mean in zip(names, means, strict=True))
    text = rf"""
        Three classes have equal priors, and the means {centers}. Their pooled covariance and its inverse are

        $$S = {matrix(S)} \qquad S^{{-1}} = {matrix(inverse)}$$

        Linear discriminant analysis (LDA) gives class $c$ the score $W_c \cdot x + b_c$. We leave the log
        priors out of the biases $b_c$, since they are equal."""
    bias = Number(
        "What is the bias $b_A$?",
        biases[0],
        points=2,
        solution=rf"""
            The weights are $W_A = S^{{-1}} \mu_A = {vector(W[0])}$. The bias is
            $b_A = -\frac12\, \mu_A \cdot W_A$. The dot product is
            ${dot(means[0], W[0])} {equals(-2 * biases[0])}$, so $b_A {equals(biases[0])}$.""",
        mistakes={
            "This is the bias of the nearest mean. It leaves out the covariance.": -(means[0] @ means[0]) / 2,
            "This multiplies by the covariance. Multiply by its inverse.": -(means[0] @ S @ means[0]) / 2,
            "The factor one half is missing.": 2 * biases[0],
            "The minus sign is missing.": -biases[0],
        },
    )
    worked = table(
        ["class", "$W_c$", "$b_c$", "score"],
        [[name, f"${vector(W[i])}$", biases[i], scores[i]] for i, name in enumerate(names)],
    )
    decision = Choice(
        f"Which class does LDA predict for $x = {vector(x)}$?",
        names[scores.argmax()],
        names,
        ordered=True,
        points=2,
        solution=rf"""
            For each class, compute $W_c = S^{{-1}} \mu_c$ and $b_c = -\frac12\, \mu_c \cdot W_c$.
            The highest score wins.
            {worked}""",
        mistakes={
            "This mean is nearest in L2. LDA takes the nearest in Mahalanobis distance.": (
                names[by_l2[chosen].argmax()]
            ),
        },
    )
    return Problem(text, [bias, decision])


@kind("Repair a whitening", minutes=6, section="Turn, then stretch")
def repair_whitening(rng: Generator) -> Problem:
    roots = np.array(
        pick(rng, [(a, b) for a in range(2, 9) for b in range(2, 9) if a != b and (a + b) % 2 == 0])
    )
    first, second = roots**2
    variance, covariance = (first + second) // 2, (first - second) // 2
    turn = r"He rotates the points with $U^\top$"
    uncorrelated = "rotating onto the eigenvectors makes the features uncorrelated"
    # Each attempt has its words, its two variances with their reason, and its covariance with its reason.
    attempts = [
        (
            "He divides each feature by its standard deviation, and does nothing else.",
            [1, 1],
            "a feature that is divided by its standard deviation has the variance 1",
            frac(covariance, variance),
            f"the covariance {covariance} is divided by both standard deviations",
        ),
        (
            f"{turn}, and does nothing else.",
            [first, second],
            "the variances along the eigenvectors are the eigenvalues",
            0,
            uncorrelated,
        ),
        (
            f"{turn}. Then he divides each new feature by its eigenvalue.",
            [f"1/{first}", f"1/{second}"],
            r"the variance $\lambda_i$ is divided by $\lambda_i^2$",
            0,
            uncorrelated,
        ),
        (
            f"{turn}. Then he multiplies each new feature by the square root of its eigenvalue.",
            [first**2, second**2],
            r"the variance $\lambda_i$ is multiplied by $\lambda_i$",
            0,
            uncorrelated,
        ),
    ]
    attempt, (top, bottom), why_variances, between, why_between = pick(rng, attempts)
    text = rf"""
        The pooled covariance of two features is
        $S = {matrix([[variance, covariance], [covariance, variance]])}$. Its eigenvalue is {first} along
        $(1, 1)$, and {second} along $(1, -1)$. The columns of $U$ are these two directions, scaled to
        length 1. A student wants to whiten the data. {attempt}"""
    part = Written(
        """Derive the two variances and the covariance of his new features. Say what they should be after
        whitening. Then give the right steps, with their numbers.""",
        f"Variances ${top}$ and ${bottom}$, covariance ${between}$",
        solution=rf"""
            The variances are ${top}$ and ${bottom}$, because {why_variances}. The covariance is
            ${between}$, because {why_between}.

            After whitening, both variances should be 1 and the covariance 0. He should turn with
            $U^\top$, and then divide the new features by $\sqrt{{{first}}} = {roots[0]}$ and
            $\sqrt{{{second}}} = {roots[1]}$.""",
        rubric=[
            Criterion(
                f"Finds the variances ${top}$ and ${bottom}$, with a reason or a calculation.",
                "The numbers alone.",
            ),
            Criterion(
                f"Finds the covariance ${between}$, with a reason or a calculation.", "The number alone."
            ),
            Criterion(
                "Says that whitening gives the covariance matrix $I$: variances of 1, and no correlation.",
                "Only one of the two properties.",
            ),
            Criterion(
                rf"""Turns with $U^\top$, and then divides by {listed(roots)}. These may be written as
                square roots, and a last turn by $U$ is allowed.""",
                "The general formula with no numbers, or dividing before turning.",
            ),
        ],
        lines=7,
    )
    return Problem(text, [part])
