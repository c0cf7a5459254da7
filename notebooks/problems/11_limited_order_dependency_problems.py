"""Problems for lesson 11: the probability of a sequence, a chain by counting, and the price of memory.

The questions that need words come last.
"""

import numpy as np

from lecture_lib.problems import (
    Criterion,
    Generator,
    Number,
    Problem,
    Written,
    equals,
    frac,
    kind,
    num,
    pick,
    require,
    step,
    table,
)

WEATHER = ["wet", "dry"]


def product(factors: np.ndarray) -> str:
    return r" \cdot ".join(map(num, factors))


@kind("The probability of a sequence, and its class", minutes=6, section="From tables to a decision")
def sequence_probability(rng: Generator) -> Problem:
    to_wet = rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8], (2, 2))
    tables = np.stack([to_wet, 1 - to_wet], axis=2)  # Island, yesterday, today.
    prior, days = pick(rng, [0.2, 0.3, 0.4, 0.6, 0.7]), rng.integers(0, 2, 4)
    require(days[0] != days[-1] and np.all(to_wet[:, 0] != to_wet[:, 1]))

    factors = np.c_[[0.5, 0.5], tables[:, days[:-1], days[1:]]]
    likelihoods = factors.prod(axis=1)
    joints = step(likelihoods * [prior, 1 - prior])
    answer = joints[0] / step(joints.sum())

    given = [
        table(
            [f"island {name}", "today wet", "today dry"], [["yesterday wet", *wet], ["yesterday dry", *dry]]
        )
        for name, (wet, dry) in zip("AB", tables, strict=True)
    ]
    text = f"""
        A diary records whether each day on an island is wet or dry. On each of two islands, the weather is a
        Markov chain of order 1. On both, the first day of a diary is wet with the probability $0.5$. For
        every later day, these tables give the probability of today's weather, given yesterday's.
        {given[0]}{given[1]}
        A diary of four days reads: {", ".join(WEATHER[day] for day in days)}."""
    likelihood = Number(
        r"What is $p(\text{diary} \mid A)$, the probability of this diary on island A?",
        likelihoods[0],
        solution=f"""
            Start with the first day. For each later day, take the entry in yesterday's row and today's
            column: ${product(factors[0])} {equals(likelihoods[0])}$.""",
        mistakes={
            "The probability of the first day is missing.": 2 * likelihoods[0],
            "Rows and columns are swapped. Yesterday chooses the row.": (
                0.5 * tables[0, days[1:], days[:-1]].prod()
            ),
            "This is the probability on island B.": likelihoods[1],
        },
    )
    on_A, on_B, both = (f"{joint:.5g}" for joint in [*joints, joints.sum()])
    posterior = Number(
        f"""
        The diary comes from one of the two islands, and A has the prior ${num(prior)}$. What is the posterior
        probability that it comes from A?""",
        answer,
        places=2,
        points=2,
        solution=rf"""
            On B, the diary has the probability ${product(factors[1])} {equals(likelihoods[1])}$.
            The joints are ${num(prior)} \cdot {num(likelihoods[0])} = {on_A}$ for A, and
            ${num(1 - prior)} \cdot {num(likelihoods[1])} = {on_B}$ for B. So the posterior is

            $${frac(on_A, both)} {equals(answer)}$$""",
        mistakes={
            "This leaves out the priors.": likelihoods[0] / likelihoods.sum(),
            "This is the joint. It must be divided by the sum of both joints.": joints[0],
            "This is the posterior of island B.": 1 - answer,
        },
    )
    return Problem(text, [likelihood, posterior])


@kind("A chain's table from counts", minutes=4, section="A first-order chain, by counting")
def count_contexts(rng: Generator) -> Problem:
    X, symbols = rng.integers(0, 3, (8, 4)), np.array(list("ABC"))
    i = pick(rng, [2, 3])
    X[rng.permutation(8)[:2], i - 2 : i] = X[0, i - 2 : i]  # So that a context of two symbols comes again.
    earlier, before, symbol = X[0, i - 2 : i + 1]
    X = rng.permutation(X)
    hits = X[:, i] == symbol

    def estimate(order: int, context: np.ndarray, condition: str, other_mistakes: dict[str, float]) -> Number:
        total, count = context.sum(), hits[context].sum()
        answer = (count + 1) / (total + 3)
        return Number(
            rf"""
            What is the estimate of $p(x_{i + 1} = \text{{{symbols[symbol]}}} \mid {condition})$ in a chain of
            order {order}?""",
            answer,
            places=2,
            points=order,
            solution=rf"""
                The context ${condition}$ occurs in {total} of the sequences. Of these, the number with
                $x_{i + 1} = \text{{{symbols[symbol]}}}$ is {count}. Each of the three symbols gets one more
                count, so the estimate is ${frac(f"{count} + 1", f"{total} + 3")} {equals(answer)}$.""",
            mistakes={
                "This is the plain share, with no smoothing.": count / total,
                "This adds 2 to the total. It grows by 1 for each of the three symbols.": (
                    (count + 1) / (total + 2)
                ),
                **other_mistakes,
            },
        )

    short = rf"x_{i} = \text{{{symbols[before]}}}"
    long = rf"x_{i - 1} = \text{{{symbols[earlier]}}}, {short}"
    in_short = X[:, i - 1] == before
    in_long = in_short & (X[:, i - 2] == earlier)
    require(in_long.sum() >= 2)
    first = estimate(
        1, in_short, short, {"This ignores the context, as order 0 does.": (hits.sum() + 1) / 11}
    )
    second = estimate(2, in_long, long, {"This uses only one symbol of the context.": first.answer})

    given = table(
        ["sequence", "$x_1$", "$x_2$", "$x_3$", "$x_4$"], [[n, *symbols[x]] for n, x in enumerate(X, 1)]
    )
    text = f"""
        These eight sequences of the symbols A, B and C are the training examples of one class.
        {given}
        We estimate a Markov chain by counting. Each position has its own table, so counts from other
        positions are not used. The smoothing is 1: after each context, we add 1 to the count of every
        symbol."""
    return Problem(text, [first, second])


