"""Problems for lesson 12: the least-squares line, where the zeros are, and what a chain implies.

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
    matrix,
    num,
    pick,
    require,
    vector,
)


@kind("Predicting a feature from the one before it", minutes=5, section="The least-squares line")
def least_squares_line(rng: Generator) -> Problem:
    first, second = pick(rng, [2, 4, 5, 8, 10]), pick(rng, range(3, 13))
    between = pick(rng, [-6, -4, -3, -2, 2, 3, 4, 6])
    mean, residual = rng.integers(4, 12, 2), pick(rng, [-4, -3, -2, 2, 3, 4])
    slope = between / first
    v = second - slope * between
    require(v > 0.5 and abs(slope) != 1)
    prediction = mean[1] + slope * residual

    text = rf"""
        Two features of one class have the mean $\mu = {vector(mean)}$ and the covariance

        $$S = {matrix([[first, between], [between, second]])}$$

        A Gaussian chain of order 1 predicts $x_2$ from $x_1$ with the least-squares line. It models $x_2$ as
        a Gaussian whose mean is this prediction."""
    beta = Number(
        r"What is the slope $\beta$ of the line?",
        slope,
        solution=rf"$\beta = S_{{12}} / S_{{11}} = {frac(between, first)} {equals(slope)}$.",
        mistakes={
            "This divides by the variance of $x_2$. It is the slope for predicting $x_1$.": between / second,
            "This is the correlation. The slope divides by the variance of $x_1$.": (
                between / np.sqrt(first * second)
            ),
            "The fraction is upside down.": first / between,
        },
    )
    variance = Number(
        "The prediction error is $x_2$ minus its prediction. What is the variance $v$ of this error?",
        v,
        solution=rf"$v = S_{{22}} - \beta S_{{12}} = {second} - {dot([slope], [between])} {equals(v)}$.",
        mistakes={
            "This is the whole variance of $x_2$. The line explains a part of it.": second,
            "The line explains this part of the variance. The prediction error has the rest.": second - v,
            "The explained part must be subtracted. A prediction lowers the variance.": 2 * second - v,
        },
    )
    predicted = Number(
        f"An example has $x_1 = {mean[0] + residual}$. Which value does the chain predict for $x_2$?",
        prediction,
        points=2,
        solution=rf"""
            The line works on residuals. Here $r_1 = {mean[0] + residual} - {mean[0]} = {residual}$, so it
            predicts $r_2 = \beta r_1 = {dot([slope], [residual])} {equals(slope * residual)}$. Add the mean
            of $x_2$: ${add_up([mean[1], slope * residual])} {equals(prediction)}$.""",
        mistakes={
            "This is the predicted residual. The mean of $x_2$ must be added.": slope * residual,
            "The mean of $x_1$ was not subtracted.": prediction + slope * mean[0],
            "This leaves out both means. The line works on residuals.": slope * (mean[0] + residual),
            "This slope divides by the variance of $x_2$. Divide by that of $x_1$.": (
                mean[1] + between / second * residual
            ),
        },
    )
    return Problem(text, [beta, variance, predicted])


@kind("Where the zeros are", minutes=5, section="Which matrix has the band?")
def where_the_zeros_are(rng: Generator) -> Problem:
    D, m = pick(rng, range(7, 13)), pick(rng, [2, 3, 4])
    lengths = np.arange(D, D - m - 1, -1)
    free = lengths.sum()
    band = 2 * free - D
    far = pick(rng, range(m + 1, min(m + 3, D)))

    def entry(symbol: str, lag: int) -> str:
        i = pick(rng, range(1, D - lag + 1))
        return f"row {i}, column {i + lag} of {symbol}"

    answer, in_covariance = entry("Λ", far), entry("Σ", far)
    at_edge, near = entry("Λ", m), entry("Σ", m)

    text = f"""
        One class is modeled by a Gaussian chain of order {m} on {D} features. No parameters are tied.
        The chain is one Gaussian, with the covariance Σ and the precision Λ, which is the inverse of Σ."""
    parameters = Number(
        "How many free parameters does Σ have? Do not count the means.",
        free,
        solution=f"""
            The chain is fixed by the main diagonal of Σ and the {m} diagonals above it:
            ${add_up(lengths)} = {free}$.""",
        mistakes={
            "This counts both sides of the diagonal. The matrix is symmetric.": band,
            "The first features have fewer predecessors, so the outer diagonals are shorter.": D * (m + 1),
            "This is the count for a full covariance.": D * (D + 1) // 2,
            "This is the count for a tied chain.": m + 1,
        },
    )
    zeros = Number(
        "How many entries, in Σ and Λ together, are 0 in every chain of this order? "
        "Count the entries on both sides of the diagonal.",
        D * D - band,
        solution=rf"""
            Correlation travels down the whole chain, so no entry of Σ has to be 0. In Λ, only the main
            diagonal and {m} diagonals on each side can differ from 0. They hold
            ${D} + 2 \cdot ({add_up(lengths[1:])}) = {band}$ entries. The other
            ${D * D} - {band} = {D * D - band}$ are 0.""",
        mistakes={
            "This counts zeros in both matrices. Only one of them has a band.": 2 * (D * D - band),
            "This counts the zeros on only one side of the diagonal.": (D * D - band) // 2,
            "This counts the entries inside the band. The zeros lie outside it.": band,
        },
    )
    which = Choice(
        "Which of these entries is 0 in every chain of this order?",
        answer,
        [answer, in_covariance, at_edge, near],
        solution=f"""
            The band is in the precision Λ. An entry of Λ is 0 when its row and column differ by more than
            the order, {m}. In {answer}, they differ by {far}.""",
        mistakes={
            "In the covariance, distant features are usually correlated by way of those between them.": (
                in_covariance
            ),
            "This entry is on the last diagonal of the band. One feature is in the other's context.": at_edge,
            "These two features are directly linked in the chain, so they are usually correlated.": near,
        },
    )
    return Problem(text, [parameters, zeros, which])


@kind("The covariance that a chain implies", minutes=5, section="Which matrix has the band?")
def implied_covariance(rng: Generator) -> Problem:
    deviations = np.array([pick(rng, [1, 2, 3]), pick(rng, [2, 5]), pick(rng, [2, 4, 5])])
    left, right = pick(rng, [-0.6, -0.5, 0.4, 0.5, 0.6, 0.8]), pick(rng, [-0.5, 0.4, 0.5, 0.6, 0.8])
    measured = round(left * right + pick(rng, [-0.2, 0.2]), 1)
    S = np.array([[1, left, measured], [left, 1, right], [measured, right, 1]]) * np.outer(
        deviations, deviations
    )
    ends = deviations[0] * deviations[2]
    implied = left * right * ends

    text = rf"""
        We measure this covariance on three features of one class:

        $$S = {matrix(S)}$$

        From $S$ we fit a Gaussian chain of order 1, with no ridge and no tying. It predicts $x_2$ from $x_1$,
        and $x_3$ from $x_2$. The fitted chain is one Gaussian, with a covariance $\Sigma$ of its own."""
    correlation = Number(
        "What is the measured correlation of $x_2$ and $x_3$?",
        right,
        solution=rf"""
            Divide their covariance by both standard deviations:
            ${frac(S[1, 2], dot(deviations[1:2], deviations[2:]))} {equals(right)}$.""",
        mistakes={
            "This is their covariance. It must be divided by both standard deviations.": S[1, 2],
            "This divides by the variances. Divide by the standard deviations.": S[1, 2] / S[1, 1] / S[2, 2],
        },
    )
    covariance = Number(
        r"What is $\Sigma_{13}$, the covariance of $x_1$ and $x_3$ in the fitted chain?",
        implied,
        points=2,
        solution=rf"""
            The chain keeps the variances, and the covariances of neighbors. It never uses $S_{{13}}$.
            The correlation of $x_1$ and $x_2$ is ${frac(S[0, 1], dot(deviations[:1], deviations[1:2]))}
            {equals(left)}$. In the chain, $x_1$ reaches $x_3$ only by way of $x_2$, so their correlation is
            the product ${dot([left], [right])} {equals(left * right)}$. Multiply it by their standard
            deviations:

            $$\Sigma_{{13}} = {num(left * right)} \cdot {deviations[0]} \cdot {deviations[2]}
            {equals(implied)}$$""",
        mistakes={
            "The zero is in the precision. In the covariance, $x_1$ reaches $x_3$ by way of $x_2$.": 0,
            "This is the measured entry. A chain of order 1 does not use it.": S[0, 2],
            "This is their correlation in the chain. Multiply it by both standard deviations.": left * right,
            "This multiplies two covariances. It is the correlations that multiply.": S[0, 1] * S[1, 2],
        },
    )
    return Problem(text, [correlation, covariance])


@kind("What does this zero say?", minutes=4, section="What a zero means")
def explain_the_zero(rng: Generator) -> Problem:
    lower = np.eye(3) + np.diag([pick(rng, [-2, -1, 1, 2]), pick(rng, [-2, -1, 1, 2])], k=-1)
    order = rng.permutation(3) if pick(rng, [True, False]) else np.arange(3)
    banded = (lower @ lower.T)[np.ix_(order, order)]
    dense = np.linalg.inv(banded).round()
    i, j = np.argwhere(banded == 0)[0] + 1
    pair, third = f"$x_{i}$ and $x_{j}$", f"$x_{6 - i - j}$"
    in_precision = pick(rng, [True, True, False])
    covariance, precision = (dense, banded) if in_precision else (banded, dense)
    is_chain = precision[0, 2] == 0
    outright = f"{pair} are {'not ' if in_precision else ''}independent"
    given = f"they are {'' if in_precision else 'not '}independent given {third}"
    entries = [
        rf"$\Sigma_{{{i}{j}}} = {num(covariance[i - 1, j - 1])}$",
        rf"$\Lambda_{{{i}{j}}} = {num(precision[i - 1, j - 1])}$",
    ]
    chain = rf"""
        it is {"" if is_chain else "not "}a first-order chain, because
        $\Lambda_{{13}} = {num(precision[0, 2])}$"""
    text = rf"""
        Three features are jointly Gaussian, with this covariance and this precision:

        $\Sigma = {matrix(covariance)}$ and $\Lambda = {matrix(precision)}$"""
    part = Written(
        f"""Are {pair} independent? Are they independent once we know {third}? Is this Gaussian a first-order
        chain in the order $x_1, x_2, x_3$? For each answer, name the entry that decides it.""",
        f"{outright}; {given}; {'a' if is_chain else 'no'} chain",
        solution=f"""
            A zero in the covariance means independence. Here {entries[0]}, so {outright}. A zero in the
            precision means independence given all the other features. Here {entries[1]}, so {given}.

            In a first-order chain, $x_1$ adds nothing about $x_3$ once we know $x_2$. So the precision
            must be zero outside its three middle diagonals. Therefore {chain}.""",
        rubric=[
            Criterion(
                f"Says that {outright}, because {entries[0]}.",
                "No entry named, or an entry of the precision.",
            ),
            Criterion(
                f"Says that {given}, because {entries[1]}.", "No entry named, or an entry of the covariance."
            ),
            Criterion(
                f"Says that {chain}. An argument from the band of the precision also counts.",
                "No reason, or an argument from the band of the covariance.",
            ),
        ],
        lines=4,
    )
    return Problem(text, [part])
