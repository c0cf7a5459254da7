"""Problems for lesson 04: choosing k, the work of cross-validation, and the size of a test set.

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
    numbered,
    pick,
    require,
    step,
    table,
)


@kind("Choosing k, and reporting an accuracy", minutes=5, section="Idea 4: cross-validation")
def choose_k(rng: Generator) -> Problem:
    ks = [1, 3, 5, 9, 15]
    options = [f"k = {k}" for k in ks]
    level = int(rng.integers(66, 78))
    training = np.array([100, *(level + np.sort(rng.choice(range(9, 20), 4, replace=False))[::-1])]) / 100
    fold_percents, test_percents = level + rng.integers(-4, 3, (5, 3)), level + rng.integers(-4, 3, 5)
    # One k does well in every fold, another in a single fold, and a third on the test set.
    steady, lucky, tempting = rng.choice([1, 2, 3, 4], 3, replace=False)
    fold_percents[steady] = level + rng.integers(0, 5, 3)
    fold_percents[lucky, rng.integers(3)] = level + rng.integers(5, 8)
    test_percents[tempting] = level + rng.integers(3, 6)
    folds, test = fold_percents / 100, test_percents / 100

    means = folds.mean(axis=1)
    best, asked = means.argmax(), int(rng.integers(5))
    require(best == steady and np.diff(np.sort(means))[-1] > 0.005)
    require(np.ptp(folds[asked]) > 0.025)

    rows = [[k, *(num(a, 2) for a in [training[i], *folds[i], test[i]])] for i, k in enumerate(ks)]
    text = f"""
        You must choose $k$ for a kNN classifier. A colleague has measured these accuracies. The three folds
        are equally large, and come from cross-validation on the training set. For the columns “training” and
        “test”, the classifier was trained on the whole training set.
        {table(["$k$", "training", "fold 1", "fold 2", "fold 3", "test"], rows)}"""
    mean = Number(
        f"What is the cross-validation accuracy of $k = {ks[asked]}$?",
        means[asked],
        places=3,
        solution=f"""
            It is the mean of the three folds:
            ${frac(add_up(num(a, 2) for a in folds[asked]), 3)} {equals(means[asked])}$.""",
        mistakes={
            "This is the best of the folds. Cross-validation takes their mean.": folds[asked].max(),
            "This is the mean of all five columns. Only the folds are validation data.": (
                np.mean([training[asked], *folds[asked], test[asked]])
            ),
        },
    )
    choice = Choice(
        "Which $k$ should you choose?",
        options[best],
        options,
        ordered=True,
        solution=f"""
            Only the folds may decide. Take the largest of their means.
            {table(["$k$", "mean"], [[k, num(m, 3)] for k, m in zip(ks, means, strict=True)])}""",
        mistakes={
            "This chooses on the training set, where each example is its own nearest neighbor.": options[0],
            "This chooses on the test set, which makes the test accuracy too optimistic.": (
                options[test.argmax()]
            ),
            "This has the best single fold, which may be luck. Compare the means of the folds.": (
                options[folds.max(axis=1).argmax()]
            ),
        },
    )
    report = Number(
        "Suppose that you have chosen $k$ by the correct method. Which accuracy do you then report as an "
        "honest estimate for new data?",
        test[best],
        solution=f"""
            Cross-validation chooses $k = {ks[best]}$. The test set played no part in this choice, so the
            test accuracy of this $k$, which is ${num(test[best], 2)}$, is an honest estimate.""",
        mistakes={
            "This is the best test accuracy. To pick it is to choose on the test set.": test.max(),
            "This is the winner's mean over the folds. It won partly by luck, so it tends to be high.": (
                round(means[best], 3)
            ),
            "This is a training accuracy. It says little about new data.": training[best],
        },
        follows={option: test[i] for i, option in enumerate(options) if i != best},
    )
    return Problem(text, [mean, choice, report])


@kind("The work that cross-validation takes", minutes=4, section="Idea 4: cross-validation")
def count_trainings(rng: Generator) -> Problem:
    F = pick(rng, [3, 4, 5, 6, 10])
    N, held_back = F * pick(rng, [100, 150, 200, 300, 400]), F * pick(rng, [20, 40, 50, 60])
    ks = [1, 3, 5, 7, 9, 15, 25][: pick(rng, [3, 4, 5, 6, 7])]
    metrics = ["L1", "L2", "L∞"][: pick(rng, [2, 3])]

    fold, settings = N // F, len(ks) * len(metrics)

    text = f"""
        You have {N + held_back} labeled examples, and put {held_back} of them aside as the test set. On the
        others, you run cross-validation with {F} equal folds for a kNN classifier. You try every combination
        of the values {listed(ks)} for $k$ with the metrics {listed(metrics)}. At the end, you train the
        best combination on all examples outside the test set."""
    size = Number(
        "On how many examples is the classifier trained in one round of the cross-validation?",
        N - fold,
        solution=f"""
            Without the test set, ${N + held_back} - {held_back} = {N}$ examples are left. A fold has
            ${N} / {F} = {fold}$ of them. One fold is held out, which leaves ${N} - {fold} = {N - fold}$.""",
        mistakes={
            "This is the size of one fold. That fold is held out, and all the others are trained on.": fold,
            "This leaves no fold out. The validation fold must not be trained on.": N,
            "This cuts the folds from all the examples. The test set takes no part in cross-validation.": (
                (N + held_back) * (F - 1) / F
            ),
        },
    )
    calls = Number(
        "Each round of the cross-validation calls `train` once for each combination. How many times is "
        "`train` called in total, including for the final model?",
        settings * F + 1,
        points=2,
        solution=rf"""
            There are ${len(ks)} \cdot {len(metrics)} = {settings}$ combinations. Each is trained once for
            each fold that is held out, and the final model adds one call:
            ${settings} \cdot {F} + 1 = {settings * F + 1}$.""",
        mistakes={
            "This leaves out the training of the final model.": settings * F,
            "This trains each combination only once. Cross-validation trains it once in each round.": (
                settings + 1
            ),
            "This adds the numbers of values and metrics. Every value is tried with every metric.": (
                (len(ks) + len(metrics)) * F + 1
            ),
            "This has one round too few. Every fold is held out once.": settings * (F - 1) + 1,
        },
    )
    return Problem(text, [size, calls])


@kind("A standard error, and how many examples it takes", minutes=4, section="The test set, once")
def standard_error(rng: Generator) -> Problem:
    n, a = pick(rng, [50, 80, 100, 150, 200, 300]), pick(rng, [0.6, 0.7, 0.75, 0.8, 0.85, 0.9])
    target = pick(rng, [0.005, 0.01, 0.02, 0.025])

    right, spread = round(a * n), a * (1 - a)
    error, needed = np.sqrt(step(spread / n)), spread / target**2
    require(np.isclose(right, a * n) and np.isclose(needed, round(needed)) and needed > 1.5 * n)

    text = f"A classifier labels {right} of its {n} test examples correctly."
    now = Number(
        "What is the standard error of its accuracy, as a number between 0 and 1?",
        error,
        places=3,
        solution=rf"""
            The accuracy is $a = {right} / {n} = {num(a)}$. Its standard error is

            $$\sqrt{{\frac{{a(1 - a)}}{{n}}}} = \sqrt{{{frac(dot([a], [1 - a]), n)}}}
            {equals(error)}$$""",
        mistakes={
            "This is the variance of the accuracy. The root is missing.": spread / n,
            "This is the standard deviation for one example. Divide by $n$ under the root.": np.sqrt(spread),
            "This is two standard errors.": 2 * error,
        },
    )
    size = Number(
        "Suppose that the accuracy stays the same. How many test examples are needed in total for "
        f"a standard error of ${num(target)}$?",
        round(needed),
        points=2,
        solution=rf"""
            Square $\sqrt{{a(1 - a) / n}} = {num(target)}$, and solve for $n$:

            $$n = {frac(dot([a], [1 - a]), f"{num(target)}^2")} = {round(needed)}$$""",
        mistakes={
            "This lets the standard error fall in proportion to $n$. It falls only with the root of $n$.": (
                round(n * error / target)
            ),
            "This divides by the standard error. It must divide by its square.": spread / target,
            "This is the number of additional examples. The question asks for the total.": round(needed) - n,
        },
    )
    return Problem(text, [now, size])


@kind("Find the fault in an experiment", minutes=5, section="Two ways to spoil it")
def faulty_step(rng: Generator) -> Problem:
    n, kept = pick(rng, [200, 300, 400, 500, 600]), pick(rng, [10, 20, 30, 50])
    sizes = f"{n * 3 // 5} training, {n // 5} validation and {n // 5} test examples"
    select = f"Keep the {kept} features whose class means differ most. Compute these means from"
    steps = [
        f"Shuffle the examples, and cut them into {sizes}.",
        f"{select} the training set.",
        "Train kNN for 15 values of $k$. Keep the $k$ with the best accuracy on the validation set.",
        "Train kNN with this $k$ on the training and validation sets together.",
        "Report the accuracy of this classifier on the test set.",
    ]
    # For each step: its faulty form, what it does wrong, why that raises the accuracy, and the repair.
    faults = [
        (
            f"Pick {sizes} at random. Pick each set from all {n} examples, without regard to the other sets.",
            "the sets overlap, so many test examples are also training examples",
            "a stored example is its own nearest neighbor and votes for its own label, unlike a new one",
            "split the examples so that each is in only one set",
        ),
        (
            f"{select} all {n} examples.",
            "the test examples help to choose the features",
            "some features are kept because they match the test labels by chance, which new data will not do",
            "choose the features without the test set",
        ),
        (
            "Train kNN for 15 values of $k$. Keep the $k$ with the best accuracy on the test set.",
            "the same test examples choose $k$ and measure the reported accuracy",
            "the best of many values is partly best by chance on these examples, and new data will differ",
            "choose $k$ on the validation set, or by cross-validation without the test set",
        ),
        (
            f"Train kNN with this $k$ on all {n} examples.",
            "the classifier is trained on the test examples",
            "a stored example is its own nearest neighbor and votes for its own label, unlike a new one",
            "leave the test set out of the final training",
        ),
        (
            "Report the validation accuracy that step 3 gave for this $k$.",
            "the same validation examples choose $k$ and measure the reported accuracy",
            "the best of many values is partly best by chance on these examples, and new data will differ",
            "report the accuracy on the test set",
        ),
    ]
    index = pick(rng, range(5))
    steps[index], fault, effect, repair = faults[index]
    text = f"""
        A student has {n} examples with 5,000 features and two classes. She wants to know how accurate kNN
        will be on new data. One of her five steps makes the reported accuracy too high.
        {numbered(steps)}"""
    part = Written(
        """Which step is it? Say which examples are used wrongly, and how. Explain why the classifier then
        does better on them than on new data. Repair the step.""",
        f"Step {index + 1}: {fault}",
        solution=f"""
            Step {index + 1} is faulty: {fault}. The accuracy is then too high, because {effect}.
            She should {repair}.""",
        rubric=[
            Criterion(f"Names step {index + 1}.", "Several steps named as faulty."),
            Criterion(f"Says that {fault}.", "Only the word “leak”, with no set of examples named."),
            Criterion(
                f"Explains the gain by this idea, in any words: {effect}.",
                "Only “it overfits”, “it has seen the data” or “the estimate is optimistic”.",
            ),
            Criterion(f"Gives the repair: {repair}.", "“Use more data”, or a change to another step only."),
        ],
        lines=6,
    )
    return Problem(text, [part])
