"""Problems for lesson 06: scores and the softmax, a border, and what a convex region must contain.

The questions that need words come last.
"""

import matplotlib.axes
import numpy as np
from scipy.spatial.distance import pdist

from lecture_lib import plots
from lecture_lib.problems import (
    Axes,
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


@kind("Scores, the winner and the softmax", minutes=7, section="Scores are not probabilities")
def scores(rng: Generator) -> Problem:
    names = ["cat", "dog", "ship"]
    W, x = rng.integers(-2, 3, (3, 4)), rng.permutation([pick(rng, [0, 1]), *rng.integers(1, 4, 3)])
    s = rng.choice(5, 3, replace=False) - rng.integers(0, 3)  # Close scores give a softmax worth computing.

    unbiased = W @ x
    b = s - unbiased
    winner = s.argmax()
    require(b.all() and np.abs(b).max() <= 6 and len(set(unbiased)) == 3 and unbiased.argmax() != winner)
    powers = step(np.exp(s))
    p = powers[winner] / step(powers.sum())

    text = rf"""
        A linear classifier computes the scores $s = Wx + b$ for the classes cat, dog and ship, in this order.
        The image $x$ has four pixels.

        $$W = {matrix(W)}$$

        $$b = {matrix(b[:, None])} \qquad x = {matrix(x[:, None])}$$"""
    first = Number(
        "What is the score of cat?",
        s[0],
        solution=f"""
            Multiply the first row of $W$ by $x$: ${dot(W[0], x)} = {unbiased[0]}$.
            Then add the bias: ${add_up([unbiased[0], b[0]])} = {s[0]}$.""",
        mistakes={
            "The bias is left out.": unbiased[0],
            "The bias is subtracted. Add it.": unbiased[0] - b[0],
        },
    )
    predicted = Choice(
        "Which class does the classifier predict?",
        names[winner],
        names,
        ordered=True,
        solution=f"""
            The class with the highest score wins.
            {table(["", *names], [["$Wx$", *unbiased], ["$b$", *b], ["score", *s]])}""",
        mistakes={"This class wins only if the bias is left out.": names[unbiased.argmax()]},
    )
    softmax = Number(
        "The softmax turns the scores into three numbers between 0 and 1. What is the largest of them?",
        p,
        places=2,
        points=2,
        solution=f"""
            The largest score gets the largest softmax. The exponentials of the three scores are about
            {listed(num(power, 3) for power in powers)}.

            $${frac(f"e^{{{s[winner]}}}", add_up(f"e^{{{score}}}" for score in s))} {equals(p)}$$""",
        mistakes={
            "This is the softmax of $Wx$. The bias is left out.": (
                np.exp(unbiased).max() / np.exp(unbiased).sum()
            ),
            "This divides the score by the sum of the scores. Take their exponentials first.": (
                s[winner] / s.sum() if s.sum() else None
            ),
        },
    )
    return Problem(text, [first, predicted, softmax])


@kind("The border between two classes", minutes=5, section="Second half: geometry")
def border(rng: Generator) -> Problem:
    W, b = rng.choice([-3, -2, -1, 1, 2, 3, 4], (2, 2)), rng.choice([-6, -4, -3, -2, -1, 1, 2, 3, 5], 2)
    height, point = pick(rng, [-2, -1, 1, 2, 3]), rng.choice([-2, -1, 1, 2, 3], 2)

    w = W[0] - W[1]
    require(w.all())
    rest = W[:, 1] * height + b  # Each score's terms without the first feature.
    crossing = (rest[1] - rest[0]) / w[0]
    require(float(2 * crossing).is_integer())
    at_point = W @ point + b
    bias = at_point[0] - W[1] @ point

    def term(weight: int, feature: str) -> str:
        return {1: "", -1: "-"}.get(weight, str(weight)) + feature

    def score(c: int) -> str:
        return add_up([term(W[c, 0], "x_1"), term(W[c, 1], "x_2"), b[c]])

    text = f"""
        A linear classifier for points $(x_1, x_2)$ has two classes, A and B. It predicts the class with the
        higher score:

        $$s_A = {score(0)}$$

        $$s_B = {score(1)}$$"""
    where = Number(
        f"At which $x_1$ does the border between the two classes cross the line $x_2 = {height}$?",
        crossing,
        points=2,
        solution=f"""
            On the border, the two scores are equal. With $x_2 = {height}$, that is
            ${add_up([term(W[0, 0], "x_1"), rest[0]])} = {add_up([term(W[1, 0], "x_1"), rest[1]])}$.
            Solving this gives $x_1 {equals(crossing)}$.""",
        mistakes={
            "Here the score of A is zero. The border lies where the two scores are equal.": -rest[0]
            / W[0, 0],
            "Here the score of B is zero. The border lies where the two scores are equal.": -rest[1]
            / W[1, 0],
            "The biases are left out.": -w[1] * height / w[0],
        },
    )
    moved = Number(
        f"We replace the bias of B, so that the border passes through the point ${vector(point)}$. "
        "Nothing else changes. What is the new bias of B?",
        bias,
        points=2,
        solution=f"""
            At this point, A has the score ${dot(W[0], point)} + {factor(b[0])} = {at_point[0]}$.
            Without its bias, B has ${dot(W[1], point)} = {W[1] @ point}$. The scores must be equal, so the
            new bias is ${at_point[0]} - {factor(W[1] @ point)} = {bias}$.""",
        mistakes={
            "This is the change of the bias. The question asks for its new value.": bias - b[1],
            "This makes the score of B zero at the point. It must equal the score of A.": -W[1] @ point,
            "The bias of A is left out.": bias - b[0],
        },
    )
    return Problem(text, [where, moved])


@kind("What a linear classifier must predict", minutes=3, section="Second half: geometry")
def certain_point(rng: Generator) -> Problem:
    names, C = ["P", "Q", "R", "S"], pick(rng, [3, 4, 5, 6, 7, 8, 10])
    grid = np.indices((9, 9)).reshape(2, -1).T + 1
    corners = rng.choice(grid, 3, replace=False)

    # How far each point of the grid lies inside the triangle of the dots. Outside, the depth is negative.
    sides = np.roll(corners, -1, axis=0) - corners
    inward = sides[:, ::-1] * [-1, 1] * np.sign(sides[0, 0] * sides[1, 1] - sides[0, 1] * sides[1, 0])
    depth = (((grid[:, None] - corners) * inward).sum(axis=2) / np.hypot(*sides.T)).min(axis=1)
    within, beyond = grid[depth > 0.55], grid[(depth < -0.55) & (depth > -2.1)]
    require(len(within) >= 1 and len(beyond) >= 3)
    order = rng.permutation(4)
    candidates = np.vstack([rng.choice(within), rng.choice(beyond, 3, replace=False)])[order]
    to_dots = ((candidates[:, None] - corners) ** 2).sum(axis=2).min(axis=1)
    require(pdist(candidates).min() > 1.2 and np.sum(to_dots == to_dots.min()) == 1)
    inside, closest = names[order.argmin()], names[to_dots.argmin()]

    def draw(ax: matplotlib.axes.Axes) -> None:
        ax.plot(*corners.T, "o", color="black", markersize=10)
        ax.plot(*candidates.T, "s", color="black", markerfacecolor="white", markersize=8)
        for name, candidate in zip(names, candidates, strict=True):
            ax.annotate(name, candidate, xytext=(6, 5), textcoords="offset points", weight="bold")
        ax.set(xlim=(0, 10), ylim=(0, 10), xticks=range(11), yticks=range(11), xlabel="x₁", ylabel="x₂")
        ax.grid()

    places = listed(f"{name} at {vector(point)}" for name, point in zip(names, candidates, strict=True))
    alt = f"A grid with black dots at {listed(map(vector, corners))}, and with the squares {places}."
    panel = plots.Panel("Three dots and four squares", alt, draw, (3, 3), (0.7, 0.6, 0.15))
    text = f"""
        A linear classifier computes the scores $Wx + b$ for {C} classes from two features. One of the
        classes is cat. We do not know $W$ or $b$. We only know that cat has the highest score at each of the
        three black dots."""
    parameters = Number(
        "How many parameters does the classifier have, in $W$ and $b$ together?",
        C * 3,
        solution=rf"""
            Each class has a weight for each of the two features, and one bias:
            ${C} \cdot (2 + 1) = {C * 3}$.""",
        mistakes={
            "This counts only the weights. The biases are parameters too.": C * 2,
            "This counts a single bias. Each class has its own.": C * 2 + 1,
        },
    )
    certain = Choice(
        "At which of the four squares is it certain that the classifier predicts cat?",
        inside,
        names,
        ordered=True,
        points=2,
        solution=f"""
            The region of a class is convex: it contains the straight path between any two of its points. So
            the region of cat contains the whole triangle between the three dots, and {inside} lies in it.
            Each other square lies outside, where a straight border could separate it from all three dots.""",
        mistakes={
            "This square is the nearest to a dot, but a straight border may still run between them.": (
                closest
            ),
        },
    )
    return Problem(text, [parameters, certain], picture=lambda: plots.Picture(panel), alt=alt)


@kind("Find the weights, or show that there are none", minutes=6, section="Second half: geometry")
def linear_or_not(rng: Generator) -> Problem:
    center, u, v = rng.integers(-1, 2, size=2), rng.integers(-3, 4, size=2), rng.integers(-3, 4, size=2)
    require(abs(u[0] * v[1] - u[1] * v[0]) >= 4)
    corners = np.array([center + u, center + v, center - u, center - v])
    separable = pick(rng, [True, False])
    zeros, ones = (corners[:2], corners[2:]) if separable else (corners[::2], corners[1::2])
    text = f"""
        Class 0 has the points P = ${vector(zeros[0])}$ and Q = ${vector(zeros[1])}$. Class 1 has
        R = ${vector(ones[0])}$ and S = ${vector(ones[1])}$. A linear classifier predicts class 1 where
        $w \\cdot x + b > 0$, and class 0 elsewhere."""
    if separable:
        side = u - v
        w = np.array([-side[1], side[0]]) // np.gcd(*side)
        w = -w * np.sign(w @ u)
        b = -w @ center
        answer = f"Yes, for example $w = {vector(w)}$ and $b = {b}$"
        solution = f"""
            Yes. The line through ${vector(center)}$ that is parallel to PQ separates the classes. It has
            $w = {vector(w)}$ and $b = {b}$. The scores of P, Q, R and S are
            {listed(corners @ w + b)}. So only R and S have a positive score."""
        curves = [np.array([center - 9 * side, center + 9 * side])]
        rubric = [
            Criterion(
                "Answers yes, and draws a line with P and Q on one side, R and S on the other.", "A bare yes."
            ),
            Criterion(
                "Gives $w$ and $b$ whose line separates the classes. Many are right, so put in the points.",
                "A drawn line with no numbers.",
            ),
            Criterion(
                "With these $w$ and $b$, R and S have positive scores, and P and Q do not.",
                "The right line with the two classes swapped.",
            ),
            Criterion(
                "Computes all four scores correctly from the student's own $w$ and $b$.",
                "Fewer than four scores, or “one can see it”.",
            ),
        ]
    else:
        answer = f"No: PQ and RS cross at ${vector(center)}$"
        solution = f"""
            No. Each region of a linear classifier is convex: it contains the straight path between any two
            of its points. So all of PQ would be class 0, and all of RS class 1. But both segments contain
            the point ${vector(center)}$, which cannot have two classes."""
        curves = [zeros, ones]
        rubric = [
            Criterion("Answers no, and gives some reason or drawing.", "A bare no."),
            Criterion(
                """Says that each class's region is convex (a half plane). Or writes the four inequalities
                that $w$ and $b$ must satisfy.""",
                "Only “the border is a straight line”.",
            ),
            Criterion(
                f"""Draws or states that PQ and RS cross, or share their midpoint ${vector(center)}$. Or adds
                the two inequalities of each class.""",
                "A few lines that were tried and failed, or only the name XOR.",
            ),
            Criterion(
                "States the contradiction: one point would have both classes, or one sum both signs.",
                "“So it is impossible”, without saying what contradicts what.",
            ),
        ]
    part = Written(
        """Can it classify all four points correctly? If so, draw a border, give its $w$ and $b$, and
        compute the four scores. If not, prove that no $w$ and $b$ can.""",
        answer,
        solution=solution,
        rubric=rubric,
        axes=Axes(
            range(-4, 5), range(-4, 5), given=dict(zip("PQRS", [*zeros, *ones], strict=True)), curves=curves
        ),
    )
    return Problem(text, [part])
