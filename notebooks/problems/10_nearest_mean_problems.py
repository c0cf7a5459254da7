"""Problems for lesson 10: what moves the nearest mean's border, the prior as a bias, and a border's shape.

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


@kind(
    "The border between two means, and a point that moves it",
    minutes=7,
    section="One classifier, three names",
)
def moved_border(rng: Generator) -> Problem:
    names, query = ["P", "Q", "R", "S"], rng.integers(3, 7, 2)
    steps = np.indices((7, 7)).reshape(2, -1).T - 3
    lengths = (steps**2).sum(axis=1)
    mean_A = query + pick(rng, steps[(lengths >= 8) & (lengths <= 10)].tolist())
    mean_B = query + pick(rng, steps[(lengths >= 4) & (lengths <= 5)].tolist())
    w, to_B = mean_A - mean_B, np.sum((mean_B - query) ** 2)
    require(np.all(w != 0) and w @ w >= 8)
    b_A, b_B = -(mean_A @ mean_A) / 2, -(mean_B @ mean_B) / 2
    crossing = (b_B - b_A) / w[0]

    # One more example moves a mean of three by a quarter of the way toward it.
    moves = steps[(np.abs(steps).max(axis=1) <= 2) & (lengths > 0)]
    after = ((mean_A + moves - query) ** 2).sum(axis=1)
    helps = np.flatnonzero(after < to_B)
    fails = np.flatnonzero(after > to_B)
    order = rng.permutation(4)
    chosen = np.array([rng.choice(helps), *rng.choice(fails, 3, replace=False)])[order]
    candidates, answer = mean_A + 4 * moves[chosen], names[order.argmin()]
    to_query = ((candidates - query) ** 2).sum(axis=1)
    closest = names[to_query.argmin()]
    require(closest != answer and np.sum(to_query == to_query.min()) == 1)

    text = rf"""
        A nearest mean classifier uses the L2 distance. It was trained on three examples of class A and three
        of class B. Their means are $\mu_A = {vector(mean_A)}$ and $\mu_B = {vector(mean_B)}$."""
    border = Number(
        "At which value of $x_1$ does the border between the classes cross the line $x_2 = 0$?",
        crossing,
        places=2,
        points=2,
        solution=rf"""
            The score of class $c$ is $\mu_c \cdot x - \frac12 \lVert \mu_c \rVert^2$. On this line, the two
            scores are equal where
            ${add_up([f"{mean_A[0]} x_1", b_A])} = {add_up([f"{mean_B[0]} x_1", b_B])}$.
            So $x_1 = {frac(b_B - b_A, w[0])} {equals(crossing)}$.""",
        mistakes={
            "This is $x_1$ of the means' midpoint. The border is slanted, and crosses the line elsewhere.": (
                (mean_A[0] + mean_B[0]) / 2
            ),
            "The factor one half in the biases is missing.": 2 * crossing,
            "The sign is wrong. A bias is minus half the squared length of the mean.": -crossing,
        },
    )
    points = listed(f"{name} at ${vector(point)}$" for name, point in zip(names, candidates, strict=True))
    worked = table(
        ["added", r"new $\mu_A$", "squared distance"],
        [[name, f"${vector(mean_A + moves[i])}$", after[i]] for name, i in zip(names, chosen, strict=True)],
    )
    added = Choice(
        f"""
        The classifier predicts B for the query ${vector(query)}$. Here are four points: {points}.
        We add one of them to the examples of class A, and train again. Which point changes the prediction
        to A?""",
        answer,
        names,
        ordered=True,
        points=2,
        solution=rf"""
            The squared distance from the query to $\mu_B$ stays ${to_B}$. With a fourth example $p$, the
            mean of A becomes $(3\mu_A + p)/4$. Only one new mean is nearer to the query than $\mu_B$.
            {worked}""",
        mistakes={"This point is nearest to the query. But what counts is where it moves the mean.": closest},
    )
    return Problem(text, [border, added])


@kind("How a prior moves the threshold", minutes=6, section="The log prior is a bias")
def prior_threshold(rng: Generator) -> Problem:
    low, gap, variance = pick(rng, range(1, 7)), pick(rng, [2, 4, 6]), pick(rng, [2, 3, 4])
    prior = pick(rng, [0.1, 0.2, 0.25, 0.75, 0.8, 0.9])
    high, middle = low + gap, low + gap / 2

    log_ratio = step(np.log(prior / (1 - prior)))
    shift = step(variance * log_ratio / gap)
    target = middle + pick(rng, [-1, -0.5, 0.5, 1])
    exponent = gap * (target - middle) / variance
    odds = step(np.exp(exponent))
    needed = odds / (1 + odds)

    text = rf"""
        Two Gaussian classes have one feature $x$. Class 0 has the mean ${low}$, and class 1 has the mean
        ${high}$. Both have the variance $\sigma^2 = {variance}$. The Bayes classifier predicts the class with
        the larger posterior, which is class 1 above a certain threshold."""
    threshold = Number(
        f"Where is the threshold if class 0 has the prior ${num(prior)}$?",
        middle + shift,
        places=2,
        points=2,
        solution=rf"""
            The score of class $c$ is $\mu_c x - \frac12 \mu_c^2 + \sigma^2 \log \pi_c$, with the natural
            logarithm. Set the two scores equal, and solve for $x$:

            $$x = \frac{{\mu_0 + \mu_1}}{{2}} + \frac{{\sigma^2}}{{\mu_1 - \mu_0}}
            \log \frac{{\pi_0}}{{\pi_1}}$$

            Here, $x = {num(middle)} + {frac(variance, gap)} \log {frac(prior, 1 - prior)}
            {equals(middle + shift)}$. The threshold has moved toward the rarer class.""",
        mistakes={
            "This is the midpoint of the means. It is the threshold only for equal priors.": middle,
            "This moves the wrong way. The more common class gets the larger region.": middle - shift,
            "The log priors must be multiplied by the variance.": middle + shift / variance,
            "This uses the logarithm to base 10. The Gaussian density needs the natural one.": (
                middle + shift / np.log(10)
            ),
        },
    )
    backward = Number(
        f"Which prior of class 0 would put the threshold at $x = {num(target)}$?",
        needed,
        places=2,
        points=2,
        solution=rf"""
            At the threshold, $\log(\pi_0 / \pi_1)$ equals the distance from the midpoint, with its sign,
            times $(\mu_1 - \mu_0) / \sigma^2$. That is
            $({num(target)} - {num(middle)}) \cdot {frac(gap, variance)} {equals(exponent)}$.
            So $\pi_0 / \pi_1 = e^{{{num(exponent)}}} {equals(odds)}$, and
            $\pi_0 = {frac(odds, f"1 + {num(odds)}")} {equals(needed)}$.""",
        mistakes={
            "This is the prior of class 1. The class whose region grows is the more common one.": 1 - needed,
            "This is the ratio of the priors. The two priors must add up to 1.": odds,
            "This leaves out the variance.": 1 / (1 + np.exp(-exponent * variance)),
        },
    )
    return Problem(text, [threshold, backward])


BISECTOR = "a line at a right angle to the segment, through its midpoint"
SHIFTED = "a line at a right angle to the segment, but not through its midpoint"
SLANTED = "a line that is not at a right angle to the segment"
CIRCLE = "a circle"
ELLIPSE = "an ellipse that is not a circle"
SHAPES = [BISECTOR, SHIFTED, SLANTED, CIRCLE, ELLIPSE]


@kind("The shape of a border", minutes=3, section="A ladder of assumptions")
def border_shape(rng: Generator) -> Problem:
    shape = pick(rng, SHAPES)
    small, medium, large = np.sort(rng.choice([1, 2, 4, 5, 10], 3, replace=False))
    variances = {
        SLANTED: [[small, large], [small, large]],
        CIRCLE: [[small, small], [large, large]],
        ELLIPSE: [[small, medium], [large, large]],
    }.get(shape, [[medium, medium], [medium, medium]])
    variances = rng.permutation(rng.permutation(variances), axis=1).tolist()
    prior = 0.5
    if shape == SHIFTED or (shape == SLANTED and rng.random() < 0.5):
        prior = pick(rng, [0.2, 0.3, 0.7, 0.8])
    first_mean = rng.integers(0, 5, 2)
    segment = rng.integers(1, 5, 2)

    a = (1 / np.array(variances[0]) - 1 / np.array(variances[1])) / 2
    w = segment / variances[0]
    straight = "Each feature has the same variance in both classes, so the border is a line."
    round_clouds = f"{straight} The clouds are round, so it is at a right angle to the segment."
    curved = rf"""In the difference of the scores, $x_i^2$ has the factor
        $a_i = \frac12 (1/\sigma_{{0i}}^2 - 1/\sigma_{{1i}}^2)$. Here $a_1 {equals(a[0])}$ and
        $a_2 {equals(a[1])}$. They have the same sign, so the border is a closed curve around the
        tighter class."""
    solutions = {
        BISECTOR: f"{round_clouds} The priors are equal, so this is the nearest mean classifier.",
        SHIFTED: f"{round_clouds} The priors differ, which moves it toward the rarer class.",
        SLANTED: rf"""{straight} The line is at a right angle to the vector $w$ with
            $w_i = (\mu_{{1i}} - \mu_{{0i}}) / \sigma_i^2$. Here $w = {vector(w)}$, which is not parallel to
            the segment's direction ${vector(segment)}$.""",
        CIRCLE: f"{curved} The two factors are equal, so the curve is a circle.",
        ELLIPSE: f"{curved} The two factors are not equal, so the curve is not a circle.",
    }
    mistakes = {
        BISECTOR: {"A circle needs classes whose variances differ. Here the squares cancel.": CIRCLE},
        SHIFTED: {
            "The border passes through the midpoint only if the priors are equal.": BISECTOR,
            "A prior changes only the bias. It moves the border, but never turns it.": SLANTED,
        },
        SLANTED: {
            "Only equal variances of the two features would give a right angle here.": BISECTOR,
            "The features have different variances, and that turns the border.": SHIFTED,
            "Each class is an ellipse. But the border bends only if the classes' variances differ.": ELLIPSE,
        },
        CIRCLE: {"Round classes are not enough for a line. They must share their variance.": BISECTOR},
        ELLIPSE: {
            "A circle needs the same factor before both squares.": CIRCLE,
            "The border is a line only if each feature has the same variance in both classes.": SLANTED,
        },
    }

    given = table(
        ["", "class 0", "class 1"],
        [
            ["prior", prior, 1 - prior],
            ["mean", f"${vector(first_mean)}$", f"${vector(first_mean + segment)}$"],
            ["variance of $x_1$", variances[0][0], variances[1][0]],
            ["variance of $x_2$", variances[0][1], variances[1][1]],
        ],
    )
    text = f"""
        Two Gaussian classes have two features, which are independent given the class.
        {given}
        The Bayes classifier predicts the class with the larger posterior. In the options, "the segment" is
        the line segment between the two means."""
    part = Choice(
        "What is the border of the Bayes classifier?",
        shape,
        SHAPES,
        ordered=True,
        points=2,
        solution=" ".join(solutions[shape].split()),
        mistakes=mistakes[shape],
    )
    return Problem(text, [part])


