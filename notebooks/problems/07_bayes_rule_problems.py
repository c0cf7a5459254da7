"""Problems for lesson 07: a posterior, the cheaper action, and the Bayes error.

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
    frac,
    kind,
    num,
    numbered,
    percent,
    pick,
    require,
    step,
    table,
)


@kind("A posterior from a prior and two likelihoods", minutes=4, section="Bayes's rule")
def posterior(rng: Generator) -> Problem:
    prior = pick(rng, [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4])
    if_faulty = pick(rng, [0.6, 0.7, 0.75, 0.8, 0.9, 0.95])
    if_good = pick(rng, [0.05, 0.1, 0.15, 0.2, 0.3])

    joint_faulty, joint_good = step(prior * if_faulty), step((1 - prior) * if_good)
    evidence = step(joint_faulty + joint_good)
    answer = joint_faulty / evidence

    text = f"""
        In a factory, {percent(prior)} of the motors are faulty, and the others are good.
        Of the faulty motors, {percent(if_faulty)} rattle. Of the good motors, {percent(if_good)} rattle."""
    rattles = Number(
        "What is the probability that a motor chosen at random rattles?",
        evidence,
        places=3,
        solution=rf"""
            The joint is the prior times the likelihood. For a faulty motor that rattles, it is
            ${num(prior)} \cdot {num(if_faulty)} {equals(joint_faulty)}$. For a good motor that rattles,
            it is ${num(1 - prior)} \cdot {num(if_good)} {equals(joint_good)}$. The evidence is their sum:

            $$p(\text{{rattles}}) = {add_up([joint_faulty, joint_good])} {equals(evidence)}$$""",
        mistakes={
            "This adds the two likelihoods. Multiply each by its prior first.": if_faulty + if_good,
            "This counts only the faulty motors that rattle. Some good motors rattle too.": joint_faulty,
            "This takes the share of good motors that rattle from all motors. Multiply it by their prior.": (
                joint_faulty + if_good
            ),
        },
    )
    faulty = Number(
        "A motor rattles. What is the probability that it is faulty?",
        answer,
        places=2,
        points=2,
        solution=rf"""
            By Bayes's rule, the posterior is the joint divided by the evidence:

            $$p(\text{{faulty}} \mid \text{{rattles}}) = {frac(joint_faulty, evidence)} {equals(answer)}$$""",
        mistakes={
            "This is the likelihood p(rattles | faulty). The question asks for p(faulty | rattles).": (
                if_faulty
            ),
            "This leaves out the priors, as if faulty motors were as common as good ones.": (
                if_faulty / (if_faulty + if_good)
            ),
            "This is the joint. It must still be divided by the evidence.": joint_faulty,
            "This is the posterior of a good motor.": 1 - answer,
        },
    )
    return Problem(text, [rattles, faulty])


@kind("The action with the smallest expected loss", minutes=5, section="When errors cost different amounts")
def cheaper_action(rng: Generator) -> Problem:
    q = pick(rng, [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4])
    missed, scrapped = pick(rng, [8, 10, 12, 15, 20, 30, 40]), pick(rng, [2, 3, 4, 5, 6])

    ship, scrap = q * missed, (1 - q) * scrapped
    require(abs(ship - scrap) > 0.1)
    best = "ship it" if ship < scrap else "scrap it"
    threshold = scrapped / (scrapped + missed)

    losses = table(["", "ship it", "scrap it"], [["good motor", 0, scrapped], ["faulty motor", missed, 0]])
    text = f"""
        A factory tests each motor, and then ships it (sends it to a customer) or scraps it (throws it away).
        The table gives the loss of each action.
        {losses}
        After its test, one motor has the posterior probability ${num(q)}$ of being faulty."""
    expected = Number(
        "What is the expected loss of scrapping this motor?",
        scrap,
        solution=rf"""
            Scrapping costs something only if the motor is good, which has the posterior
            $1 - {num(q)} = {num(1 - q)}$. So the expected loss is
            ${num(1 - q)} \cdot {scrapped} {equals(scrap)}$.""",
        mistakes={
            "This uses the posterior of a fault. But scrapping costs something when the motor is good.": (
                q * scrapped
            ),
            "This is the expected loss of shipping.": ship,
            "This is the loss if the motor is good. It must be weighted by the posterior of that.": scrapped,
        },
    )
    action = Choice(
        "Which action has the smaller expected loss for this motor?",
        best,
        ["ship it", "scrap it"],
        solution=rf"""
            Shipping has the expected loss ${num(q)} \cdot {missed} {equals(ship)}$,
            and scrapping has ${num(scrap)}$.""",
        mistakes={
            "The motor is probably good, but the most probable class decides only under the 0-1 loss.": (
                "ship it" if best == "scrap it" else None
            ),
            "Shipping a faulty motor has the largest loss, but each loss is weighted by its posterior.": (
                "scrap it" if best == "ship it" else None
            ),
        },
    )
    border = Number(
        "Above which posterior probability of a fault does scrapping have the smaller expected loss?",
        threshold,
        places=2,
        points=2,
        solution=rf"""
            If a fault has the posterior $q$, shipping has the expected loss ${missed}q$, and scrapping has
            ${scrapped}(1 - q)$. The two are equal when ${missed}q + {scrapped}q = {scrapped}$, that is, at
            $q = {frac(scrapped, scrapped + missed)} {equals(threshold)}$.""",
        mistakes={
            "One half is the threshold only when both errors cost the same.": 0.5,
            "The two losses are swapped. An expensive missed fault must lower the threshold.": 1 - threshold,
            "This is the ratio of the losses. It leaves out that scrapping is weighted by $1 - q$.": (
                scrapped / missed
            ),
        },
    )
    return Problem(text, [expected, action, border])


@kind("The Bayes error of a table of likelihoods", minutes=6, section="The Bayes error")
def bayes_error(rng: Generator) -> Problem:
    sounds = ["quiet", "hums", "rattles"]
    prior = pick(rng, [0.2, 0.3, 0.4, 0.6, 0.7])
    priors = np.array([1 - prior, prior])
    tenths = np.array([1 + rng.multinomial(7, shares) for shares in ([0.6, 0.3, 0.1], [0.1, 0.3, 0.6])])
    likelihoods = tenths / 10

    joints = priors[:, None] * likelihoods
    require(np.abs(joints[0] - joints[1]).min() > 1e-9)
    decisions = np.array(["good", "faulty"])[joints.argmax(axis=0)]
    error = joints.min(axis=0).sum()
    by_likelihood = joints[likelihoods.argmin(axis=0), [0, 1, 2]].sum()
    require(np.all(tenths[0] != tenths[1]))

    given = table(
        ["", *sounds],
        [[r"$p(x \mid \text{good})$", *likelihoods[0]], [r"$p(x \mid \text{faulty})$", *likelihoods[1]]],
    )
    text = rf"""
        The prior probability is ${num(priors[0])}$ that a motor is good, and ${num(priors[1])}$ that it is
        faulty. We observe only its sound $x$. The table gives the likelihood of each sound in each class.
        {given}"""
    worked = table(
        ["", *sounds],
        [
            [r"$p(x, \text{good})$", *joints[0]],
            [r"$p(x, \text{faulty})$", *joints[1]],
            ["answer", *decisions],
        ],
    )
    part = Number(
        "A classifier predicts the class from the sound alone. What is the lowest possible probability "
        "that its prediction is wrong?",
        error,
        points=3,
        solution=f"""
            The Bayes classifier has the lowest error. Multiply each row by its prior to get the joints.
            For each sound, the Bayes classifier answers with the class whose joint is larger.
            {worked}
            It is wrong whenever the motor belongs to the other class. So the Bayes error is the sum of
            the smaller joints: $R = {add_up(joints.min(axis=0))} {equals(error)}$.""",
        mistakes={
            "This is the error of choosing the larger likelihood. The priors must enter the decision.": (
                by_likelihood
            ),
            "This adds the smaller likelihoods. Multiply them by the priors first.": (
                likelihoods.min(axis=0).sum()
            ),
            "This is the accuracy of the Bayes classifier, not its error.": 1 - error,
            "This is the error of always naming the more common class, without listening.": priors.min(),
        },
    )
    return Problem(text, [part])


@kind("Find the fault in a decision", minutes=6, section="When errors cost different amounts")
def faulty_decision(rng: Generator) -> Problem:
    prior, if_faulty = pick(rng, [0.05, 0.1, 0.2, 0.3]), pick(rng, [0.6, 0.8, 0.9])
    if_good, missed = pick(rng, [0.1, 0.2, 0.3, 0.4]), pick(rng, [2, 3, 4, 5])

    def calculate(wrong_line: int | None) -> tuple[list[str], float, float]:
        """The four lines, and the two expected losses. Each line uses the printed results before it."""
        first = prior * if_faulty
        weight = 1 if wrong_line == 1 else 1 - prior
        second = weight * if_good
        below = second if wrong_line == 2 else first + second
        q = float(num(first / below, 2))
        require(0.05 < q < 0.95 and abs(q - 0.5) > 0.02)
        for_ship, for_scrap = (1 - q, q) if wrong_line == 3 else (q, 1 - q)
        ship, scrap = missed * for_ship, for_scrap
        if wrong_line == 4:
            require(q < 0.5 and ship > scrap)
            decision = "The motor is more probably good than faulty, so we ship it."
        else:
            decision = f"""
                The expected loss of {"shipping" if ship < scrap else "scrapping"} is smaller, so we do
                that."""
        good = num(if_good) if wrong_line == 1 else rf"{num(weight)} \cdot {num(if_good)} = {num(second)}"
        lines = [
            rf"""The joint probabilities of a rattle and the class are
            ${num(prior)} \cdot {num(if_faulty)} = {num(first)}$ for faulty, and ${good}$ for good.""",
            rf"The posterior of a fault is ${num(first)} / {num(below)} \approx {num(q, 2)}$.",
            rf"""Shipping has the expected loss ${missed} \cdot {num(for_ship)} = {num(ship)}$, and scrapping
            has $1 \cdot {num(for_scrap)} = {num(scrap)}$.""",
            decision,
        ]
        return lines, ship, scrap

    line = 1 + int(rng.choice(4, p=[0.2, 0.3, 0.2, 0.3]))
    shown, _, _ = calculate(line)
    right, ship, scrap = calculate(None)
    require(abs(ship - scrap) > 0.2)
    action = "ship" if ship < scrap else "scrap"
    reason = {
        1: "the joint of a good motor is its likelihood times its prior, and the prior is missing",
        2: "the joint must be divided by the evidence, which is the sum of both joints",
        3: """
            each loss must be weighted by the posterior of the class in which it occurs, and the two are
            swapped""",
        4: "the smaller expected loss must decide, and not the more probable class",
    }[line]
    text = f"""
        In a factory, {percent(prior)} of the motors are faulty. Of the faulty motors, {percent(if_faulty)}
        rattle (make a knocking noise), and of the good ones {percent(if_good)}. Each motor is shipped (sent
        to a customer) or scrapped (thrown away). Shipping a faulty motor costs {missed}, and scrapping
        a good one costs 1.
        Right decisions cost nothing. A student decides about a motor that rattles:
        {numbered(shown)}"""
    part = Written(
        """Which line holds the first mistake? Explain which rule it breaks. Then give the true expected
        losses, whether or not the student has them, and the right decision.""",
        f"Line {line}; the losses are about {num(ship)} and {num(scrap)}, so {action} it",
        solution=f"Line {line} is wrong: {reason}. The right calculation is:{numbered(right)}",
        rubric=[
            Criterion(f"Names line {line} as the first mistake.", "Several lines, with none named as first."),
            Criterion(f"Says in words or by a formula that {reason}.", "A new number with no reason."),
            Criterion(
                f"""Gives the expected losses {num(ship)} for shipping and {num(scrap)} for scrapping, each to
                within 0.1.{" It is enough to say that those of line 3 are right." if line == 4 else ""}""",
                "Only one of the two.",
            ),
            Criterion(
                f"""Decides to {action} the motor, because that expected loss is smaller. A decision that
                follows from the student's own wrong losses also earns this.""",
                "A decision with no losses to support it.",
            ),
        ],
        lines=6,
    )
    return Problem(text, [part])
