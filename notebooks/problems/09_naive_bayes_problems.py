"""Problems for lesson 09: smoothed counts, the votes of Gaussian features, and a feature counted twice.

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
    frac,
    kind,
    listed,
    num,
    percent,
    pick,
    require,
    step,
    table,
    vector,
)

WORDS = ["free", "today", "report"]


@kind("Naive Bayes from counts", minutes=7, section="Binary pixels")
def smoothed_counts(rng: Generator) -> Problem:
    sizes = rng.choice([3, 8, 18], 2, replace=False)
    counts = rng.integers(0, sizes[:, None] + 1, (2, 3))
    unseen, absent = rng.permutation(3)[:2]
    counts[pick(rng, [0, 1]), unseen] = 0
    present = np.arange(3) != absent

    priors, chances = step(sizes / sizes.sum()), (counts + 1) / (sizes[:, None] + 2)
    factors = np.where(present, chances, 1 - chances)
    joints = step(priors * factors.prod(axis=1))
    answer = joints[0] / step(joints.sum())
    require(0.05 < answer < 0.95)

    def share_of_spam(weights: np.ndarray) -> float:
        return weights[0] / weights.sum()

    given = table(
        ["class", "messages", *(f'with "{word}"' for word in WORDS)],
        [["spam", sizes[0], *counts[0]], ["good", sizes[1], *counts[1]]],
    )
    text = f"""
        A naive Bayes filter has three binary features. Each says whether a message contains a certain word.
        The table counts the training messages of each class, and how many of them contain each word.
        {given}
        The filter uses a smoothing of 1: for each class and word, it adds 1 to the count of "present" and 1
        to the count of "absent". The priors are the classes' shares of the messages, with no smoothing."""
    count, size = counts[0, absent], sizes[0]
    chance = Number(
        f"""
        What is the filter's estimate of the probability that a spam message contains "{WORDS[absent]}"?""",
        chances[0, absent],
        solution=f"""
            Both outcomes get one more count, so the total grows by 2:
            ${frac(f"{count} + 1", f"{size} + 2")} {equals(chances[0, absent])}$.""",
        mistakes={
            "This is the plain share, with no smoothing.": count / size,
            "This adds 1 to the total. There are two outcomes, so the total grows by 2.": (
                (count + 1) / (size + 1) if count < size else None
            ),
        },
    )
    rows = [["prior", *(f"${frac(size, sizes.sum())}$" for size in sizes)]]
    for word, is_there, column in zip(WORDS, present, factors.T, strict=True):
        rows.append([f'"{word}" is {"present" if is_there else "absent"}', *column])
    spam, good, both = (
        np.format_float_positional(joint, precision=4, fractional=False, trim="-")
        for joint in [*joints, joints.sum()]
    )
    contained = listed(f'"{word}"' for word in np.array(WORDS)[present])
    posterior = Number(
        f"""
        A new message contains {contained}, but not "{WORDS[absent]}". What posterior probability of spam
        does the filter give it?""",
        answer,
        places=2,
        points=3,
        solution=f"""
            A word that is present contributes its smoothed probability $p$. A word that is absent
            contributes $1 - p$.
            {table(["factor", "spam", "good"], rows)}
            The product of a column is the joint: about ${spam}$ for spam, and ${good}$ for good.
            The posterior is the share of spam in their sum:

            $${frac(spam, both)} {equals(answer)}$$""",
        mistakes={
            "This leaves out the priors.": share_of_spam(factors.prod(axis=1)),
            "This leaves out the absent word. Its absence is evidence too.": (
                share_of_spam(priors * chances[:, present].prod(axis=1))
            ),
            "This is the joint. It must be divided by the sum of both joints.": joints[0],
            "This is the posterior of a good message.": 1 - answer,
        },
    )
    return Problem(text, [chance, posterior])