@kind("Derive a border, and sketch it", minutes=8, section="The border is quadratic")
def derive_border(rng: Generator) -> Problem:
    shape = pick(rng, ["line", "line", "parabola", "cross"])  # About half of the lines are rejected below.
    wide = pick(rng, [0, 1])  # the feature with the variance 4
    other = 1 - wide
    u, v = f"x_{wide + 1}", f"x_{other + 1}"
    stretched = np.array([4, 1] if wide == 0 else [1, 4])
    means, priors, t = np.zeros((2, 2), dtype=int), ["1/2", "1/2"], np.linspace(-8, 8, 65)
    if shape == "line":
        variances = np.array([stretched, stretched])
        means[0] = rng.integers(-2, 3, size=2)
        gap = np.zeros(2, dtype=int)
        gap[wide], gap[other] = pick(rng, [-4, 4]), pick(rng, [-2, -1, 1, 2])
        means[1] = means[0] + gap
        require(np.abs(means).max() <= 3)
        w, middle = gap / stretched, means.mean(axis=0)
        difference = linear(w, -w @ middle)
        border = f"the line ${linear(w)} = {num(w @ middle)}$"
        along = np.array([w[1], -w[0]])
        curves = [middle + t[:, None] * along]
        look = f"a straight line through ${vector(middle)}$ and ${vector(middle + along)}$"
        region = f"the side with its mean, ${vector(means[1])}$"
    elif shape == "parabola":
        variances, priors = np.array([[1, 1], stretched]), ["1/3", "2/3"]
        tip, half = pick(rng, [-2, -1, 0, 1, 2]), pick(rng, [-1, 1])
        means[:, other] = tip - half, tip + half
        linear_term = linear(2 * half * np.eye(2)[other], -2 * half * tip)
        difference = add_up([rf"\frac38 {u}^2", linear_term])
        bend = rf"{'-' if half > 0 else ''}\frac{{3}}{{16}} {u}^2"
        border = f"the parabola ${v} = {add_up([bend, tip]) if tip else bend}$"
        points = np.zeros((len(t), 2))
        points[:, wide], points[:, other] = t, tip - half * 3 / 16 * t**2
        curves = [points]
        look = (
            f"a parabola with its tip at ${vector(means.mean(axis=0))}$ that bends around the mean of class 0"
        )
        region = f"the side with its mean, ${vector(means[1])}$"
    else:
        variances = np.array([stretched[::-1], stretched])
        means[:] = rng.integers(-2, 3, size=2)
        offsets = [linear(np.eye(2)[i], -means[0, i]) for i in (wide, other)]
        difference = rf"\frac38 ({offsets[0]})^2 - \frac38 ({offsets[1]})^2"
        border = rf"the two lines ${offsets[0]} = \pm({offsets[1]})$"
        curves = [means[0] + t[:, None] * [1, slope] for slope in (1, -1)]
        look = f"two lines with the slopes 1 and −1 that cross at ${vector(means[0])}$"
        region = f"the two regions {'left and right of' if wide == 0 else 'above and below'} the crossing"

    scores, rows = [], []
    for c in (0, 1):
        squares = [frac(f"({linear(np.eye(2)[i], -means[c, i])})^2", 2 * variances[c, i]) for i in (0, 1)]
        constant = rf"\log \tfrac{{{priors[c][0]}}}{{{priors[c][2]}}} - \tfrac12 \log {variances[c].prod()}"
        scores.append(f"$s_{c} = {constant}$ $- {squares[0]} - {squares[1]}$")
        rows.append([f"class {c}", priors[c], f"${vector(means[c])}$", *variances[c]])
    given = table(["", "prior", "mean", "variance of $x_1$", "variance of $x_2$"], rows)
    text = f"Two classes are Gaussian, and their features are independent given the class. {given}"
    part = Written(
        """Write the scores $s_0$ and $s_1$ of the Bayes classifier. Derive the equation of its border, and
        simplify it. Sketch the border, and mark where class 1 is predicted.""",
        border[0].upper() + border[1:],
        solution=f"""
            A score is the log prior plus the log density. Without the constant that both share:

            {scores[0]}

            {scores[1]}

            The logarithms cancel in the difference, which leaves $s_1 - s_0 = {difference}$. This is zero on
            {border}. Class 1 is predicted where it is positive: on {region}.""",
        rubric=[
            Criterion(
                """Writes both scores with this problem's numbers, or their difference, or the two joints.
                Terms that are equal for both classes may be left out.""",
                "The general formula alone, or standard deviations in place of the variances.",
            ),
            Criterion(
                """Sets the student's own two scores equal, and simplifies to an equation in $x_1$ and $x_2$.
                A slip in arithmetic is allowed.""",
                "Only “$s_0 = s_1$”.",
            ),
            Criterion(f"Reaches {border}, or an equivalent equation.", "Only the name of the shape."),
            Criterion(
                f"""Sketches {look}, to within half a square. A right sketch of the student's own wrong
                equation also earns this.""",
                "A sketch that fits neither.",
            ),
            Criterion(f"Marks class 1 on {region}, for the border as drawn.", "Only a label on a mean."),
        ],
        lines=11,
        axes=Axes(range(-4, 5), range(-4, 5), curves=curves),
    )
    return Problem(text, [part])


