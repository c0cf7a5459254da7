"""Problems for lesson 22: the perceptron, the margin of an SVM, and the score of a kernel machine.

The questions that need words come last.
"""

import numpy as np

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
    linear,
    listed,
    num,
    pick,
    require,
    step,
    table,
    vector,
)

NAMES = ["A", "B", "C", "D"]


def signed(label: int) -> str:
    return f"${label:+d}$"


@kind("One pass of the perceptron", minutes=5, section="The perceptron")
def perceptron_pass(rng: Generator) -> Problem:
    X, y = rng.integers(-3, 4, (4, 2)), rng.permutation([-1, -1, 1, 1])
    query = rng.choice([-2, -1, 1, 2, 3], 2)
    require(len({tuple(x) for x in X}) == 4 and X.any(axis=1).all())

    w, b, rows = np.zeros(2, dtype=int), 0, []
    corrections = 0
    for name, x, label in zip(NAMES, X, y, strict=True):
        lead = label * (w @ x + b)
        if lead <= 0:
            w, b = w + label * x, b + label
            corrections += 1
        rows.append([name, lead, "yes" if lead <= 0 else "no", f"${vector(w)}$", b])
    require(corrections in (2, 3))
    score, always = w @ query + b, y @ X

    given = [[name, *x, signed(label)] for name, x, label in zip(NAMES, X, y, strict=True)]
    text = rf"""
        A perceptron has the score $s = w \cdot x + b$, and starts with $w = (0, 0)$ and $b = 0$. It makes
        one pass: it visits each of these examples once, in the order A, B, C, D.
        {table(["example", "$x_1$", "$x_2$", "label $y$"], given)}
        The lead of an example is its label times its score, $y\,s$. If the lead is 0 or negative, the
        perceptron adds $y\,x$ to $w$ and adds $y$ to $b$, before it visits the next example."""
    every_time = (
        "This corrects the weights at every example. An example with a positive lead changes nothing."
    )
    never = "A lead of exactly 0 needs a correction too. Otherwise the weights stay at 0."
    worked = table(["example", "lead", "correction", "$w$ after", "$b$ after"], rows)
    weight = Number(
        "What is $w_1$, the first entry of $w$, after the pass?",
        w[0],
        points=2,
        solution=f"Compute each lead with the weights that the previous example left.{worked}",
        mistakes={every_time: always[0], never: 0},
    )
    new = Number(
        f"After the pass, what is the score of the new point ${vector(query)}$?",
        score,
        solution=f"""
            The pass corrects the weights at {listed(row[0] for row in rows if row[2] == "yes")}. It ends with
            $w = {vector(w)}$ and $b = {b}$. So $s = {add_up([dot(w, query), b])} = {score}$.""",
        mistakes={
            every_time: always @ query,
            "The bias was left out of the score.": score - b if b != 0 else None,
            never: 0,
        },
    )
    return Problem(text, [weight, new])


