"""Problems for lesson 23: attention, cosine similarity, and rejecting unknown photos.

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
    num,
    pick,
    require,
    step,
    table,
    vector,
)

NAMES = ["A", "B", "C"]


def softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores) / np.exp(scores).sum()


@kind("One step of attention", minutes=6, section="Attention is a soft vote among neighbors")
def attention(rng: Generator) -> Problem:
    query, keys = rng.permutation([0, 1, 1, pick(rng, [-1, 2])]), rng.integers(0, 3, (3, 4))
    values = rng.choice(np.arange(-3, 9), 3, replace=False)

    products = keys @ query
    require(len(set(products)) == 3 and products.max() <= 6)
    scores = products / 2
    powers = step(np.exp(scores))
    weights = step(powers / powers.sum())
    result = weights @ values

    given = [[name, f"${vector(key)}$", value] for name, key, value in zip(NAMES, keys, values, strict=True)]
    text = rf"""
        In one step of attention, the query is $q = {vector(query)}$. Each of three tokens has a key of
        $d = 4$ numbers, and a value. Here a value is a single number.
        {table(["token", "key $k$", "value $v$"], given)}
        A token's score is $s = q^\top k / \sqrt{{d}}$. The weights are the softmax of the three scores."""
    worked = table(
        ["token", r"$q^\top k$", "$s$", "$e^s$"], zip(NAMES, products, scores, powers, strict=True)
    )
    weight = Number(
        "What is the weight of token A?",
        weights[0],
        places=2,
        solution=rf"""
            Divide each dot product by $\sqrt{{4}} = 2$.
            {worked}
            The weight of A is ${frac(powers[0], add_up(powers))} \approx {num(weights[0], 3)}$.""",
        mistakes={
            "The dot products were not divided by the square root of $d$.": softmax(products)[0],
            "The dot products were divided by $d$, not by its square root.": softmax(products / 4)[0],
            "This is $e^s$. Divide it by the sum over all three tokens.": powers[0],
        },
    )
    average = Number(
        "What is the result of this step of attention?",
        result,
        places=1,
        points=2,
        solution=rf"""
            The scores are {listed(scores)}. Their softmax gives the weights
            {listed(num(p, 3) for p in weights)}. The result is the weighted average of the values:
            ${dot(weights.round(3), values)} \approx {num(weights.round(3) @ values, 2)}$.""",
        mistakes={
            "The dot products were not divided by the square root of $d$.": softmax(products) @ values,
            "This weights the values by the scores. Take the softmax of the scores first.": scores @ values,
            "This is the value of the best match alone. In attention, all tokens vote.": (
                values[scores.argmax()]
            ),
        },
    )
    return Problem(text, [weight, average])


