"""Problems for lesson 18: a spam filter from counts, the votes of words, and a tied chain of letters.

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
    dot,
    equals,
    frac,
    kind,
    num,
    pick,
    require,
    step,
    table,
)

SPAM_WORDS = ["free", "money", "offer", "prize", "cheap"]
GOOD_WORDS = ["meeting", "report", "lunch", "notes", "draft"]


def draw_vocabulary(rng: Generator) -> list[str]:
    """Two words that are typical of spam, and then two that are typical of good mail."""
    return [*rng.choice(SPAM_WORDS, 2, replace=False), *rng.choice(GOOD_WORDS, 2, replace=False)]


@kind("A spam filter from word counts", minutes=7, section="Training is counting")
def word_counts(rng: Generator) -> Problem:
    words, prior = draw_vocabulary(rng), pick(rng, [0.2, 0.25, 0.3, 0.4])
    good = rng.multinomial(pick(rng, [16, 36, 46]), [0.1, 0.15, 0.35, 0.4])
    spam = rng.multinomial(pick(rng, [6, 16, 21]), [0.4, 0.35, 0.15, 0.1])
    twice, once = pick(rng, [(0, 2), (0, 3), (1, 2), (1, 3)])

    counts, priors = np.array([good, spam]), np.array([1 - prior, prior])
    totals = counts.sum(axis=1)
    theta = (counts + 1) / (totals[:, None] + 4)
    likelihoods = theta[:, twice] ** 2 * theta[:, once]
    joints = step(priors * likelihoods)
    posterior = joints[1] / joints.sum()
    require(0.1 < posterior < 0.9)
    counted_once = priors * theta[:, twice] * theta[:, once]

    text = rf"""
        A multinomial naive Bayes filter has a vocabulary of four words. The table says how often each word
        occurs in all the training messages of each class.
        {table(["", *words], [["good mail", *good], ["spam", *spam]])}
        The smoothing is $\alpha = 1$: add 1 to every count. The prior of spam is ${prior}$."""
    estimate = Number(
        rf"What is the smoothed probability $\theta$ of the word *{words[once]}* in the class spam?",
        theta[1, once],
        solution=rf"""
            The spam has {totals[1]} words in all. Smoothing adds 1 for each of the four words of the
            vocabulary, so
            $\theta = {frac(f"{spam[once]} + 1", f"{totals[1]} + 4")} {equals(theta[1, once])}$.""",
        mistakes={
            "The smoothing was left out.": spam[once] / totals[1],
            "The total must grow too, by 1 for each word of the vocabulary.": (spam[once] + 1) / totals[1],
            "The total grows by 1 for each word of the vocabulary, not by 1 in all.": (
                (spam[once] + 1) / (totals[1] + 1)
            ),
        },
    )
    rows = []
    for c, name in enumerate(["good mail", "spam"]):
        rows.append([name, *(f"${counts[c, w] + 1}/{totals[c] + 4}$" for w in (twice, once))])
    written = [np.format_float_positional(joint, 4, fractional=False, trim="-") for joint in joints]
    good_joint, spam_joint = (
        rf"{num(priors[c])} \cdot {num(theta[c, twice])}^2 \cdot {num(theta[c, once])} \approx {written[c]}"
        for c in range(2)
    )
    message = Number(
        f"""A message reads "{words[twice]} {words[once]} {words[twice]}". What is the posterior probability
        that it is spam?""",
        posterior,
        places=2,
        points=3,
        solution=rf"""
            Add 1 to each count, and divide by the new total of its class. This gives $\theta$:
            {table(["", words[twice], words[once]], rows)}
            The joint is the prior times one factor for each word of the message. For good mail, it is
            ${good_joint}$. For spam, it is ${spam_joint}$. The posterior of spam is

            $${frac(written[1], add_up(written))} \approx {num(posterior, 2)}$$""",
        mistakes={
            "The priors were left out.": likelihoods[1] / likelihoods.sum(),
            "The repeated word was counted once. Each occurrence gives a factor.": (
                counted_once[1] / counted_once.sum()
            ),
            "This is the joint. Divide it by the sum of both joints.": joints[1],
            "This is the posterior of good mail.": 1 - posterior,
        },
    )
    return Problem(text, [estimate, message])


@kind("Add up the votes of words", minutes=4, section="One message, word by word")
def word_votes(rng: Generator) -> Problem:
    words = draw_vocabulary(rng)
    # The votes are whole tenths, so that a tie is found exactly.
    votes = np.concatenate([rng.integers(11, 36, 2), -rng.integers(4, 16, 2)])
    start, x = -pick(rng, range(4, 15)), np.array([*rng.permutation([pick(rng, [2, 3]), 1]), 1, 0])

    total = start + x @ votes
    require(total > -votes[3] and total % votes[3] != 0)
    copies = total // -votes[3] + 1
    log_odds, vote = total / 10, votes[3] / 10
    without_priors = (total - start) // -votes[3] + 1

    given = table(["word", *words], [["vote", *(votes / 10)], ["count in the message", *x]])
    text = rf"""
        In a multinomial naive Bayes filter, $\theta$ is the probability of a word in a class, and $\pi$ is
        the prior of a class. The vote of a word $w$ is
        $\log \theta_{{\text{{spam}}, w}} - \log \theta_{{\text{{good}}, w}}$. The priors give
        $\log \pi_\text{{spam}} - \log \pi_\text{{good}} = {num(start / 10)}$. All logarithms are natural.
        The table gives the vote of each word, and how often it occurs in one message.
        The message has no other words.
        {given}
        The filter answers "spam" if the log-odds of spam are above 0, and "good mail" otherwise."""
    adding = f"{num(start / 10)} + {dot(x[:3], votes[:3] / 10)} {equals(log_odds)}"
    now = Number(
        "What are the log-odds of spam for this message?",
        log_odds,
        solution=f"Start from the priors, and add one vote for each occurrence of a word: ${adding}$.",
        mistakes={
            "The priors were left out.": (total - start) / 10,
            "Each word was counted once. A word votes each time that it occurs.": (
                (start + votes[:3].sum()) / 10
            ),
            "A word that does not occur in the message has no vote in this model.": log_odds + vote,
        },
    )
    trick = Number(
        f"""The sender adds copies of the word *{words[3]}* to the message. What is the smallest number of
        copies for which the filter answers "good mail"?""",
        copies,
        points=2,
        solution=f"""
            The log-odds are ${adding}$, and each copy lowers them by ${num(-vote)}$. Since
            ${frac(log_odds, -vote)} {equals(log_odds / -vote)}$, we need {copies} copies.
            The log-odds are then ${num(log_odds + copies * vote)}$.""",
        mistakes={
            "With this many copies, the log-odds are still above 0. Round up.": copies - 1,
            "The priors were left out.": without_priors if without_priors != copies else None,
        },
    )
    return Problem(text, [now, trick])


@kind("A tied chain of letters", minutes=6, section="A tied chain of letters")
def letter_chain(rng: Generator) -> Problem:
    letters = np.array(["a", "b", "c"])
    training, (first, second, third) = rng.integers(0, 3, 13), rng.integers(0, 3, 3)
    require(first != second and len(set(training)) == 3)

    pairs = np.zeros((3, 3), dtype=int)
    np.add.at(pairs, (training[:-1], training[1:]), 1)
    totals = pairs.sum(axis=1)
    require(totals.min() > 0)
    smoothed, raw = (pairs + 1) / (totals[:, None] + 3), pairs / totals[:, None]
    one, two = step(smoothed[first, second]), step(smoothed[second, third])
    before, middle, last = letters[[first, second, third]]

    def worked(context: int, letter: int) -> str:
        name = rf"p(\text{{{letters[letter]}}} \mid \text{{{letters[context]}}})"
        fraction = frac(f"{pairs[context, letter]} + 1", f"{totals[context]} + 3")
        return f"""
            The count of all pairs that start with "{letters[context]}" is {totals[context]}, and the count of
            "{letters[context]} {letters[letter]}" is {pairs[context, letter]}. So
            ${name} = {fraction} {equals(smoothed[context, letter])}$.""".strip()

    text = f"""
        A language has only the letters a, b and c, and no spaces. We train a Markov chain of order 1 on
        this text of 13 letters:

        **{" ".join(letters[training])}**

        The chain is tied: it uses the same table of probabilities at every position. Count the 12 pairs of
        a letter and the letter after it. There is no start symbol and no end symbol. For smoothing, add 1 to
        the count of each of the 9 possible pairs."""
    next_letter = Number(
        f'The current letter is "{before}". What is the probability that the next letter is "{middle}"?',
        one,
        places=3,
        solution=worked(first, second),
        mistakes={
            "The smoothing was left out.": raw[first, second],
            "The total must grow too, by 1 for each possible next letter.": (
                (pairs[first, second] + 1) / totals[first]
            ),
            "This divides by all pairs. Divide only by those that start with the current letter.": (
                (pairs[first, second] + 1) / 21
            ),
        },
    )
    two_letters = Number(
        f"""The current letter is "{before}". What is the probability that the next two letters are
        "{middle} {last}", in this order?""",
        one * two,
        places=3,
        points=2,
        solution=rf"""
            Each letter depends only on the letter before it. {worked(first, second)}

            {worked(second, third)}

            The product is ${dot([one], [two])} {equals(one * two)}$.""",
        mistakes={
            "The smoothing was left out.": raw[first, second] * raw[second, third],
            "The two probabilities must be multiplied. Only their logarithms are added.": one + two,
            "The context must move on. The second new letter depends on the first new letter.": (
                one * smoothed[first, third]
            ),
        },
    )
    return Problem(text, [next_letter, two_letters])


@kind("Explain what a spam filter does", minutes=5, section="A word never seen")
def explain_the_filter(rng: Generator) -> Problem:
    word, other = (
        pick(rng, ["meeting", "lecture", "thesis", "agenda"]),
        pick(rng, ["prize", "loan", "winner", "offer"]),
    )
    counts = rng.integers([[20, 2], [1, 30]], [[60, 6], [4, 70]])
    trouble = pick(rng, ["zero", "order", "unknown"])
    if trouble == "zero":
        counts[1, 0] = 0
        report = (
            f"A message with 20 times *{other}* and once *{word}* gets a posterior of exactly 0 for spam."
        )
        cause = f"*{word}* never occurred in spam, so its probability there is 0"
        effect = r"""
            one factor of 0 makes the whole product 0 (the score is $-\infty$), whatever the other words
            are"""
        repair, useless = "add smoothing to the counts", "“Use logarithms”, or only “collect more data”."
    elif trouble == "order":
        report = f"""
            The messages “{word} but no {other}” and “{other} but no {word}” get exactly the same
            posterior. All their words are in the vocabulary."""
        cause = "a bag of words ignores the order, and both messages have the same words"
        effect = "the score depends only on the counts $x_w$, so both sums have the same terms"
        repair, useless = (
            "use a chain of order 1 or more, or count pairs of words",
            "Smoothing, or more data.",
        )
    else:
        spelled = "-".join(other)
        report = f"""
            A message repeats “{spelled}” 20 times. With its hyphens, this counts as one word. The message's
            posterior for spam is exactly the prior."""
        cause = f"“{spelled}” is not in the vocabulary, so it is dropped"
        effect = "all counts $x_w$ are 0, so no word votes and only the log prior remains in the score"
        repair = """
            map such spellings to the usual word, add them to the vocabulary and train again, or model
            letters"""
        useless = "Smoothing alone, since it acts only on the vocabulary's words."
    given = table(
        ["count in training", f"*{word}*", f"*{other}*"], [["good mail", *counts[0]], ["spam", *counts[1]]]
    )
    text = f"""
        A spam filter uses multinomial naive Bayes with no smoothing. Its vocabulary is 2,000 dictionary
        words. Here are two of them:
        {given}
        {report}"""
    part = Written(
        """Write the formula for the score of a class. Name the cause of this result, and use the formula
        to explain it. Propose a change to the filter that removes the cause.""",
        cause[0].upper() + cause[1:],
        solution=rf"""
            The score of class $c$ is $\log \pi_c + \sum_w x_w \log \theta_{{cw}}$, where $x_w$ counts
            word $w$ in the message. Here {cause}. Therefore {effect}. To remove the cause, {repair}.""",
        rubric=[
            Criterion(
                r"""Writes $\log \pi_c + \sum_w x_w \log \theta_{cw}$, or the product of which it is the
                logarithm. A sum or product over the message's words also counts.""",
                "A formula with no prior, or only Bayes's rule.",
            ),
            Criterion(f"Names the cause: {cause}.", "Only “the model is naive”."),
            Criterion(f"Explains that {effect}.", "The cause repeated, with no link to the sum or product."),
            Criterion(f"Proposes to {repair}. If several changes are named here, one is enough.", useless),
        ],
        lines=6,
    )
    return Problem(text, [part])
