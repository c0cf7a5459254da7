"""Problems for lesson 19: preparing a table, precision and recall, and thresholds.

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
    listed,
    num,
    numbered,
    pick,
    require,
    step,
    table,
)

# With its median added, each of these has a whole number as its mean, which differs from the median.
UNEVEN_WEIGHTS = [(0, 1, 3, 9), (0, 2, 4, 11), (0, 3, 5, 13), (0, 6, 8, 9), (0, 7, 9, 11), (0, 8, 10, 13)]


@kind("Prepare a table without a leak", minutes=7, section="From a table to numbers")
def prepare_table(rng: Generator) -> Problem:
    known = rng.permutation(pick(rng, UNEVEN_WEIGHTS)) + pick(rng, range(1, 6))
    median, new = np.median(known), pick(rng, range(24, 36))
    filled = np.append(known, median)
    mean, variance = filled.mean(), filled.var()
    standardized = (new - mean) / step(np.sqrt(variance))
    everything = np.append(known, [np.median([*known, new])] * 2 + [new])

    *seen, unseen = rng.permutation(["red", "blue", "green", "gray", "white"])[: pick(rng, [3, 4, 5])]
    colors = rng.permutation([*seen, *rng.choice(seen, 5 - len(seen))])
    weights = [*known]
    weights.insert(pick(rng, range(5)), "(gap)")
    rows = [["training", weight, color] for weight, color in zip(weights, colors, strict=True)]
    rows += [["test", "(gap)", colors[0]], ["test", new, unseen]]

    text = f"""
        A table of parcels has five training rows and two test rows. The label is not shown. A gap is
        a missing value.
        {table(["row", "weight", "color"], rows)}
        We prepare the table without a leak. First, each gap in the weight is filled with a median. Then the
        filled column is standardized, with a variance that divides by the number of values. The color is
        one-hot encoded, with one column for each color that the encoder has learned. No column is dropped,
        and no other column is added. The median of an even number of values is the mean of the middle two."""
    width = Number(
        "How many features does a prepared row have?",
        1 + len(seen),
        solution=f"""
            The training rows have {len(seen)} different colors, and each gets a column. The color {unseen}
            occurs only in a test row, so it gets none. With the weight, there are
            $1 + {len(seen)} = {1 + len(seen)}$ features.""",
        mistakes={
            "A color that occurs only in a test row gets no column. It is encoded as all 0s.": 2 + len(seen),
            "The weight is a feature too.": len(seen),
        },
    )
    middle = f"{frac(add_up(np.sort(known)[1:3]), 2)} {equals(median)}"
    gap = Number(
        "Which weight fills the gap in the test row, before standardizing?",
        median,
        solution=f"""
            Only the training rows may be used. Their known weights, sorted, are {listed(np.sort(known))}.
            The median is ${middle}$.""",
        mistakes={
            "This median includes a test row, which is a leak.": np.median([*known, new]),
            "This is the mean of the known weights, not their median.": known.mean(),
        },
    )
    value = Number(
        f"What is the standardized weight of the test row that has the weight {new}?",
        standardized,
        places=2,
        points=2,
        solution=rf"""
            The training gap is filled with the training median, {num(median)}. The five training weights then
            have the mean ${frac(add_up(filled), 5)} {equals(mean)}$, and the variance
            ${frac(add_up((filled - mean) ** 2), 5)} {equals(variance)}$. So the test row gets
            $({new} - {num(mean)}) / \sqrt{{{num(variance)}}} {equals(standardized)}$.""",
        mistakes={
            "This learns from the test rows too, which is a leak.": (
                (new - everything.mean()) / everything.std()
            ),
            "This divides by the variance. Divide by its square root.": (new - mean) / variance,
            "This variance divides by 4. Here it divides by all 5 filled values.": (
                (new - mean) / filled.std(ddof=1)
            ),
        },
    )
    return Problem(text, [width, gap, value])


@kind("Precision and recall from four counts", minutes=5, section="Four counts, and two questions")
def four_counts(rng: Generator) -> Problem:
    TP, FN, FP = pick(rng, range(12, 46)), pick(rng, range(3, 16)), pick(rng, range(5, 41))
    TN, times = pick(rng, [200, 300, 400, 500]) - FP, pick(rng, [3, 4, 5, 10])

    precision, recall = TP / (TP + FP), TP / (TP + FN)
    later = TP / (TP + times * FP)

    text = f"""
        A factory makes machine parts. A classifier should raise an alarm for each faulty part. So "faulty" is
        the positive class. The table counts its answers on a test set.
        {table(["true class", "no alarm", "alarm"], [["good", TN, FP], ["faulty", FN, TP]])}
        Give each answer as a number between 0 and 1."""
    first = Number(
        "What is the precision?",
        precision,
        places=2,
        solution=f"""
            The precision is the share of the alarms that are real:
            ${frac("TP", "TP + FP")} = {frac(TP, f"{TP} + {FP}")} {equals(precision)}$.""",
        mistakes={
            "This is the recall. The precision divides by the number of alarms.": recall,
            "This is the accuracy.": (TP + TN) / (TP + TN + FP + FN),
        },
    )
    second = Number(
        "What is the recall?",
        recall,
        places=2,
        solution=f"""
            The recall is the share of the faulty parts that are found:
            ${frac("TP", "TP + FN")} = {frac(TP, f"{TP} + {FN}")} {equals(recall)}$.""",
        mistakes={
            "This is the precision. The recall divides by the number of faulty parts.": precision,
            "This is the share of the faulty parts that are missed.": 1 - recall,
        },
    )
    rarer = Number(
        f"""A second test set has the same number of faulty parts, but {times} times as many good parts.
        Within each class, the share of parts that raise an alarm stays the same. What is the precision on
        the second test set?""",
        later,
        places=2,
        points=2,
        solution=rf"""
            There are still {TP} real alarms. The false alarms grow with the good parts, to
            ${times} \cdot {FP} = {times * FP}$. So the precision is
            ${frac(TP, f"{TP} + {times * FP}")} {equals(later)}$.""",
        mistakes={
            "This is the old precision. More good parts give more false alarms.": precision,
            "This is the recall, which does not change.": recall,
            "This divides the old precision by the factor. Only the false alarms grow by it.": (
                precision / times
            ),
        },
    )
    return Problem(text, [first, second, rarer])


@kind("Thresholds and the AUC", minutes=8, section="All thresholds at once")
def thresholds(rng: Generator) -> Problem:
    scores = np.sort(rng.choice(np.arange(1, 10), 8, replace=False)) / 10
    positive = np.zeros(8, dtype=bool)
    positive[rng.choice(8, 3, replace=False, p=np.arange(1, 9) / 36)] = True
    cuts = scores[np.sort(rng.choice(7, 3, replace=False))] + 0.05
    miss_cost, asked = pick(rng, [2, 3, 4, 5]), pick(rng, range(3))

    alarms = scores > cuts[:, None]
    TP, FP = (alarms & positive).sum(axis=1), (alarms & ~positive).sum(axis=1)
    FN = 3 - TP
    costs, errors = FP + miss_cost * FN, FP + FN
    require(np.sum(costs == costs.min()) == 1 and TP[asked] > 0)
    best = costs.argmin()
    tp, fp, fn = TP[asked], FP[asked], FN[asked]
    f1 = 2 * tp / (2 * tp + fp + fn)
    beaten = (scores[positive, None] > scores[~positive]).sum(axis=1)
    auc = beaten.sum() / 15
    require(0.5 < auc < 1)
    names = [num(cut) for cut in cuts]
    swapped = miss_cost * FP + FN
    misled_by_errors = errors.min() < errors[best]
    misled_by_swap = swapped.min() < swapped[best] and not misled_by_errors

    rows = [
        [s, "positive" if is_positive else "negative"]
        for s, is_positive in zip(scores, positive, strict=True)
    ]
    text = f"""
        A classifier gives these scores to eight validation rows. It answers "positive" when a score is above
        the threshold. This answer is called an alarm.
        {table(["score", "true class"], rows)}"""
    harmonic = Number(
        f"What is $F_1$ at the threshold ${names[asked]}$, as a number between 0 and 1?",
        f1,
        places=2,
        solution=f"""
            At this threshold, $TP = {tp}$, $FP = {fp}$ and $FN = {fn}$. So
            $F_1 = {frac("2 TP", "2 TP + FP + FN")}
            = {frac(2 * tp, add_up([2 * tp, fp, fn]))} {equals(f1)}$.""",
        mistakes={
            "This is the ordinary mean of precision and recall. $F_1$ is their harmonic mean.": (
                (tp / (tp + fp) + tp / 3) / 2 if fp != fn else None
            ),
            "The true positives count twice, in the numerator and in the denominator.": tp / (tp + fp + fn),
        },
    )
    worked = table(["threshold", "false alarms", "misses", "cost"], zip(names, FP, FN, costs, strict=True))
    cheapest = Choice(
        f"""A false alarm costs 1, a miss costs {miss_cost}, and a right answer costs nothing. Which of these
        thresholds has the lowest total cost on the eight rows?""",
        names[best],
        names,
        ordered=True,
        solution=f"The cost is the number of false alarms, plus {miss_cost} for each miss.{worked}",
        mistakes={
            "This threshold makes the fewest errors, but a miss costs more than a false alarm.": (
                names[errors.argmin()] if misled_by_errors else None
            ),
            "This threshold is the cheapest if the two costs are swapped.": (
                names[swapped.argmin()] if misled_by_swap else None
            ),
        },
    )
    area = Number(
        "What is the AUC, the area under the ROC curve, as a number between 0 and 1?",
        auc,
        places=2,
        points=2,
        solution=rf"""
            The AUC is the share of the pairs of a positive and a negative row in which the positive has the
            higher score. There are $3 \cdot 5 = 15$ pairs. The positives have the scores
            {listed(scores[positive])}. They are above {listed(beaten)} of the negatives. So the AUC is
            ${frac(add_up(beaten), 15)} {equals(auc)}$.""",
        mistakes={
            "This counts the pairs in which the negative has the higher score.": 1 - auc,
            "This divides by all 28 pairs of rows. Only pairs of a positive and a negative count.": (
                beaten.sum() / 28
            ),
        },
    )
    return Problem(text, [harmonic, cheapest, area])


@kind("Find the fault in a study", minutes=5, section="Is the result too good?")
def faulty_study(rng: Generator) -> Problem:
    case, event, measured, later = pick(
        rng,
        [
            (
                "patient",
                "an infection",
                "age, temperature and pulse",
                "the antibiotic that was given for the infection",
            ),
            (
                "machine",
                "a breakdown",
                "age, temperature and vibration",
                "the cost of repairing the breakdown",
            ),
            (
                "customer",
                "a missed payment",
                "age, income and debt",
                "the fee that was charged for the missed payment",
            ),
        ],
    )
    rare, rows = pick(rng, [2, 3, 4, 5]), pick(rng, [5, 10, 20])
    steps = [
        f"As features, use {measured}.",
        f"Set a random quarter of the {case}s aside for the test, with all their rows.",
        "Fill each gap, in all rows, with the median of that column in the training rows.",
        f"""Choose among 30 models by cross-validation on the training rows, with each {case} in only one
        fold.""",
        "Report the chosen model's precision and recall on the test rows.",
    ]
    # For each step: its faulty form, what is wrong, why the result looks too good, and the repair.
    faults = [
        (
            f"As features, use {measured}, and {later}.",
            "one column is filled in only after the event, so it contains the label",
            "that column will not be known when a real prediction is needed",
            "leave that column out",
        ),
        (
            "Set a random quarter of the rows aside for the test.",
            f"rows of the same {case} are in both the training and the test set",
            f"the model can recognize a {case} from near copies, which it will not have for a new {case}",
            f"split by {case}, so that all rows of one are on the same side",
        ),
        (
            """Fill each gap, in all rows, with the median of that column in the training rows of the
            row's own class.""",
            "the value that fills a gap depends on the row's label, so it reveals the label",
            "the label of a new row is unknown, so its gaps cannot be filled in this way",
            "fill the gaps with one median of all training rows, without using the label",
        ),
        (
            "Train 30 models on the training rows, and choose the one that does best on the test rows.",
            "the same test rows choose the model and measure it",
            "the best of 30 is partly best by chance on these rows, and new rows will differ",
            "choose by cross-validation or on a validation set, and test once",
        ),
        (
            f"""Report only the chosen model's accuracy on the test rows, {100 - rare}%, as proof that it
            works.""",
            "accuracy is a poor measure when one class is rare",
            f"a model that never raises an alarm also reaches {100 - rare}%",
            """report a measure for the rare class, such as precision and recall, $F_1$ or the balanced
            accuracy""",
        ),
    ]
    index = pick(rng, range(5))
    steps[index], fault, effect, repair = faults[index]
    text = f"""
        A team wants to predict {event} a week ahead, for {case}s that it has never seen. Its table has
        {rows} very similar rows for each {case}, and many gaps (missing values). The event follows in
        {rare}% of the rows, which are called positive. One of these steps makes the model look better than
        it will be in use.
        {numbered(steps)}"""
    part = Written(
        """Which step is it, and what is wrong with it? Explain why the reported result is better than what
        real use will give. Repair the step.""",
        f"Step {index + 1}: {fault}",
        solution=f"""
            Step {index + 1} is faulty: {fault}. The result is misleading, because {effect}. The team
            should {repair}.""",
        rubric=[
            Criterion(f"Names step {index + 1}.", "Several steps named as faulty."),
            Criterion(f"Says that {fault}.", "Only the word “leak”, or the step copied with no comment."),
            Criterion(
                f"Explains by this idea, in any words: {effect}.",
                "Only “it overfits” or “the result is too optimistic”.",
            ),
            Criterion(f"Gives the repair: {repair}.", "“Use more data”, or a change to another step only."),
        ],
        lines=6,
    )
    return Problem(text, [part])