@kind("The votes of two Gaussian features", minutes=7, section="Every feature casts a vote")
def gaussian_votes(rng: Generator) -> Problem:
    shared = pick(rng, [2, 4])
    variances = np.array([[shared, shared], rng.choice([1, 2, 4, 5], 2, replace=False)]).T
    x, residuals = rng.integers(4, 9, 2), rng.integers(-3, 4, (2, 2))
    require(np.all(residuals[0] ** 2 != residuals[1] ** 2))
    means, prior = x - residuals, pick(rng, [0.2, 0.25, 0.4, 0.6, 0.75, 0.8])

    squared = residuals**2 / variances
    from_distances = (squared[0] - squared[1]) / 2
    from_widths = step(np.log(variances[0] / variances[1]) / 2)
    votes, from_priors = from_distances + from_widths, step(np.log(prior / (1 - prior)))
    log_odds = from_priors + votes.sum()
    deviations = np.sqrt(variances)
    by_deviation = (residuals[0] ** 2 / deviations[0] - residuals[1] ** 2 / deviations[1]) / 2

    given = table(
        ["", "class 0", "class 1"],
        [
            ["prior", 1 - prior, prior],
            ["mean of $x_1$", *means[:, 0]],
            ["variance of $x_1$", *variances[:, 0]],
            ["mean of $x_2$", *means[:, 1]],
            ["variance of $x_2$", *variances[:, 1]],
        ],
    )
    text = rf"""
        A Gaussian naive Bayes classifier has these parameters.
        {given}
        A new example is $x = {vector(x)}$. Use the natural logarithm."""

    def halved_squares(i: int) -> str:
        terms = [frac(f"({x[i]} - {means[c, i]})^2", rf"2 \cdot {variances[c, i]}") for c in (0, 1)]
        return " - ".join(terms)

    vote = Number(
        r"What is the vote of $x_1$, that is, $\log p(x_1 \mid y = 1) - \log p(x_1 \mid y = 0)$?",
        from_distances[0],
        solution=rf"""
            The log density of one feature is $-(x - \mu)^2 / (2\sigma^2) - \frac12 \log(2\pi\sigma^2)$.
            Both classes have the same variance of $x_1$, so the logarithms cancel:

            $$g_1 = {halved_squares(0)} {equals(from_distances[0])}$$""",
        mistakes={
            "The sign is wrong. A feature votes for class 1 if it fits class 1 better.": -from_distances[0],
            "The factor one half is missing.": 2 * from_distances[0],
            "This squares the variance. The table gives variances, not standard deviations.": (
                from_distances[0] / shared
            ),
        },
    )
    total = Number(
        r"What are the log-odds, $\log p(y = 1 \mid x) - \log p(y = 0 \mid x)$?",
        log_odds,
        places=2,
        points=3,
        solution=rf"""
            The variances of $x_2$ differ, so its vote keeps their logarithms:

            $$g_2 = {halved_squares(1)} + \tfrac12 \log {frac(*variances[:, 1])}$$

            This is about ${num(votes[1])}$. The priors give
            $\log {frac(prior, 1 - prior)} {equals(from_priors)}$. The log-odds are the sum of this and both
            votes: ${add_up([from_priors, *votes])} {equals(log_odds)}$.
            So the classifier predicts class {int(log_odds > 0)}.""",
        mistakes={
            "This leaves out the priors.": votes.sum(),
            "This leaves out the logarithms of the variances. They cancel only if the variances are equal.": (
                log_odds - from_widths[1]
            ),
            "This divides the squares by the standard deviations. Divide them by the variances.": (
                from_priors + from_widths[1] + by_deviation.sum()
            ),
            "The sign is wrong. These are the log-odds of class 0.": -log_odds,
        },
    )
    return Problem(text, [vote, total])


@kind("Copies of one feature", minutes=5, section="How sure is it?")
def copied_feature(rng: Generator) -> Problem:
    prior, ratio = pick(rng, [0.1, 0.2, 0.25, 0.4]), pick(rng, [1.5, 2, 3, 4])
    if_good, copies = pick(rng, [0.1, 0.2]), pick(rng, [2, 3, 4])
    if_faulty, odds = ratio * if_good, prior / (1 - prior)

    honest, naive = step(odds * ratio), step(odds * ratio**copies)
    truth, claimed = honest / (1 + honest), naive / (1 + naive)

    text = f"""
        A motor is faulty with the prior probability ${num(prior)}$, and otherwise good. A sensor gives an
        alarm for {percent(if_faulty)} of the faulty motors, and for {percent(if_good)} of the good ones.

        By accident, the sensor's reading was copied, so that the data has {copies} identical features and no
        others. Naive Bayes uses each of these features, with the probabilities above. For one motor, the
        sensor gives an alarm."""
    prior_odds, each = frac(prior, 1 - prior), frac(if_faulty, if_good)
    true = Number(
        "What is the true posterior probability that this motor is faulty?",
        truth,
        places=2,
        solution=rf"""
            The copies say nothing new, so the alarm counts once. The odds of a fault are
            ${prior_odds} \cdot {each} {equals(honest)}$. The posterior is
            ${frac(honest, f"1 + {num(honest)}")} {equals(truth)}$.""",
        mistakes={
            "This counts every copy as new evidence. There is only one sensor.": claimed,
            "This leaves out the prior.": ratio / (1 + ratio),
            "These are the odds. The probability is the odds divided by 1 plus the odds.": honest,
        },
    )
    model = Number(
        "What posterior probability of a fault does naive Bayes give this motor?",
        claimed,
        places=2,
        points=2,
        solution=rf"""
            Naive Bayes takes the copies as independent given the class. So each of them multiplies the odds
            by ${each} = {num(ratio)}$. The odds become
            ${prior_odds} \cdot {num(ratio)}^{copies} {equals(naive)}$, and the posterior is
            ${frac(naive, f"1 + {num(naive)}")} {equals(claimed)}$. This is higher than the true
            posterior, because one alarm was counted {copies} times.""",
        mistakes={
            "This is the true posterior. Naive Bayes does not notice that the features are copies.": truth,
            "This leaves out the prior.": ratio**copies / (1 + ratio**copies),
            "This counts the prior once for each copy. It enters only once.": (
                honest**copies / (1 + honest**copies)
            ),
        },
    )
    return Problem(text, [true, model])


