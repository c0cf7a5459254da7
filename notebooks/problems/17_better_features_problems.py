"""Problems for lesson 17: the sizes in a convolutional layer, one pass through it, and normalized patches.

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
    step,
    table,
    vector,
)


@kind("The sizes in a convolutional layer", minutes=4, section="Step 4: slide, and keep the good matches")
def layer_sizes(rng: Generator) -> Problem:
    patch, stride, grid = pick(rng, [4, 5, 6, 7, 8]), pick(rng, [2, 3]), pick(rng, [2, 3, 4])
    filters, positions = pick(rng, [10, 20, 30, 40, 50]), grid * pick(rng, [3, 4, 5])
    side = patch + stride * (positions - 1)

    weights, features = filters * patch * patch * 3, filters * grid * grid

    text = f"""
        A color image has {side}×{side} pixels and 3 channels. A convolutional layer has {filters} filters.
        Each filter covers a patch of {patch}×{patch} pixels, in all channels. The first patch is in the top
        left corner, and the stride is {stride} pixels, both across and down. Every patch lies completely
        inside the image. For pooling, each response map is divided into {grid * grid} equal cells, which form
        a grid of {grid} rows and {grid} columns. Each cell gives one feature."""
    rows = Number(
        "How many rows does one response map have, before pooling?",
        positions,
        solution=f"""
            Count the image's rows from 0. A patch can start at row 0, {stride}, {2 * stride} and so on, up to
            ${side} - {patch} = {side - patch}$. These are
            ${frac(side - patch, stride)} + 1 = {positions}$ positions.""",
        mistakes={
            "This is the number of rows for a stride of 1.": side - patch + 1,
            "This counts the moves between the positions. The first position counts too.": positions - 1,
        },
    )
    kept = Number(
        "How many weights do all the filters have together? Do not count biases.",
        weights,
        solution=rf"""
            A filter has one weight for each number in a patch, and uses the same weights at every position:
            ${filters} \cdot {patch} \cdot {patch} \cdot 3 = {weights}$.""",
        mistakes={
            "A filter has weights for each of the three channels.": weights // 3,
            "This is the number of weights in one filter.": weights // filters,
            "This gives each position its own weights. All positions share them.": weights * positions**2,
        },
    )
    pooled = Number(
        "How many features describe the image after pooling?",
        features,
        solution=rf"""
            Each filter gives one response map, and each map gives one feature for each cell:
            ${filters} \cdot {grid} \cdot {grid} = {features}$.""",
        mistakes={
            "This is the number of responses before pooling.": filters * positions**2,
            "A filter adds over the channels. It gives one map, not three.": 3 * features,
            "This is the number of features from one filter.": grid * grid,
        },
    )
    return Problem(text, [rows, kept, pooled])


@kind("Convolution, ReLU and pooling", minutes=5, section="Step 5: pool")
def convolve_and_pool(rng: Generator) -> Problem:
    image = rng.integers(0, 7, (3, 3))
    w = rng.permutation(pick(rng, [[1, 1, -1, -1], [2, -1, -1, 0], [1, 1, -2, 0]]))
    bias = pick(rng, [1, 2])
    corners = {"top left": (0, 0), "top right": (0, 1), "bottom left": (1, 0), "bottom right": (1, 1)}
    asked = pick(rng, range(4))

    patches = np.array([image[i : i + 2, j : j + 2].ravel() for i, j in corners.values()])
    responses = patches @ w
    kept = np.maximum(0, responses - bias)
    require(np.sum(kept > 0) >= 2 and responses.min() < 0)
    feature, flipped = kept.mean(), patches[asked] @ w[::-1]

    text = rf"""
        Here are a grayscale image and a filter.

        $$\text{{image}} = {matrix(image)} \qquad \text{{filter}} = {matrix(w.reshape(2, 2))}$$

        The filter slides with a stride of 1 over the four 2×2 patches of the image. At each patch, multiply
        each pixel by the weight that lies on it, and add the products. This is the response $r$.
        The filter is not flipped, and the patches are not normalized."""
    one = Number(
        f"What is the response at the {list(corners)[asked]} patch?",
        responses[asked],
        solution=f"""
            The patch is ${matrix(patches[asked].reshape(2, 2))}$, so
            $r = {dot(w, patches[asked])} = {responses[asked]}$.""",
        mistakes={"The filter was flipped. Lay it on the patch as it is printed.": flipped},
    )
    worked = table(["patch", "$r$", "after the ReLU"], zip(corners, responses, kept, strict=True))
    pooled = Number(
        rf"""Each response $r$ goes through a ReLU with a bias, $\max(0, r - {bias})$. Pooling then takes the
        average of the four results. What is this average?""",
        feature,
        points=2,
        solution=f"""
            Compute the response at each patch, subtract {bias}, and replace negative results by 0.
            {worked}
            The average is ${frac(add_up(kept), 4)} {equals(feature)}$.""",
        mistakes={
            "This pools first, so that opposite responses cancel. The ReLU comes before the pooling.": (
                max(0, responses.mean() - bias)
            ),
            "The bias was left out.": np.maximum(0, responses).mean(),
            "This is the sum. Pooling takes the average.": kept.sum(),
            "This is the largest result. Here, pooling takes the average.": kept.max(),
        },
    )
    return Problem(text, [one, pooled])


@kind("What normalizing a patch removes", minutes=5, section="Step 1: cut and normalize")
def normalized_patch(rng: Generator) -> Problem:
    mean = pick(rng, range(10, 21))
    deviations = rng.permutation(pick(rng, [[-3, -1, 1, 3], [-4, -1, 2, 3], [-2, -1, 0, 3], [-5, 0, 1, 4]]))
    deviations = deviations * pick(rng, [-1, 1])
    require(deviations[0] != 0)
    patch, variance = mean + deviations, np.mean(deviations**2)
    first = deviations[0] / step(np.sqrt(variance))

    contrast, brightness = pick(rng, [2, 3]), pick(rng, range(25, 61))
    same = brightness + contrast * deviations
    inverted = pick(rng, range(25, 61)) - contrast * deviations
    reordered = np.roll(patch, pick(rng, [1, 2, 3]))
    uneven = pick(rng, range(25, 61)) + contrast * deviations
    uneven[uneven.argmax()] += pick(rng, [4, 5, 7])

    def option(pixels: np.ndarray) -> str:
        return f"${vector(pixels)}$"

    text = f"""
        A patch has the four pixels ${vector(patch)}$. To normalize a patch, subtract its own mean from each
        pixel, and divide by its own standard deviation. The variance divides by 4, the number of pixels.
        In this problem, no constant is added to the variance."""
    value = Number(
        "What is the first pixel after normalizing?",
        first,
        places=2,
        solution=rf"""
            The mean is {mean}, and subtracting it leaves ${vector(deviations)}$. The variance is
            ${frac(add_up(deviations**2), 4)} {equals(variance)}$. So the first pixel becomes
            ${deviations[0]} / \sqrt{{{num(variance)}}} {equals(first)}$.""",
        mistakes={
            "This divides by the variance. Divide by its square root.": deviations[0] / variance,
            "The mean was not subtracted.": patch[0] / np.sqrt(variance),
            "This variance divides by 3. Here it divides by 4.": deviations[0] / np.sqrt(variance * 4 / 3),
        },
    )
    twin = Choice(
        "Which of these patches is equal to the given patch after both are normalized?",
        option(same),
        [option(pixels) for pixels in (same, inverted, reordered, uneven)],
        points=2,
        solution=f"""
            Normalizing removes an added constant (the brightness) and a positive factor (the contrast).
            The given patch minus its mean is ${vector(deviations)}$. The patch {option(same)} minus its mean
            is ${vector(same - brightness)}$, which is {contrast} times as much. No other patch gives
            a positive multiple.""",
        mistakes={
            "Dark and bright are exchanged in this patch. Normalizing keeps the signs.": option(inverted),
            "This patch has the same mean and variance, but another pattern.": option(reordered),
            "The pixels have the same order of brightness, but their differences have other ratios.": (
                option(uneven)
            ),
        },
    )
    return Problem(text, [value, twin])


@kind("Which step ignores this change?", minutes=5, section="What is each part worth?")
def invariant_step(rng: Generator) -> Problem:
    patch = pick(rng, [4, 5, 6, 7, 8])
    change = pick(rng, ["add", "multiply", "shift"])
    if change == "add":
        c: float = pick(rng, [10, 15, 20, 25, 30, 40])
        what, stage = (
            f"Every pixel of a test image becomes brighter by {c}. No pixel reaches 255.",
            "subtracting the patch's mean",
        )
        why = f"the mean also grows by {c}, so each pixel minus the mean stays the same"
        lost, example = "their brightness", "light gray and dark gray shirts with the same pattern"
    elif change == "multiply":
        c = pick(rng, [0.4, 0.5, 0.6, 0.7, 0.75, 0.8])
        what, stage = (
            f"Every pixel of a test image is multiplied by {c}.",
            "dividing by the patch's standard deviation",
        )
        why = f"""
            the differences from the mean and the standard deviation are both multiplied by {c}, so the
            factor cancels"""
        lost, example = "their contrast", "shirts with faint stripes and shirts with strong stripes"
    else:
        direction, distance = (
            pick(rng, ["to the left", "to the right", "up", "down"]),
            pick(rng, ["one pixel", "two pixels"]),
        )
        what, stage = f"The object in a test image moves {distance} {direction}.", "pooling"
        why = """
            the responses move with the object, and the average of a cell does not depend on where in the
            cell they lie"""
        lost, example = "the exact position of a pattern", "shirts whose logos lie a few pixels apart"
    text = f"""
        A feature extractor takes a {patch}×{patch} patch at every position of an image. From each patch
        it subtracts the patch's mean, and it divides the result by the patch's standard deviation. It
        then applies filters and a ReLU. Finally it pools each response map by averaging over cells of
        12×12 positions.

        {what} The features hardly change."""
    part = Written(
        """Which single operation keeps this change of the image out of the features? Show why, by a formula,
        an argument or a small example.
        Then describe two classes that this same operation would make harder to distinguish.""",
        stage[0].upper() + stage[1:],
        solution=f"""
            The change is removed by {stage}: {why}. The price is that classes which differ only in {lost}
            look alike, such as {example}.""",
        rubric=[
            Criterion(f"Names {stage}.", "Only “normalizing”, or several operations with none chosen."),
            Criterion(
                f"Shows that {why}. An example with numbers before and after also counts.",
                "Only “it makes the features invariant”, or “it removes the change”.",
            ),
            Criterion(
                f"Describes two classes that differ in {lost}. Concrete objects are not required.",
                "Only “information is lost”, or classes that differ in shape.",
            ),
        ],
    )
    return Problem(text, [part])
