"""Problems for lesson 02: a vote, bytes that wrap around, and the borders of 1-NN.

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
    equals,
    factor,
    frac,
    kind,
    linear,
    listed,
    num,
    pick,
    require,
    table,
    vector,
)


@kind("The nearest neighbor, and a vote", minutes=6, section="Let the neighbors vote")
def vote(rng: Generator) -> Problem:
    names, classes = np.array(list("ABCDEF")), ["class 0", "class 1", "class 2"]
    X, y = rng.integers(0, 10, (6, 2)), rng.permutation([0, 0, 1, 1, 2, pick(rng, [0, 1, 2])])
    y = rng.permutation(3)[y]
    query, k = rng.integers(2, 8, 2), pick(rng, [3, 3, 4])

    differences = X - query
    distances = np.abs(differences).sum(axis=1)
    order = distances.argsort(kind="stable")
    ranked = distances[order]
    require(0 < ranked[0] < ranked[1] and ranked[k - 1] < ranked[k] and len(np.unique(X, axis=0)) == 6)
    votes = np.bincount(y[order[:k]], minlength=3)
    nearest, winner = order[0], votes.argmax()
    is_tied = np.sum(votes == votes.max()) > 1
    require(winner != y[nearest] or rng.random() < 0.25)  # The vote should usually matter.
    require(not is_tied or rng.random() < 0.3)  # Ties favor class 0.
    require(differences[0].prod() < 0)  # So that the absolute value matters for A.

    rows = [["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]], ["class", *y]]
    text = f"""
        A nearest neighbor classifier uses the L1 distance, and has these six training points.
        {table(["point", *names], rows)}
        It classifies the new point ${vector(query)}$. A tied vote goes to the smallest class number."""
    distance = Number(
        "What is the distance from the new point to A?",
        distances[0],
        solution=f"""
            L1 adds up the absolute differences:
            $|{X[0, 0]} - {query[0]}| + |{X[0, 1]} - {query[1]}| = {add_up(np.abs(differences[0]))}
            = {distances[0]}$.""",
        mistakes={
            "The differences have opposite signs and partly cancel. Take absolute values before adding.": (
                abs(differences[0].sum())
            ),
            "This adds the squares of the differences. L1 adds their absolute values.": (
                (differences[0] ** 2).sum()
            ),
            "This is the mean of the absolute differences. L1 is their sum.": distances[0] / 2,
        },
    )
    single = Choice(
        "Which class does the classifier predict with $k = 1$?",
        classes[y[nearest]],
        classes,
        ordered=True,
        solution=f"""
            Find the distance to every training point.
            {table(["point", *names], [["distance", *distances]])}
            The nearest point is {names[nearest]}, which has {classes[y[nearest]]}.""",
    )
    if is_tied:
        outcome = f"The vote is tied, and the smallest of the tied class numbers is {winner}."
    else:
        outcome = f"Class {winner} has the most votes."
    cause = "This is the class of the nearest point. But all the neighbors vote, and each has one vote."
    if is_tied and votes[y[nearest]] == votes.max():
        cause = "This breaks the tie by the nearest point. The text gives another rule for ties."
    several = Choice(
        f"Which class does the classifier predict with $k = {k}$?",
        classes[winner],
        classes,
        ordered=True,
        points=2,
        solution=f"""
            The {k} nearest points are {listed(names[order[:k]])}, at the distances {listed(ranked[:k])}.
            Their classes are {listed(y[order[:k]])}. {outcome}""",
        mistakes={cause: classes[y[nearest]] if y[nearest] != winner else None},
    )
    return Problem(text, [distance, single, several])


@kind("The L1 distance between images of bytes", minutes=4, section="A wrong answer with no error")
def wraparound(rng: Generator) -> Problem:
    a = 10 * rng.integers(4, 22, 4)
    b = a + 10 * rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 4)

    differences = a - b
    require(np.sum(differences < 0) in (1, 2))
    true, wrapped = np.abs(differences), differences % 256
    additions = listed(f"${d} + 256 = {d + 256}$" for d in np.unique(differences) if d < 0)

    text = f"""
        Two tiny images `a` and `b` have four pixels each. Both are NumPy arrays of the type `uint8`,
        which holds the whole numbers from 0 to 255.
        {table(["pixel", 1, 2, 3, 4], [["`a`", *a], ["`b`", *b]])}"""
    distance = Number(
        "What is the true L1 distance between the two images?",
        true.sum(),
        solution=f"""
            The differences $a_i - b_i$ are {listed(differences)}. Add their absolute values:
            ${add_up(true)} = {true.sum()}$.""",
        mistakes={
            "Differences of opposite signs have canceled. Take absolute values before adding.": (
                abs(differences.sum())
            ),
            "This is the mean of the absolute differences. L1 is their sum.": true.mean(),
        },
    )
    computed = Number(
        "What does `np.abs(a - b).sum()` return? The subtraction is done in `uint8`, "
        "but `sum` uses a larger type, which can hold the total.",
        wrapped.sum(),
        points=2,
        solution=f"""
            A `uint8` cannot be negative, so a negative difference wraps around and gains 256: {additions}.
            Then `np.abs` finds nothing to change, and the sum is ${add_up(wrapped)} = {wrapped.sum()}$.""",
        mistakes={
            "This is the true distance. But a negative difference wraps around before `np.abs` sees it.": (
                true.sum()
            ),
            "This adds 255 to a negative difference. A `uint8` has 256 values, so −1 becomes 255.": (
                (differences % 255).sum()
            ),
            "This turns a negative difference into 0. NumPy wraps around instead.": differences.clip(0).sum(),
            "This is the result for `b - a`. In `uint8`, the order of the subtraction matters.": (
                (-differences % 256).sum()
            ),
        },
    )
    return Problem(text, [distance, computed])


@kind("The borders of 1-NN, and the points that they depend on", minutes=5, section="Decision regions")
def borders(rng: Generator) -> Problem:
    N = pick(rng, [6, 7, 8])
    names = list("ABCDEFGH")[:N]
    x, y = np.cumsum(rng.integers(1, 5, N)), rng.integers(0, 2, N)

    changes = np.flatnonzero(y[:-1] != y[1:])  # A border lies between point i and point i + 1.
    middles = (x[changes] + x[changes + 1]) / 2
    spare = [i for i in range(N) if i not in changes and i - 1 not in changes]
    islands = [i for i in range(N) if i in changes and i - 1 in changes]
    require(len(spare) == 1)
    require(0 < spare[0] < N - 1 or rng.random() < 0.5)  # Otherwise it would mostly be a point at an end.
    left, right = changes[-1], changes[-1] + 1

    text = f"""
        A 1-NN classifier has a single feature $x$, and these {N} training points.
        The distance between two points is the absolute difference of their values of $x$.
        {table(["point", *names], [["$x$", *x], ["class", *y]])}"""
    count = Number(
        "A border is a value of $x$ at which the predicted class changes. How many borders are there?",
        len(changes),
        solution=f"""
            The nearest point changes halfway between two adjacent points. The prediction changes there only
            if their classes differ: {listed(f"{names[i]}–{names[i + 1]}" for i in changes)}.""",
        mistakes={
            "This counts the regions. A line with $n$ borders has $n + 1$ regions.": len(changes) + 1,
            "This counts every gap. There is no border between two points of the same class.": N - 1,
        },
    )
    last = Number(
        "At which $x$ is the rightmost border?",
        middles[-1],
        solution=f"""
            It lies halfway between {names[left]} and {names[right]}, at
            ${frac(f"{x[left]} + {factor(x[right])}", 2)} {equals(middles[-1])}$.""",
        mistakes={
            "This is a training point. The border lies where two training points are equally near.": x[right],
            "This is half the gap between two points. Add it to the position of the left one.": (
                (x[right] - x[left]) / 2
            ),
        },
    )
    removable = Choice(
        "Which training point can you remove, so that the prediction stays the same at every $x$?",
        names[spare[0]],
        names,
        ordered=True,
        points=2,
        solution=f"""
            The borders are at {listed(map(num, middles))}. Each depends on the two points next to it, and
            moves or vanishes if one of them is removed. Only {names[spare[0]]} is not next to a border.
            Without it, its part of the line goes to points of the same class.""",
        mistakes={
            "This point lies between two points of the other class. Removing it changes the predictions.": (
                names[islands[0]] if islands else None
            ),
        },
    )
    return Problem(text, [count, last, removable])


@kind("Sketch the decision regions", minutes=5, section="Decision regions")
def sketch_regions(rng: Generator) -> Problem:
    lone = rng.integers(-1, 2, size=2)
    offsets = [(4, 0), (-4, 0), (0, 4), (0, -4), (2, 2), (2, -2), (-2, 2), (-2, -2)]
    to_q, to_r = np.array(pick(rng, offsets)), np.array(pick(rng, offsets))
    require(to_q[0] * to_r[1] != to_q[1] * to_r[0])
    corner = lone + np.linalg.solve([to_q, to_r], [to_q @ to_q / 2, to_r @ to_r / 2])
    require(np.abs(corner).max() <= 3)
    rare, common = pick(rng, [("A", "B"), ("B", "A")])

    pieces, equations = [], []
    for offset, other in [(to_q, to_r), (to_r, to_q)]:
        along = np.array([-offset[1], offset[0]])
        if along @ other > 0:  # The piece leads away from the third point.
            along = -along
        pieces.append([corner, corner + 5 * along])
        normal = np.sign(offset) * np.sign(offset[np.flatnonzero(offset)[0]])
        equations.append(f"${linear(normal)} = {num(normal @ (lone + offset / 2))}$")

    text = f"""
        A training set has three points. P = ${vector(lone)}$ is of class {rare}. Q = ${vector(lone + to_q)}$
        and R = ${vector(lone + to_r)}$ are of class {common}. Distance is the length of the straight line."""
    part = Written(
        """Draw the border of 1-NN on the axes, and write the class in each region. Then say what the
        regions of 3-NN are, and why.""",
        f"{equations[0]} and {equations[1]}, up to ${vector(corner)}$; 3-NN always predicts {common}",
        solution=f"""
            The points that are equally far from P and Q form the line {equations[0]}. For P and R, the
            line is {equations[1]}. The border follows each line as far as their crossing, ${vector(corner)}$.
            The side with P is class {rare}, and the rest is class {common}. There is no border between Q
            and R, since they have the same class.

            3-NN always uses all three points. The vote is 2 to 1 everywhere, so the whole plane is
            class {common}.""",
        rubric=[
            Criterion(
                f"""The sketch has a straight piece on {equations[0]} and one on {equations[1]}, each to
                within half a square. Here it does not matter where they end.""",
                "Only one of the two, or a curve.",
            ),
            Criterion(
                f"""The drawn border is two pieces that end where they meet, even if they are misplaced.
                P's side is labeled {rare}, and the other side {common}. Helper lines may remain if the
                border is clearly marked.""",
                "No labels, two whole lines that cross, or a border between Q and R.",
            ),
            Criterion(f"Says that 3-NN predicts {common} everywhere.", "“The border becomes smoother.”"),
            Criterion(
                "Gives the reason: all three points always vote, so the class with two points wins.",
                "“3-NN takes the majority”, without saying that the voters are always these three.",
            ),
        ],
        axes=Axes(
            range(-5, 6), range(-5, 6), given={"P": lone, "Q": lone + to_q, "R": lone + to_r}, curves=pieces
        ),
    )
    return Problem(text, [part])