@kind("Does the naive assumption hold?", minutes=6, section="Two things that the assumption does not say")
def check_the_assumption(rng: Generator) -> Problem:
    on = np.array([[pick(rng, [0.2, 0.3, 0.4]) for _ in "12"], [pick(rng, [0.6, 0.7, 0.8]) for _ in "12"]])
    broken = pick(rng, [None, 0, 1])
    rows, checks, sums = [], [], []
    for y, (a, b) in enumerate(on):
        shift = pick(rng, [-0.04, 0.04, 0.1]) if y == broken else 0
        cells = np.outer([1 - a, a], [1 - b, b]).ravel() + shift * np.array([1, -1, -1, 1])
        require(cells.min() > 0.005)
        rows.append([f"class {y}", *cells])
        sums.append(f"{num(a)} and {num(b)} in class {y}")
        relation = r"\ne" if shift else "="
        checks.append(rf"in class {y}, ${num(a)} \cdot {num(b)} {relation} {num(cells[3])}$")
    pooled = np.array([row[1:] for row in rows]).mean(axis=0)
    require(pooled[0] * pooled[3] - pooled[1] * pooled[2] > 0.005)  # The student must be right about this.
    verdict = "It holds in both classes" if broken is None else f"It fails in class {broken}"
    given = table(["$(x_1, x_2)$", "(0, 0)", "(0, 1)", "(1, 0)", "(1, 1)"], rows)
    text = rf"""
        The table gives the exact probabilities $p(x_1, x_2 \mid y)$ of two binary features. The two
        classes are equally common.
        {given}
        A student says: “When I put both classes together, the two features are correlated. So the
        assumption of naive Bayes is false here.” She is right that they are correlated."""
    part = Written(
        """State the assumption of naive Bayes. Test it on this table by a calculation. Then explain whether
        the student's argument is valid.""",
        f"{verdict}: {checks[0]}; {checks[1]}",
        solution=rf"""
            Naive Bayes assumes independence given the class:
            $p(x_1, x_2 \mid y) = p(x_1 \mid y)\, p(x_2 \mid y)$.

            Adding cells gives the probabilities of $x_1 = 1$ and of $x_2 = 1$: {sums[0]}; {sums[1]}. We
            compare their product with the cell (1, 1): {checks[0]}, and {checks[1]}. For binary
            features, one cell per class decides. {verdict}.

            The argument is not valid. Both features depend on the class, and that alone can make them
            correlated in the whole data set.""",
        rubric=[
            Criterion(
                "States independence given the class, in words or by the product formula with $y$.",
                "“The features are independent”, with no mention of the class.",
            ),
            Criterion(
                """Within one class, compares a cell with the product of its two single probabilities.
                Any other valid test of independence within a class also counts. A slip in arithmetic is
                allowed.""",
                "A test on the two classes together, or no numbers.",
            ),
            Criterion(
                f"""Concludes from right numbers: {verdict.lower()}.
                {"Both classes must be tested." if broken is None else "Testing this class is enough."}""",
                "A verdict with no calculation.",
            ),
            Criterion(
                """Rejects the argument, because features can be correlated over all classes although they are
                independent within each.""",
                "Only “she is wrong”, or accepting the argument because its conclusion is true.",
            ),
        ],
        lines=7,
    )
    return Problem(text, [part])
