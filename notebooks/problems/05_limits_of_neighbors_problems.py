"""Problems for lesson 05: a shift against a tint, covering a cube, and how far a neighborhood reaches.

The questions that need words come last.
"""

import numpy as np

from lecture_lib.problems import (
    Criterion,
    Generator,
    Number,
    Problem,
    Written,
    add_up,
    equals,
    kind,
    num,
    percent,
    pick,
    require,
    step,
    table,
)

CURSE = "Limit 3: the curse of dimensionality"


@kind(
    "A shift and a tint at one distance", minutes=5, section="Limit 2: pixel distance is not what we perceive"
)
def shift_and_tint(rng: Generator) -> Problem:
    D = pick(rng, [6, 7, 8])
    image = np.array([0, *rng.choice([0, 1, 2, 6, 7, 8, 9], D - 2), 0])

    shifted = np.array([0, *image[:-1]])
    differences = shifted - image
    squared = (differences**2).sum()
    require(np.count_nonzero(image) >= 3)
    distance = np.sqrt(squared)
    tint = step(distance, places=2) / step(np.sqrt(D))

    pixels = ["pixel", *range(1, D + 1)]
    text = f"""
        An image is a single row of {D} pixels.
        {table(pixels, [["value", *image]])}
        We make a shifted copy: every value moves one pixel to the right. The last value drops out, and the
        first pixel becomes 0."""
    shift = Number(
        "What is the L2 distance between the image and its shifted copy?",
        distance,
        places=2,
        solution=rf"""
            L2 compares each pixel with the pixel at the same position.
            {table(pixels, [["shifted", *shifted], ["difference", *differences]])}
            The squares add up to ${add_up(differences[differences != 0] ** 2)} = {squared}$, so the distance
            is $\sqrt{{{squared}}} {equals(distance)}$.""",
        mistakes={
            "This is the squared distance. The root is missing.": squared,
            "This is the L1 distance.": np.abs(differences).sum(),
            "The copy shows the same thing to us, but L2 compares the values position by position.": 0,
        },
    )
    brighter = Number(
        "We also make a brighter copy of the original image, by adding the same positive number $t$ to every "
        "pixel. For which $t$ do the two copies have the same L2 distance from the original?",
        tint,
        places=2,
        points=2,
        solution=rf"""
            In the brighter copy, all {D} pixels differ by $t$, so its squared distance is ${D}t^2$. That must
            equal the shifted copy's ${squared}$. So $t = \sqrt{{{squared} / {D}}} {equals(tint)}$.""",
        mistakes={
            "This divides the distance by the number of pixels. In L2 it is the squares that add up.": (
                distance / D
            ),
            "This is $t^2$. The root is missing.": squared / D,
            "This would be right if only one pixel changed. But every pixel adds to the distance.": distance,
        },
    )
    return Problem(text, [shift, brighter])


@kind("How many features a grid of examples can cover", minutes=3, section=CURSE)
def cover_a_cube(rng: Generator) -> Problem:
    m, D = pick(rng, [3, 4, 5, 6, 7, 8]), pick(rng, [3, 4, 5])
    budget = pick(rng, [1, 2, 5]) * 10 ** pick(rng, [5, 6, 7, 8, 9])

    most = D
    while m ** (most + 1) <= budget:
        most += 1
    require(most > D + 1)

    text = f"""
        We want every new point to have a close neighbor. So we put a training example at every point of a
        regular grid, which has {m} different values along each feature."""
    examples = Number(
        f"How many examples does this take with {D} features?",
        m**D,
        solution=f"Each feature multiplies the number of grid points by {m}. That gives ${m}^{D} = {m**D}$.",
        mistakes={
            "This covers only the axes. The grid has a point for every combination of values.": m * D,
            "Base and exponent are swapped. The number of features is the exponent.": D**m,
        },
    )
    features = Number(
        f"We can collect at most {budget:,} examples. What is the largest number of features "
        "for which we can fill the grid?",
        most,
        points=2,
        solution=rf"""
            We need the largest whole $D$ for which ${m}^D$ is at most {budget:,}. Logarithms give
            $D \le \log {budget} / \log {m} {equals(np.log(budget) / np.log(m))}$. As a check,
            ${m}^{{{most}}}$ is {m**most:,}, and ${m}^{{{most + 1}}}$ is {m ** (most + 1):,}.""",
        mistakes={
            "This rounds up. With so many features, the grid needs more examples than we have.": most + 1,
            "This lets each feature add a fixed number of examples. Each feature multiplies their number.": (
                budget // m
            ),
        },
    )
    return Problem(text, [examples, features])