@kind("Cosine similarity and distance", minutes=5, section='Does "near" now mean "alike"?')
def cosine_similarity(rng: Generator) -> Problem:
    whole_lengths = [(1, 2, 2), (0, 3, 4), (2, 3, 6), (2, 4, 4), (1, 4, 8), (4, 4, 7), (0, 6, 8)]
    new = rng.permutation(pick(rng, whole_lengths[:3]))
    Z = rng.permuted(rng.choice(whole_lengths, 3, replace=False), axis=1)

    own, lengths, products = np.linalg.norm(new), np.linalg.norm(Z, axis=1), Z @ new
    exact = products / (own * lengths)
    best, longest = exact.argmax(), products.argmax()
    require(np.diff(np.sort(exact)).min() > 0.02 and exact.max() < 0.99)
    require(best != longest and np.sum(products == products.max()) == 1)
    cosines = step(exact)
    squared = 2 - 2 * cosines[0]

    given = [[name, f"${vector(z)}$"] for name, z in zip(NAMES, Z, strict=True)]
    text = f"""
        A network gives a new photo the features ${vector(new)}$. The table has the features of three training
        photos.
        {table(["photo", "features"], given)}
        Before photos are compared, each feature vector is divided by its own L2 length."""
    cosine = Number(
        "What is the cosine similarity of the new photo and A?",
        cosines[0],
        places=3,
        solution=rf"""
            The dot product is ${dot(new, Z[0])} = {products[0]}$. The lengths are
            $\sqrt{{{new @ new}}} = {num(own)}$ and $\sqrt{{{Z[0] @ Z[0]}}} = {num(lengths[0])}$.
            So the cosine is
            ${frac(products[0], dot([own], [lengths[0]]))} {equals(cosines[0])}$.""",
        mistakes={
            "This is the dot product before the vectors are divided by their lengths.": products[0],
            "This divides by the squared lengths. The square roots are missing.": cosines[0]
            / (own * lengths[0]),
        },
    )
    distance = Number(
        "What is the L2 distance between the new photo and A, after both vectors are scaled to length 1?",
        np.sqrt(squared),
        places=2,
        solution=rf"""
            For vectors of length 1, the squared distance is 2 minus twice the cosine. So the distance is
            $\sqrt{{2 - 2 \cdot {num(cosines[0])}}} \approx {num(np.sqrt(squared), 3)}$.""",
        mistakes={
            "This is the squared distance. The square root is missing.": squared,
            "This is the distance before the vectors are divided by their lengths.": np.linalg.norm(
                new - Z[0]
            ),
            "This is 1 minus the cosine, which is not the L2 distance.": 1 - cosines[0],
        },
    )
    rows = zip(NAMES, products, lengths, cosines, strict=True)
    neighbor = Choice(
        "After all vectors are scaled to length 1, which training photo is nearest to the new photo in L2?",
        NAMES[best],
        NAMES,
        ordered=True,
        points=2,
        solution=f"""
            For vectors of length 1, the largest cosine gives the smallest distance. Divide each dot product
            by the training photo's length, and by the new photo's length, which is {num(own)}.
            {table(["photo", "dot product", "length", "cosine"], rows)}""",
        mistakes={
            "This photo has the largest dot product only because its vector is long.": NAMES[longest],
            "This photo has the smallest cosine. A small cosine means a large distance.": (
                NAMES[exact.argmin()] if exact.argmin() != longest else None
            ),
        },
    )
    return Problem(text, [cosine, distance, neighbor])


@kind('A threshold for "none of these"', minutes=6, section="None of these")
def none_of_these(rng: Generator) -> Problem:
    patterns = [(-2, 0, 2), (-3, 1, 2), (-4, 1, 3), (-2, -1, 3), (-3, -1, 4), (-5, 2, 3), (-4, -2, 6)]
    cup_mean = pick(rng, range(6, 15))
    plate_mean = cup_mean + pick(rng, range(8, 19))
    offsets = rng.choice(patterns, 2, replace=False)
    photos = np.array([[cup_mean], [plate_mean]]) + offsets
    require(photos[0].max() < photos[1].min())

    others = (photos.sum(axis=1, keepdims=True) - photos) / 2
    distances = np.abs(photos - others)
    threshold, too_small = distances.max(), np.abs(offsets).max()
    middle, reach = (cup_mean + plate_mean) / 2, cup_mean + threshold
    require(middle != reach)
    end = min(middle, reach)

    given = table(["class", "photo 1", "photo 2", "photo 3"], [["cup", *photos[0]], ["plate", *photos[1]]])
    text = f"""
        Each photo has a single feature $z$. The table gives it for six training photos.
        {given}
        A classifier answers with the class whose mean is nearest. But if that mean is farther away than a
        threshold, it answers "none of these". To set the threshold, we measure the distance from each
        training photo to the mean of the *other* photos of its class. The threshold is the largest of
        these six distances, and it is used for both classes."""
    rows = zip(photos.ravel(), others.ravel(), distances.ravel(), strict=True)
    limit = Number(
        "What is the threshold?",
        threshold,
        solution=f"""
            Leave out each photo in turn, and take the mean of the other two in its class.
            {table(["$z$", "mean of the others", "distance"], rows)}
            The threshold is the largest distance.""",
        mistakes={
            "This mean includes the photo itself, which pulls the mean toward it.": too_small,
            "This is the mean of the six distances, not the largest.": distances.mean(),
        },
    )
    border = Number(
        f"""A new photo with $z = {cup_mean}$ gets the answer "cup". Now $z$ increases. At which value of $z$
        does the answer stop being "cup"?""",
        end,
        points=2,
        solution=f"""
            The class means are {cup_mean} and {plate_mean}. The photo at {photos.flat[distances.argmax()]} is
            farthest from the mean of the others in its class, and sets the threshold to {num(threshold)}.
            The answer "cup" needs two things. The cups' mean must be the nearer one, which holds up to
            ${frac(f"{cup_mean} + {plate_mean}", 2)} {equals(middle)}$. It must also be within the threshold,
            which holds up to ${cup_mean} + {num(threshold)} {equals(reach)}$. The smaller value decides.""",
        mistakes={
            "This is the middle between the means. The threshold rejects the photo before that.": (
                middle if middle > reach else None
            ),
            "This is where the threshold ends. The plates' mean becomes the nearer one before that.": (
                reach if reach > middle else None
            ),
            "This uses a threshold from means that include the photo itself.": (
                cup_mean + too_small if cup_mean + too_small < end else None
            ),
        },
    )
    return Problem(text, [limit, border])