@kind("Which example changes the border?", minutes=6, section="Support vectors")
def support_vectors(rng: Generator) -> Problem:
    length = pick(rng, [0.25, 0.5, 2, 2.5])
    w = length * rng.permutation([0.6, 0.8]) * rng.choice([-1, 1], 2)
    b = pick(rng, [-1, -0.5, 0.5, 1])
    reach = 8 if length < 1 else 3
    points = rng.permutation(np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach)
    sizes = np.abs(points @ w + b)
    outside, inside = points[(sizes > 1.05) & (sizes < 5)], points[(sizes > 0.05) & (sizes < 0.95)]

    # The example that matters lies either inside the margin, or beyond it on the wrong side.
    wrong_side = pick(rng, [True, False])
    order = rng.permutation(4)
    X = np.vstack([outside[3] if wrong_side else inside[0], outside[:3]])[order]
    changer, scores = order.argmin(), X @ w + b
    y = np.sign(scores).astype(int)
    if wrong_side:
        y[changer] *= -1
    leads = y * scores
    require(len(set(y)) == 2 and np.diff(np.sort(np.abs(scores))).min() > 0.01)
    nearest, lowest, distance = np.abs(scores).argmin(), scores.argmin(), abs(scores[0]) / length

    given = [[name, *x, signed(label)] for name, x, label in zip(NAMES, X, y, strict=True)]
    text = rf"""
        A linear SVM has found the line with the widest margin between two classes. Its score is
        $s = w \cdot x + b$, with $w = {vector(w)}$ and $b = {b}$. The lead of an example is its label times
        its score, $y\,s$. The support vectors have a lead of exactly 1, and all other training examples have
        a larger lead. Here are four new examples, which are not in the training set.
        {table(["example", "$x_1$", "$x_2$", "label $y$"], given)}"""
    norm = rf"\lVert w \rVert = \sqrt{{{factor(w[0])}^2 + {factor(w[1])}^2}} = {length}"
    margin = Number(
        "What is the margin, that is, the distance from the line to the nearest training example?",
        1 / length,
        solution=f"""
            A distance is a lead divided by the length of $w$, which is ${norm}$. The smallest lead is 1,
            so the margin is ${frac(1, length)} {equals(1 / length)}$.""",
        mistakes={
            "This is the length of $w$. Divide the smallest lead by it.": length,
            "This is the distance between the two edges of the margin. Measure from the line.": 2 / length,
        },
    )
    away = Number(
        "How far is A from the line? Give a positive number.",
        distance,
        solution=f"""
            The score of A is ${add_up([dot(w, X[0]), b])} {equals(scores[0])}$.
            Divide its absolute value by the length of $w$:
            ${frac(abs(scores[0]), length)} {equals(distance)}$.""",
        mistakes={
            "This is the size of the score. Divide it by the length of $w$.": abs(scores[0]),
            "This divides by the squared length of $w$. The square root is missing.": distance / length,
            "The bias was left out.": abs(scores[0] - b) / length,
        },
    )
    changes = Choice(
        """We add just one of the four examples to the training set. Assume that the classes can still be
        separated by some line. We train the SVM again. Which example makes its line change?""",
        NAMES[changer],
        NAMES,
        ordered=True,
        points=2,
        solution=f"""
            An example with a lead above 1 lies outside the margin on its own side, and changes nothing.
            {table(["example", "score", "lead"], zip(NAMES, scores, leads, strict=True))}
            Only {NAMES[changer]} has a lead below 1. It lies
            {"on the wrong side of the line" if wrong_side else "on its own side, but inside the margin"}.""",
        mistakes={
            "This example is nearest to the line, but it lies outside the margin on its own side.": (
                NAMES[nearest] if nearest != changer else None
            ),
            "This example has the lowest score. But what counts is the lead, the score times the label.": (
                NAMES[lowest] if lowest not in (changer, nearest) else None
            ),
        },
    )
    return Problem(text, [margin, away, changes])


@kind("The score of a kernel machine", minutes=6, section="The Gaussian kernel")
def kernel_score(rng: Generator) -> Problem:
    query, width = rng.integers(2, 6, 2), pick(rng, [2, 3])
    offsets = rng.integers(-3, 4, (3, 2))
    y, alpha = rng.permutation([1, -1, pick(rng, [1, -1])]), rng.choice([0.5, 1, 2, 3], 3, replace=False)
    b = pick(rng, [-0.5, -0.2, 0.2, 0.5])

    squared, divisor = (offsets**2).sum(axis=1), 2 * width**2
    require(len(set(squared)) == 3 and squared.min() > 0)
    K = step(np.exp(-squared / divisor))
    score = (alpha * y) @ K + b

    header = ["example", "$x_1$", "$x_2$", "label $y$", r"weight $\alpha$"]
    given = [[NAMES[n], *(query + offsets[n]), signed(y[n]), alpha[n]] for n in range(3)]
    text = rf"""
        A kernel machine has the bias $b = {b}$, and keeps these three support vectors.
        {table(header, given)}
        It uses the Gaussian kernel with the width $\sigma = {width}$:

        $$K(x, z) = \exp\left(-\frac{{\lVert x - z \rVert^2}}{{2\sigma^2}}\right)$$

        The score is a sum with one term for each support vector, plus the bias. A new point
        is ${vector(query)}$."""
    similarity = Number(
        "What is the value of the kernel for A and the new point?",
        K[0],
        places=3,
        solution=rf"""
            The squared distance is ${factor(offsets[0, 0])}^2 + {factor(offsets[0, 1])}^2 = {squared[0]}$,
            and $2\sigma^2 = {divisor}$. So $K = \exp(-{squared[0]}/{divisor}) {equals(K[0])}$.""",
        mistakes={
            "This uses the distance. The kernel needs the squared distance.": (
                np.exp(-np.sqrt(squared[0]) / divisor)
            ),
            "The width was not squared.": np.exp(-squared[0] / (2 * width)),
            "The minus sign is missing. This kernel is never above 1.": np.exp(squared[0] / divisor),
        },
    )
    worked = table(["example", "squared distance", "$K$"], zip(NAMES[:3], squared, K, strict=True))
    total = Number(
        "What is the score of the new point?",
        score,
        places=2,
        points=2,
        solution=rf"""
            Compute the kernel between each support vector and the new point.
            {worked}
            Multiply each value by $\alpha\,y$, and add the bias:
            $s = {add_up([dot(alpha * y, K), b])} \approx {num(score, 3)}$.""",
        mistakes={
            "The bias was left out.": score - b,
            "The labels were left out. An example with a negative label lowers the score.": alpha @ K + b,
            "The weights of the examples were left out.": y @ K + b,
        },
    )
    return Problem(text, [similarity, total])