@kind("How much memory the data can pay for", minutes=4, section="The price of memory")
def affordable_order(rng: Generator) -> Problem:
    K, m, C = pick(rng, [3, 4, 5, 6]), pick(rng, [2, 3, 4]), pick(rng, [2, 3, 4, 5])
    per_class = pick(rng, [200, 300, 600, 900, 1500, 2500, 4000, 6000, 9000])
    wanted = pick(rng, [5, 10, 20])
    orders = np.arange(12)
    require(per_class not in wanted * K**orders)

    def highest(examples: float) -> int:
        return int(orders[examples >= wanted * K**orders].max())

    answer = highest(per_class)
    all_classes = highest(C * per_class)

    text = f"""
        A classifier for long sequences has {C} classes, and {per_class} training sequences of each class.
        Each feature is one of {K} symbols. The classifier uses Markov chains, with a separate table for each
        class and each position. Consider one position near the end, so that enough symbols come before it
        for a full context."""
    parameters = Number(
        f"""
        At order {m}, how many free parameters does the table of one class have at this position? Do not count
        a probability that follows from the others.""",
        K**m * (K - 1),
        solution=rf"""
            There are ${K}^{m} = {K**m}$ contexts. After each, the {K} probabilities add up to 1, so
            {K - 1} of them are free: ${K**m} \cdot {K - 1} = {K**m * (K - 1)}$.""",
        mistakes={
            "This counts every entry. The last one in each row follows from the sum.": K ** (m + 1),
            "This counts the contexts. Each of them needs several probabilities.": K**m,
            "The number of contexts is a power, not the order times the number of symbols.": m * K * (K - 1),
        },
    )
    tried = table(
        ["order", "contexts", "sequences needed"], [[n, K**n, wanted * K**n] for n in (answer, answer + 1)]
    )
    order = Number(
        f"""
        The table of one class should have at least {wanted} training sequences per possible context, on
        average. What is the highest order that meets this condition?""",
        answer,
        points=2,
        solution=rf"""
            At this position, each of the class's {per_class} sequences shows one context. At order $m$ there
            are ${K}^m$ contexts, so we need ${wanted} \cdot {K}^m \le {per_class}$.
            {tried}""",
        mistakes={
            "This order is one too high. A class has only its own sequences, and they are too few.": (
                answer + 1 if all_classes <= answer + 1 else None
            ),
            "This uses the sequences of all classes. A table learns from its own class only.": (
                all_classes if all_classes > answer + 1 else None
            ),
            "This counts the entries of the table. A context does not include the symbol itself.": answer - 1,
        },
    )
    return Problem(text, [parameters, order])


@kind("Write down a chain, and say what it assumes", minutes=5, section="Remember only the last few")
def write_the_chain(rng: Generator) -> Problem:
    d, m, symbols = pick(rng, [4, 5, 6]), pick(rng, [0, 1, 2, 3]), pick(rng, range(2, 11))
    require(m <= d - 2)
    factors = []
    for i in range(1, d + 1):
        context = [f"x_{j}" for j in range(max(1, i - m), i)]
        factors.append(rf"$p(x_{i} \mid {', '.join([*context, 'y'])})$")
    product = " ".join(factors)
    count = symbols**m * (symbols - 1)
    if m == 0:
        verdict = "Yes"
        reason = "at order 0 no factor links two features, so all are independent given the class"
    else:
        verdict = "No"
        reason = f"$x_1$ still affects $x_{d}$ through the features between them"
    text = f"""
        An example has {d} features, $x_1$ to $x_{d}$. Each is one of {symbols} symbols. We model each
        class $y$ by a Markov chain of order {m}, with a table for each position."""
    part = Written(
        rf"""Write $p(x \mid y)$ as a product, with every factor written out. Derive how many free
        parameters the factor for $x_{d}$ has in one class. Does the model assume that $x_1$ and $x_{d}$
        are independent given the class, when no other feature is known? Explain.""",
        f"Last factor {factors[-1]}, with {count:,} parameters; {verdict.lower()}",
        solution=rf"""
            $p(x \mid y) =$ {product}

            The number of contexts of $x_{d}$ is ${symbols}^{m} = {symbols**m}$. Each context has {symbols}
            probabilities that sum to 1, which leaves {symbols - 1} free. That makes {count:,}.

            {verdict}: {reason}.""",
        rubric=[
            Criterion(
                f"Writes the product {product}. The $y$ may be left out, or written once.",
                "The general formula with $i$ and $m$, a missing factor, or a wrong context.",
            ),
            Criterion(
                rf"""Finds ${symbols}^{m} \cdot {symbols - 1} = {count}$ parameters. The count that
                follows from the student's own last factor also earns this.""",
                f"{symbols} probabilities for each context, or a number with no calculation.",
            ),
            Criterion(f"Answers “{verdict.lower()}” about independence, with some reason.", "The bare word."),
            Criterion(
                f"Gives the reason that {reason}."
                + (" “They are independent only given the features between” also counts." if m else ""),
                "Only “it is a Markov chain”, or the order repeated with no explanation.",
            ),
        ],
        lines=7,
    )
    return Problem(text, [part])