@kind("Explain two test results", minutes=4, section="Can we trust a test?")
def fails_in_use(rng: Generator) -> Problem:
    first, second = pick(
        rng, [("cups", "bowls"), ("apples", "pears"), ("forks", "spoons"), ("screws", "nails")]
    )
    photos, in_use = pick(rng, [40, 60, 80, 100]), pick(rng, [60, 65, 70])
    places = "She photographs both classes in the same five places"
    shots = f"She takes one photo of each of {photos} different objects"
    in_test = 100
    trouble = pick(rng, ["burst", "background", "mirror"])
    if trouble == "burst":
        shots = f"She takes ten photos within one second of each of {photos // 10} different objects"
        cause = "near copies from one burst are in both the training and the test set"
        effect = "a test photo's nearest neighbor is its own near copy, and a new object has no such copy"
        repair = "keep all photos of one object on the same side of the split, or test on other objects"
        useless = "More photos in each burst, or another random split."
    elif trouble == "background":
        places = f"She photographs the {first} in the kitchen and the {second} in the garden"
        cause = "each class has a background of its own"
        effect = "the features also describe the background, which tells the class in the test but not in use"
        repair = "photograph both classes on the same backgrounds, or test with swapped or new backgrounds"
        useless = "More photos in the same places, or another random split."
    else:
        pair = pick(rng, ["shoes", "gloves", "ice skates", "hands"])
        first, second, in_test, in_use = f"left {pair}", f"right {pair}", 50, in_use - 15
        cause = "the classes are mirror images, and the network was trained to ignore mirroring"
        effect = "both classes get nearly the same features, so 1-NN can only guess, on any photos"
        repair = """
            use features that change with mirroring, such as edge histograms, or train a network on this
            task"""
        useless = "Another split, or another classifier on the same features."
    text = f"""
        A student classifies {first} and {second} by 1-NN on the features of a pretrained network.
        {shots}, half of them from each class. {places}. She sets a random fifth of the photos aside for
        the test, and gets {in_test}% right. On a friend's photos of other {first} and {second}, she gets
        {in_use}% right."""
    part = Written(
        """What is the most likely cause of these two results? Explain how it leads to both of them. What
        should she change?""",
        cause[0].upper() + cause[1:],
        solution=f"The cause is that {cause}. This matters because {effect}. She should {repair}.",
        rubric=[
            Criterion(
                f"Names the cause: {cause}.", "Only “too few photos”, or a list of causes with none chosen."
            ),
            Criterion(
                f"Explains by this idea, in any words: {effect}.",
                "Only “it overfits” or “the friend's photos differ”.",
            ),
            Criterion(
                f"""Proposes to {repair}. One of these is enough.""",
                useless,
            ),
        ],
    )
    return Problem(text, [part])