@kind("How far the nearest neighbors reach", minutes=4, section=CURSE)
def neighborhood(rng: Generator) -> Problem:
    D, side = pick(rng, [4, 5, 6, 8, 10, 12, 20]), pick(rng, [0.5, 0.6, 0.7, 0.8, 0.9])
    N, k = pick(rng, [500, 1000, 2000, 5000]), pick(rng, [5, 10, 20, 50])

    inside, share = side**D, k / N
    require(inside > 0.01)
    needed = share ** step(1 / D)

    text = f"""
        {N} training points are spread uniformly over a cube in {D} dimensions: each of the {D} features
        lies between 0 and 1. We call a smaller cube that lies completely inside this cube a box."""
    volume = Number(
        f"A box has sides of length ${num(side)}$. What share of the points do you expect in it, "
        "as a number between 0 and 1?",
        inside,
        places=3,
        solution=f"""
            The whole cube has the volume 1, so the expected share is the volume of the box:
            ${num(side)}^{{{D}}} {equals(inside)}$.""",
        mistakes={
            "This is the share along one feature. A point must be inside along every feature at once.": side,
            "This is the share for a square, which has only two dimensions.": side**2,
            "This is the share of the points outside the box.": 1 - inside,
        },
    )
    reach = Number(
        f"How long must the sides of a box be, so that you expect {k} of the points in it?",
        needed,
        places=2,
        points=2,
        solution=f"""
            The box must have the volume ${k} / {N} = {num(share)}$. With sides of length $s$, its volume is
            $s^{{{D}}}$. So $s = {num(share)}^{{1/{D}}} {equals(needed)}$. To hold {percent(share)} of the
            points, the box must span about {percent(round(needed, 2))} of every feature.""",
        mistakes={
            "This is the volume of the box. The question asks for the length of a side.": share,
            "The square root gives the side only in two dimensions.": np.sqrt(share),
        },
    )
    return Problem(text, [volume, reach])


@kind("Will there be a close neighbor?", minutes=4, section="Then why did it work at all?")
def close_neighbors(rng: Generator) -> Problem:
    side, values = pick(rng, [20, 30, 40, 50, 100]), pick(rng, [5, 10])
    free, n = pick(rng, [2, 3, 4, 20, 30, 40]), pick(rng, [50_000, 100_000, 1_000_000])
    covered = values**free <= n
    needed = f"${values}^{{{free}}}$"
    verdict = "Yes" if covered else "No"
    comparison = f"{needed} is {'less' if covered else 'far more'} than {n:,}"
    text = f"""
        A program draws images of {side}×{side} pixels. Each image is determined by {free} settings, such as
        the position and the size of an object. The settings are chosen independently, and each of them
        changes the image visibly. We cut each setting's values into {values} equally likely ranges. Two
        images are close if they agree in the range of the first setting, and of the second, and so on.
        We have {n:,} training images for 1-NN."""
    part = Written(
        """Will a new image usually have a close neighbor? Support your answer with an estimate: how many
        training images are needed so that a new image has, on average, one close neighbor? Then explain what
        happens to this estimate if the same scenes are drawn with four times as many pixels.""",
        f"{verdict}: about {needed} images are needed, with any number of pixels",
        solution=f"""
            The settings have {needed} combinations of ranges, and we need about one image for each.
            {verdict}, because {comparison}.

            More pixels do not change the estimate. The pixels are determined by the settings, so the
            images still vary in only {free} ways. This intrinsic dimension decides, and not $D$.""",
        rubric=[
            Criterion(
                f"Estimates {needed} images, or a small multiple of it. The power need not be computed.",
                f"${values} \\cdot {free}$, or a power with the number of pixels in it.",
            ),
            Criterion(
                f"""Compares the estimate with {n:,}, and concludes “{verdict.lower()}”. A conclusion that
                follows from the student's own wrong estimate also earns this.""",
                "A yes or no with no comparison.",
            ),
            Criterion(
                """Says that the estimate stays the same, because it depends on the number of settings (the
                intrinsic dimension), and not on the number of pixels.""",
                "“It stays the same” with no reason.",
            ),
        ],
    )
    return Problem(text, [part])
