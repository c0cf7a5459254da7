"""Problems for lesson 08: a fitted covariance, the choice between two Gaussians, and the examples needed.

The questions that need words come last.
"""

from typing import Any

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
    factor,
    frac,
    kind,
    matrix,
    num,
    pick,
    require,
    step,
    table,
    vector,
)


@kind("A variance, a covariance and a correlation", minutes=6, section="Features that move together")
def fit_gaussian(rng: Generator) -> Problem:
    N, mean = pick(rng, [4, 5]), rng.integers(3, 7, 2)
    residuals = rng.integers(-3, 4, (N, 2))
    residuals[-1] = -residuals[:-1].sum(axis=0)
    require(np.abs(residuals).max() <= 4)
    X, (first, second) = mean + residuals, residuals.T
    S = residuals.T @ residuals / N
    require(S[0, 1] != 0 and S[0, 0] != S[1, 1])
    correlation = S[0, 1] / step(np.sqrt(S[0, 0] * S[1, 1]))

    examples = table(["example", *range(1, N + 1)], [["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]]])
    text = f"""
        We fit a Gaussian to these examples of one class by maximum likelihood. So, to compute the
        covariance matrix $S$, we divide by the number of examples, $N = {N}$.
        {examples}"""
    variance = Number(
        "What is $S_{11}$, the variance of $x_1$?",
        S[0, 0],
        solution=f"""
            The mean of $x_1$ is ${frac(X[:, 0].sum(), N)} = {mean[0]}$, so its residuals are
            ${vector(first)}$. The variance is the average of their squares:

            $$S_{{11}} = {frac(add_up(first**2), N)} {equals(S[0, 0])}$$""",
        mistakes={
            "This divides by $N - 1$. Maximum likelihood divides by $N$.": S[0, 0] * N / (N - 1),
            "This is the standard deviation. The variance has no root.": np.sqrt(S[0, 0]),
            "The mean was not subtracted before squaring.": np.mean(X[:, 0] ** 2),
            "This is the sum of the squared residuals. It must be divided by $N$.": first @ first,
        },
    )
    covariance = Number(
        "What is $S_{12}$, the covariance of $x_1$ and $x_2$?",
        S[0, 1],
        solution=f"""
            The mean of $x_2$ is ${mean[1]}$, so its residuals are ${vector(second)}$. Multiply the two
            residuals of each example, and take the average:

            $$S_{{12}} = {frac(add_up(first * second), N)} {equals(S[0, 1])}$$""",
        mistakes={
            "This divides by $N - 1$. Maximum likelihood divides by $N$.": S[0, 1] * N / (N - 1),
            "The means were not subtracted before multiplying.": np.mean(X[:, 0] * X[:, 1]),
            "This is the sum of the products. It must be divided by $N$.": first @ second,
        },
    )
    root = rf"\sqrt{{{num(S[0, 0])} \cdot {num(S[1, 1])}}}"
    correlated = Number(
        "What is the correlation of $x_1$ and $x_2$?",
        correlation,
        places=2,
        solution=f"""
            The variance of $x_2$ is $S_{{22}} = {frac(add_up(second**2), N)} {equals(S[1, 1])}$.
            The correlation is the covariance divided by both standard deviations:

            $${frac(S[0, 1], root)} {equals(correlation)}$$""",
        mistakes={
            "This divides by the variances. Divide by the standard deviations.": S[0, 1] / S[0, 0] / S[1, 1],
            "This is the covariance. It must be divided by both standard deviations.": S[0, 1],
        },
    )
    return Problem(text, [variance, covariance, correlated])


@kind("A tilted Gaussian against a round one", minutes=8, section="A Gaussian for each class")
def two_gaussians(rng: Generator) -> Problem:
    a, b, c = pick(rng, [(2, 1, 1), (3, 1, 1), (3, 2, 2), (3, 1, 2), (4, 2, 2), (5, 1, 1), (3, 2, 3)])
    a, c = rng.permutation([a, c])
    b *= pick(rng, [-1, 1])
    determinant, adjugate = a * c - b * b, np.array([[c, -b], [-b, a]])
    variance, x = pick(rng, [2, 4, 5]), rng.integers(2, 6, 2)
    r_A, r_B = rng.choice([-2, -1, 1, 2], 2), rng.integers(-3, 4, 2)
    require(np.any(r_A != r_B))

    to_A, to_B = r_A @ adjugate @ r_A / determinant, r_B @ r_B / variance
    require(to_A < 9 and to_B > 0)
    log_A, log_B = step(np.log(determinant)), step(np.log(variance**2))
    lead = (to_B - to_A) / 2 + (log_B - log_A) / 2

    text = rf"""
        Two Gaussian classes, A and B, have the means $\mu_A = {vector(x - r_A)}$ and
        $\mu_B = {vector(x - r_B)}$, and these covariances:

        $$\Sigma_A = {matrix([[a, b], [b, c]])} \quad \Sigma_B = {matrix(variance * np.eye(2))}$$

        To save you work, here is one inverse:

        $$\Sigma_A^{{-1}} = {matrix(adjugate / determinant)}$$

        A new example is $x = {vector(x)}$."""
    distance = Number(
        r"What is the squared Mahalanobis distance from $x$ to $\mu_A$, under the covariance $\Sigma_A$?",
        to_A,
        solution=rf"""
            The residual is $r = x - \mu_A = {vector(r_A)}$, and
            $\Sigma_A^{{-1}} r = {vector(adjugate @ r_A / determinant)}$. The squared distance is the dot
            product of these two: ${dot(r_A, adjugate @ r_A / determinant)} {equals(to_A)}$.""",
        mistakes={
            "This is the squared L2 distance. It leaves out the covariance.": r_A @ r_A,
            "This multiplies by the covariance. Multiply by its inverse.": r_A @ [[a, b], [b, c]] @ r_A,
            "This leaves out the entries off the diagonal of the inverse.": r_A**2 @ [c, a] / determinant,
        },
    )
    difference = Number(
        r"What is $\log p(x \mid A) - \log p(x \mid B)$? Use the natural logarithm.",
        lead,
        places=2,
        points=3,
        solution=rf"""
            A log density is $-\frac12$ times the sum of the squared Mahalanobis distance, $\log |\Sigma|$
            and $D \log 2\pi$. The last term is the same for both classes, and cancels.

            For A, the squared distance is ${num(to_A)}$, and
            $|\Sigma_A| = {a} \cdot {c} - {factor(b)}^2 = {determinant}$.
            For B, the residual is ${vector(r_B)}$, the squared distance is
            ${frac(add_up(r_B**2), variance)} {equals(to_B)}$, and $|\Sigma_B| = {variance**2}$.
            So the difference is

            $$-\tfrac12 ({num(to_A)} + \log {determinant}) + \tfrac12 ({num(to_B)} + \log {variance**2})$$

            This is about ${num(lead, 4)}$. With equal priors, class {"A" if lead > 0 else "B"} wins.""",
        mistakes={
            "The determinants are missing. They cancel only if they are equal.": (to_B - to_A) / 2,
            "The determinants have the wrong sign. A wider class has a lower peak.": (
                (to_B - to_A - log_B + log_A) / 2
            ),
            "The factor one half is missing.": 2 * lead,
            "This takes one variance of B as its determinant, which is the product of both.": (
                lead - log_B / 4
            ),
            "The sign is wrong. This is the log density of B minus that of A.": -lead,
        },
    )
    return Problem(text, [distance, difference])


@kind("How many examples full Gaussians need", minutes=6, section="How many examples are enough?")
def examples_needed(rng: Generator) -> Problem:
    C, D = pick(rng, range(3, 9)), pick(rng, [16, 20, 24, 30, 36, 40, 50])
    available = pick(rng, range(250, 1250, 50))
    entries = D * (D + 1) // 2

    sizes = np.arange(1, 200)
    counts = sizes + sizes * (sizes + 1) // 2
    require(available not in 10 * counts)

    def largest(parameters: np.ndarray) -> int:
        return int(sizes[10 * parameters <= available].max())

    most = largest(counts)
    without_mean = largest(counts - sizes)

    text = f"""
        A classifier has {C} classes. For each class, it fits a Gaussian with its own mean and its own full
        covariance matrix, and uses no ridge. When you count parameters, leave out the priors, and count the
        equal entries $S_{{ij}}$ and $S_{{ji}}$ only once."""
    parameters = Number(
        f"With {D} features, how many parameters does one class have?",
        D + entries,
        solution=rf"""
            The mean has ${D}$ entries. The covariance has ${frac(dot([D], [D + 1]), 2)} = {entries}$
            entries on and below its diagonal. Together, these are ${D + entries}$.""",
        mistakes={
            "This counts only the covariance. The mean has parameters too.": entries,
            "This counts every entry of the covariance. It is symmetric, so many are equal.": D + D * D,
            "This counts all the classes. The question asks for one.": C * (D + entries),
        },
    )
    invertible = Number(
        f"""
        With {D} features, we want the covariance matrix of every class to have an inverse. What is the
        smallest number of training examples, in all classes together, that makes this possible?""",
        C * (D + 1),
        solution=rf"""
            Around their own mean, $N$ points span at most $N - 1$ directions. So each class needs
            $D + 1 = {D + 1}$ examples, and all together need ${C} \cdot {D + 1} = {C * (D + 1)}$.""",
        mistakes={
            "With $D$ examples, a class spans only $D - 1$ directions around its mean.": C * D,
            "This is enough for one class only. Each class has its own covariance.": D + 1,
            "This is one example per parameter. An inverse exists with far fewer.": C * (D + entries),
        },
    )
    tried = table(
        ["$D$", "parameters per class", "examples wanted"],
        [[size, counts[size - 1], 10 * counts[size - 1]] for size in (most, most + 1)],
    )
    features = Number(
        f"""
        A common rule says that a class needs at least ten examples for each of its parameters. Each class has
        {available} training examples. What is the largest number of features for which the rule is met?""",
        most,
        points=2,
        solution=f"""
            A class may have at most ${frac(available, 10)} = {available // 10}$ parameters. With $D$
            features, it has $D + D(D + 1)/2$. Try values of $D$ until the examples are too few.
            {tried}""",
        mistakes={
            "This is one feature too many, as happens when the mean is not counted.": (
                without_mean if without_mean != most else None
            ),
            "This counts every entry of the covariance. It is symmetric, so many are equal.": (
                largest(sizes + sizes**2)
            ),
            "This gives ten examples to each feature. The rule asks for ten per parameter.": available // 10,
        },
    )
    return Problem(text, [parameters, invertible, features])


@kind("Derive a maximum likelihood estimate", minutes=7, section="Which Gaussian fits the data?")
def derive_estimate(rng: Generator) -> Problem:
    x, c = rng.integers(1, 10, size=3), pick(rng, [2, 3, 4])
    model = pick(rng, ["variance", "line", "sensors", "offset"])
    value: Any
    if model == "variance":
        about = rf"Each has the known mean {c} and the unknown variance $\theta$."
        squares = rf"\sum_n (x_n - {c})^2"
        log_likelihood = rf"-\frac32 \log\theta - \frac{{1}}{{2\theta}} {squares}"
        derivative = rf"-\frac{{3}}{{2\theta}} + \frac{{1}}{{2\theta^2}} {squares}"
        formula, value = rf"\frac13 {squares}", np.mean((x - c) ** 2)
    elif model == "line":
        about = (
            rf"Their means are $\theta$, $\theta$ and ${c}\theta$, in this order. Each has the variance 1."
        )
        log_likelihood = rf"-\frac12 [(x_1 - \theta)^2 + (x_2 - \theta)^2 + (x_3 - {c}\theta)^2]"
        derivative = rf"(x_1 - \theta) + (x_2 - \theta) + {c}(x_3 - {c}\theta)"
        formula, value = frac(f"x_1 + x_2 + {c} x_3", 2 + c**2), x @ [1, 1, c] / (2 + c**2)
    elif model == "sensors":
        about = rf"Each has the unknown mean $\theta$. Their variances are 1, 1 and {c}, in this order."
        log_likelihood = rf"-\frac12 [(x_1 - \theta)^2 + (x_2 - \theta)^2 + (x_3 - \theta)^2 / {c}]"
        derivative = rf"(x_1 - \theta) + (x_2 - \theta) + (x_3 - \theta) / {c}"
        formula, value = frac(f"{c} x_1 + {c} x_2 + x_3", 2 * c + 1), x @ [c, c, 1] / (2 * c + 1)
    else:
        about = (
            rf"Their means are $\theta$, $\theta$ and ${c} - \theta$, in this order. Each has the variance 1."
        )
        log_likelihood = rf"-\frac12 [(x_1 - \theta)^2 + (x_2 - \theta)^2 + (x_3 - {c} + \theta)^2]"
        derivative = rf"(x_1 - \theta) + (x_2 - \theta) - (x_3 - {c} + \theta)"
        formula, value = frac(f"x_1 + x_2 - x_3 + {c}", 3), (x @ [1, 1, -1] + c) / 3
    require(value > 0.2 and abs(value - x.mean()) > 0.1 and abs(value - x.var()) > 0.1)
    text = f"""
        Three independent Gaussian measurements gave $x_1 = {x[0]}$, $x_2 = {x[1]}$ and $x_3 = {x[2]}$.
        {about}"""
    part = Written(
        r"""Write the log likelihood $\ell(\theta)$, and derive the maximum likelihood estimate of $\theta$
        from it. You may leave out terms without $\theta$, and need not check the second derivative.""",
        rf"$\theta {equals(value)}$",
        solution=rf"""
            The measurements are independent, so their log densities add up. Apart from a constant,
            $\ell$ is

            $${log_likelihood}$$

            At the maximum, the derivative is zero:

            $${derivative} = 0$$

            Solving gives $\theta = {formula} {equals(value)}$.""",
        rubric=[
            Criterion(
                f"""Writes the log likelihood ${log_likelihood}$, or an equal form. The numbers may be put in,
                and constants may be added.""",
                "The general Gaussian formula, without this problem's means and variances.",
            ),
            Criterion(
                rf"""Differentiates the student's own $\ell$ correctly. For the right one, this is
                ${derivative}$.""",
                "A derivative that lacks a term or an inner factor.",
            ),
            Criterion(
                r"Sets that derivative to zero and solves for $\theta$, even with a slip in the arithmetic.",
                "An estimate that is quoted from memory.",
            ),
            Criterion(
                rf"Reaches $\theta {equals(value)}$, as a fraction or to within 0.05.",
                "Any other value, even if it follows from an earlier mistake.",
            ),
        ],
        lines=8,
    )
    return Problem(text, [part])


@kind("Why does training fail?", minutes=4, section="Too few examples")
def singular_covariance(rng: Generator) -> Problem:
    d, degrees = pick(rng, [12, 20, 30, 40, 60]), pick(rng, [18, 20, 22, 25])
    cause = pick(rng, ["few", "constant", "copy"])
    n = d - pick(rng, [0, 2, 5]) if cause == "few" else d + pick(rng, [5, 10, 40])
    temperature = f"lies between {degrees - 1} and {degrees + 1} degrees"
    lengths = "are the length and the width. Their correlation is 0.9"
    more = "More examples do not help, because they will have the same property."
    if cause == "few":
        fault = f"there are too few examples: {n}, where at least $D + 1 = {d + 1}$ are needed"
        direction = (
            f"{n} points span at most {n - 1} of the {d} directions, and the variance is 0 in the others"
        )
        more = f"More examples help, once there are at least {d + 1}."
    elif cause == "constant":
        temperature = f"is always set to {degrees} degrees"
        fault = "the temperature is constant in this class"
        direction = "the variance along the temperature's axis is 0"
    else:
        lengths = "are the length in centimeters, and the same number converted to millimeters"
        fault = "one length is an exact multiple of the other"
        direction = "the two lengths lie on one line, and the variance across that line is 0"
    text = f"""
        We fit a Gaussian with a full covariance $S$ to one class of machine parts. The class has {n}
        examples with {d} features. One feature is the room's temperature, which {temperature} for this
        class. Two others {lengths}. Each remaining feature varies, and does not follow from the others.
        Training stops, because $S$ is singular."""
    part = Written(
        """Name the cause, and explain how it makes $S$ singular. Would 1,000 more examples of this class
        help? What does a ridge do to the eigenvalues of $S$, and why does that help?""",
        fault[0].upper() + fault[1:],
        solution=f"""
            The cause is that {fault}. So {direction}. A covariance with zero variance in some direction
            has no inverse. {more} A ridge is added to every diagonal entry, so every eigenvalue grows by
            that amount, and none is 0.""",
        rubric=[
            Criterion(f"Names the cause: {fault}.", "A list of possible causes, with none chosen."),
            Criterion(
                """Links the true cause to a variance or an eigenvalue of 0, or to rows of $S$ that are
                zero or dependent.""",
                "Only “it has no inverse” or “its determinant is 0”, or this link for a wrong cause.",
            ),
            Criterion(
                f"Says that more examples {'help' if cause == 'few' else 'do not help'}.",
                "“Perhaps”, or the opposite, even if it follows from a wrong cause.",
            ),
            Criterion(
                "Says that a ridge raises every eigenvalue, so that none is 0.",
                "Only “it regularizes”, or only “it is added to the diagonal”.",
            ),
        ],
        lines=6,
    )
    return Problem(text, [part])