@kind("Is the nearest mean the best rule here?", minutes=5, section="When it cannot be beaten")
def broken_condition(rng: Generator) -> Problem:
    mean = np.array([pick(rng, [2, 4, 6]), pick(rng, [2, 4, 6])])
    small, large, c = pick(rng, [1, 2]), pick(rng, [4, 8, 9]), pick(rng, [0, 1])
    priors, variances = [0.5, 0.5], np.full((2, 2), small)
    broken = pick(rng, ["priors", "classes", "features"])
    if broken == "priors":
        priors[c], priors[1 - c] = pick(rng, [(0.1, 0.9), (0.2, 0.8)])
        fault, shape = "the priors are not equal", "a straight line"
        term = (
            "the squares of $x$ still cancel, and the unequal log priors add only a constant to $s_1 - s_0$"
        )
        change = f"it is parallel to the nearest mean's border, and moved toward class {c}, the rarer one"
        direction = f"the border moves toward class {c}, so that class {1 - c} gets more room"
    elif broken == "classes":
        variances[c] = large
        direction = f"the border bends around class {1 - c}"
        fault, shape = "the two classes have different variances", "a curve (a circle)"
        term = "the terms with $x_i^2$ have different factors in the two scores, so they do not cancel"
        change = f"it encloses class {1 - c}, the narrow one, and class {c} gets everything outside"
    else:
        variances[:, c] = large
        direction = f"""
            the border turns toward the direction of the $x_{c + 1}$ axis, or that $x_{c + 1}$ counts
            less"""
        fault, shape = "the two features have different variances", "a straight line"
        term = "the terms with $x_i^2$ still cancel, but each feature's weight is divided by its own variance"
        change = (
            f"it is turned around the midpoint of the means, so that $x_{c + 1}$ counts less than $x_{2 - c}$"
        )
    look = "curved" if broken == "classes" else "straight"
    squares = "do not cancel" if broken == "classes" else "cancel, or that only linear terms remain"
    rows = [[f"class {y}", priors[y], f"${vector(y * mean)}$", *variances[y]] for y in (0, 1)]
    given = table(["", "prior", "mean", "variance of $x_1$", "variance of $x_2$"], rows)
    text = f"""
        Two classes are Gaussian, and their features are independent given the class.
        {given}
        The nearest mean, with the true means, is not the Bayes classifier here."""
    part = Written(
        """The two classifiers are the same under certain conditions. Which of these is false here? Is the
        Bayes classifier's border straight or curved? Explain that from the terms of the scores. Say how this
        border differs from the nearest mean's, in its place, direction or shape. You need not compute it.""",
        f"{shape[0].upper()}{shape[1:]}: {change}",
        solution=f"""
            The nearest mean needs equal priors, and one variance for all classes and features.
            Here {fault}. The border is {shape}, because {term}. The nearest mean's border is the
            perpendicular bisector of the means. The best border differs from it: {change}.""",
        rubric=[
            Criterion(f"Says that {fault}.", "All the conditions listed, with none chosen."),
            Criterion(f"Says that the border is {look}. The one word is enough.", "Both, or neither."),
            Criterion(
                f"Argues from the scores that the squares of $x$ {squares}.",
                "A rule from memory, such as “shared variances give a line”, with no term named.",
            ),
            Criterion(
                f"""Says or draws that {direction}. A right equation of the border also
                counts.""",
                "Only “it moves”, “it turns” or “it bends”.",
            ),
        ],
        lines=6,
    )
    return Problem(text, [part])