@kind("Sketch the widest margin", minutes=6, section="Support vectors")
def sketch_margin(rng: Generator) -> Problem:
    center = rng.integers(-1, 2, size=2)
    across = np.array(pick(rng, [(1, 0), (0, 1), (2, 0), (0, 2), (1, 1), (1, -1)])) * pick(rng, [-1, 1])
    w = across / (across @ across)
    b = -w @ center
    others = rng.integers(-4, 5, size=(3, 2))
    leads = (others @ w + b) * [1, -1, pick(rng, [-1, 1])]
    require(leads.min() >= 1.5 and len(np.unique(others, axis=0)) == 3)
    X = np.vstack([center + across, center - across, others])
    order = rng.permutation(5)
    points = dict(zip("PQRST", X[order], strict=True))
    positive = [name for name, point in points.items() if point @ w + b > 0]
    supports = [name for name, index in zip(points, order, strict=True) if index < 2]
    removed = pick(rng, list(points))
    if removed in supports:
        outcome = f"""
            the border changes, because {removed} is a support vector, and a wider margin is possible
            without it"""
    else:
        outcome = f"the border stays, because {removed} is no support vector: it lies outside the margin"
    change = "changes" if removed in supports else "stays"
    located = {name: f"{name} = ${vector(point)}$" for name, point in points.items()}
    along = np.array([across[1], -across[0]])
    text = f"""
        Class $+1$ has the points {listed(located[name] for name in positive)}. Class $-1$
        has {listed(located[name] for name in points if name not in positive)}. A linear SVM finds the
        border with the widest margin."""
    part = Written(
        f"""Draw this border, and name the support vectors. Derive the $w$ and $b$ that give them
        $y\\,(w^\\top x + b) = 1$, where $y$ is their label.
        Explain whether the border changes if we remove {removed} and train again.""",
        f"Support vectors {listed(supports)}; $w = {vector(w)}$, $b = {num(b)}$; the border {change}",
        solution=rf"""
            The nearest pair from different classes is {listed(supports)}. Their perpendicular bisector
            passes through ${vector(center)}$, and all other points lie farther from it. So it is the
            border, and these two are the support vectors.

            $w$ points along ${vector(across)}$, toward class $+1$. The score must rise by 1 over this
            step, so $w = {vector(w)}$. The score is 0 at ${vector(center)}$, so $b = {num(b)}$.

            If we remove {removed}, {outcome}.""",
        rubric=[
            Criterion(
                f"""Draws the line through ${vector(center)}$ and ${vector(center + along)}$, to within
                half a square.""",
                "Another line that separates the classes.",
            ),
            Criterion(
                f"Names or circles exactly {listed(supports)} as support vectors.", "More points, or fewer."
            ),
            Criterion(
                f"""Finds $w = {vector(w)}$ and $b = {num(b)}$, or writes the score ${linear(w, b)}$.""",
                "Another multiple of them, or the opposite sign.",
            ),
            Criterion(
                f"""Says that {outcome}. Saying whether it is a support vector is reason enough. The
                conclusion that follows from the student's own support vectors also earns this.""",
                "A yes or no with no reason.",
            ),
        ],
        lines=6,
        axes=Axes(
            range(-5, 6), range(-5, 6), given=points, curves=[[center - 12 * along, center + 12 * along]]
        ),
    )
    return Problem(text, [part])
