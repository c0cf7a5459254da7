"""Problems for lesson 03: L1 against L2, standardizing, and distances from dot products.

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
    equals,
    factor,
    frac,
    kind,
    listed,
    num,
    pick,
    require,
    table,
    vector,
)

NAMES = ["A", "B", "C", "D"]


def only_smallest(values: np.ndarray) -> str:
    """The name of the point with the smallest value. A draw with a tie is given up."""
    smallest, second = np.sort(values)[:2]
    require(second - smallest > 1e-9)
    return NAMES[values.argmin()]


def squares(values: np.ndarray) -> str:
    return add_up(f"{factor(value)}^2" for value in values)


@kind("The nearest point in L1 and in L2", minutes=6, section="Two ways to add up differences")
def two_metrics(rng: Generator) -> Problem:
    query = rng.integers(3, 7, 3)
    uneven = [pick(rng, [4, 5, 6]), pick(rng, [0, 1]), 0]
    sizes = [rng.permutation(uneven), rng.integers(1, 4, 3), *rng.integers(0, 6, (2, 3))]
    differences = rng.permutation(np.array(sizes)) * rng.choice([-1, 1], (4, 3))
    X = query + differences

    l1, squared = np.abs(differences).sum(axis=1), (differences**2).sum(axis=1)
    by_l1, by_l2 = only_smallest(l1), only_smallest(squared)
    require(by_l1 != by_l2 and len(np.unique(X, axis=0)) == 4)
    l2 = np.sqrt(squared[0])

    points = table(["point", "$x_1$", "$x_2$", "$x_3$"], [[n, *x] for n, x in zip(NAMES, X, strict=True)])
    text = (
        f"The table holds four training points with three features. The query is ${vector(query)}$.{points}"
    )
    distance = Number(
        "What is the L2 distance from the query to A?",
        l2,
        places=2,
        solution=rf"""
            A minus the query is ${vector(differences[0])}$. So the distance is
            $\sqrt{{{squares(differences[0])}}} = \sqrt{{{squared[0]}}} {equals(l2)}$.""",
        mistakes={
            "This is the squared distance. The root is missing.": squared[0],
            "This is the L1 distance. L2 adds the squares, and then takes the root.": l1[0],
            "This is the root of the L1 distance. Square each difference before adding.": np.sqrt(l1[0]),
        },
    )
    sums = [[n, f"${add_up(np.abs(d))} = {s}$"] for n, d, s in zip(NAMES, differences, l1, strict=True)]
    first = Choice(
        "Which training point is nearest to the query in L1?",
        by_l1,
        NAMES,
        ordered=True,
        solution=f"Add up the absolute differences from the query.{table(['point', 'L1 distance'], sums)}",
        mistakes={"This point is nearest in L2. L1 adds the differences without squaring them.": by_l2},
    )
    sums = [[n, f"${add_up(d**2)} = {s}$"] for n, d, s in zip(NAMES, differences, squared, strict=True)]
    second = Choice(
        "Which training point is nearest to the query in L2?",
        by_l2,
        NAMES,
        ordered=True,
        solution=f"""
            The root keeps the order, so it is enough to compare the sums of the squared differences.
            {table(["point", "squared L2 distance"], sums)}""",
        mistakes={"This point is nearest in L1. Squaring makes its largest difference count more.": by_l1},
    )
    return Problem(text, [distance, first, second])


@kind("The nearest neighbor after standardizing", minutes=6, section="Standardizing")
def standardize(rng: Generator) -> Problem:
    means = np.array([pick(rng, [150, 160, 180, 200]), pick(rng, [7, 8, 9])])
    deviations = np.array([pick(rng, [20, 40]), pick(rng, [0.5, 2])])
    Z, z = rng.integers(-4, 5, (4, 2)) / 2, rng.integers(-3, 4, 2) / 2
    X, query = means + deviations * Z, means + deviations * z

    squared = ((Z - z) ** 2).sum(axis=1)
    nearest, unscaled = only_smallest(squared), only_smallest(((X - query) ** 2).sum(axis=1))
    require(nearest != unscaled and squared.min() > 0 and len(np.unique(X, axis=0)) == 4)

    given = table(
        ["", "weight in g", "width in cm"],
        [["mean", *means], ["standard deviation", *deviations]],
    )
    fruits = table(["fruit", *NAMES], [["weight in g", *X[:, 0]], ["width in cm", *X[:, 1]]])
    text = f"""
        A large training set of fruits has these means and standard deviations.
        {given}
        Here are four of its fruits.
        {fruits}
        A new fruit weighs {num(query[0])} g and is {num(query[1])} cm wide."""
    weight = Number(
        "What is the standardized weight of the new fruit?",
        z[0],
        solution=f"""
            Subtract the training set's mean, and divide by its standard deviation:
            ${frac(f"{num(query[0])} - {means[0]}", deviations[0])} {equals(z[0])}$.""",
        mistakes={
            "The mean was not subtracted.": query[0] / deviations[0],
            "This is the difference from the mean. It must be divided by the standard deviation.": (
                query[0] - means[0]
            ),
            "This divides by the variance. Divide by the standard deviation.": z[0] / deviations[0],
            "The sign is wrong. Subtract the mean from the value, not the value from the mean.": -z[0],
        },
    )
    worked = table(["fruit", *NAMES], [["weight", *Z[:, 0]], ["width", *Z[:, 1]], ["squared L2", *squared]])
    neighbor = Choice(
        "After both features are standardized, which of the four fruits is nearest to the new one in L2?",
        nearest,
        NAMES,
        ordered=True,
        points=2,
        solution=f"""
            Standardized, the new fruit is ${vector(z)}$. The table has the standardized training fruits, and
            their squared distances from it.
            {worked}""",
        mistakes={
            "This fruit is nearest in grams and centimeters, where the weight decides almost alone.": unscaled
        },
    )
    return Problem(text, [weight, neighbor])


@kind("Distances from dot products", minutes=4, section="No loop")
def dot_products(rng: Generator) -> Problem:
    a, B = rng.integers(0, 5, 5), rng.integers(0, 7, (4, 5))

    own, lengths, products = a @ a, (B**2).sum(axis=1), B @ a
    squared = own - 2 * products + lengths
    nearest = only_smallest(squared)
    require(squared.min() > 0)
    l2 = np.sqrt(squared[0])

    given = table(["$b$", *NAMES], [[r"$\lVert b \rVert^2$", *lengths], [r"$a \cdot b$", *products]])
    text = rf"""
        A test image $a$ has the squared length $\lVert a \rVert^2 = {own}$. For four training images $b$,
        the table gives the squared length and the dot product with $a$. The pixels themselves are not given.
        {given}"""
    distance = Number(
        "What is the L2 distance from the test image to A?",
        l2,
        places=2,
        solution=rf"""
            Multiply out the square:
            $\lVert a - b \rVert^2 = \lVert a \rVert^2 - 2\, a \cdot b + \lVert b \rVert^2$.
            For A, this is ${own} - 2 \cdot {products[0]} + {lengths[0]} = {squared[0]}$.
            The distance is $\sqrt{{{squared[0]}}} {equals(l2)}$.""",
        mistakes={
            "This is the squared distance. The root is missing.": squared[0],
            "The factor 2 before the dot product is missing.": np.sqrt(own - products[0] + lengths[0]),
            "The dot product must be subtracted, not added.": np.sqrt(own + 2 * products[0] + lengths[0]),
        },
    )
    sums = [
        [name, rf"${own} - 2 \cdot {product} + {length} = {total}$"]
        for name, product, length, total in zip(NAMES, products, lengths, squared, strict=True)
    ]
    neighbor = Choice(
        "Which training image is nearest to the test image in L2?",
        nearest,
        NAMES,
        ordered=True,
        points=2,
        solution=f"Compare the squared distances.{table(['image', 'squared distance'], sums)}",
        mistakes={
            "This image has the largest dot product. But its own squared length adds to the distance.": (
                only_smallest(-products)
            ),
        },
    )
    return Problem(text, [distance, neighbor])


@kind("Can this change the nearest neighbor?", minutes=6, section="Units matter")
def changed_features(rng: Generator) -> Problem:
    metric, c = pick(rng, ["L1", "L2"]), pick(rng, [3, 4, 5, 10, 100])
    # Each change has the words for it, and the reason why it is harmless or an example that it is not.
    harmless = [
        (f"We add {c} to $x_1$.", f"the {c} cancels in each difference, so all distances stay the same"),
        (f"We multiply both features by {c}.", f"every distance is multiplied by {c}, so their order stays"),
        ("We swap $x_1$ and $x_2$.", "the same two terms are added, so all distances stay the same"),
        ("We replace $x_2$ by $-x_2$.", "a difference only changes its sign, so all distances stay the same"),
    ]
    harmful: list[tuple] = [
        (f"We multiply $x_1$ by {c}.", (0, 0), (1, 0), (0, 2), (1, 2), (c, 2)),
        (f"We divide $x_2$ by {c}.", (0, 0), (1, 0), (0, 2), (1, 2), (1, 2 / c)),
        ("We replace $x_1$ by its square.", (3, 0), (5, 0), (0, 0), (2, 3), (16, 9)),
    ]
    turn = "We rotate all points by 45° around the origin."
    if metric == "L1":
        harmful.append((turn, (0, 0), (3, 0), (2, 2), (3, 4), (3 * 2**0.5, 2 * 2**0.5)))
    else:
        harmless.append((turn, "a rotation keeps the length of each straight line, and so all distances"))

    parts = []
    for index in rng.choice(len(harmless) + len(harmful), size=2, replace=False):
        if index < len(harmless):
            change, reason = harmless[index]
            answer, solution = f"No: {reason}", f"No, because {reason}."
            rubric = [
                Criterion("Answers no, and gives some reason or example.", "A bare no."),
                Criterion(
                    f"Argues for all points, in words or by a formula: {reason}.",
                    "One example with numbers, or only “all points are changed in the same way”.",
                ),
            ]
        else:
            change, query, a, b, before, after = harmful[index - len(harmless)]
            answer = f"Yes, as for the query ${vector(query)}$ with ${vector(a)}$ and ${vector(b)}$"
            solution = f"""
                Yes. Take the query ${vector(query)}$ and the training points $a = {vector(a)}$ and
                $b = {vector(b)}$. Their distances from the query are {listed(before)}, so $a$ is nearer.
                After the change they are {listed(after)}, so $b$ is nearer."""
            rubric = [
                Criterion("Answers yes, and gives some reason or example.", "A bare yes."),
                Criterion(
                    """Gives a query and two training points, with their distances before and after, and
                    the nearer point changes. A tie that the change creates or breaks also counts.""",
                    "Words with no points, or an example in which the same point stays nearer.",
                ),
            ]
        question = f"{change} Can the nearest neighbor of a query change?"
        parts.append(Written(question, answer, solution=solution, rubric=rubric, lines=4))
    text = f"""
        1-NN uses the {metric} distance on two features, $x_1$ and $x_2$. Each change below starts from the
        original data, and is applied to the query and to all training points. If your answer is no, give a
        reason that holds for all points. If it is yes, give a query and two training points, with their
        distances before and after."""
    return Problem(text, parts)
