"""Problems for lesson 20: the best split, the tree behind a picture, and a round of boosting.

The questions that need words come last.
"""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import plots
from lecture_lib.problems import (
    Choice,
    Criterion,
    Generator,
    Number,
    Problem,
    Written,
    add_up,
    equals,
    factor,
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

NAMES = ["A", "B", "C", "D"]
Question = tuple[int, int]  # A feature, 1 or 2, and a threshold.
Tree = tuple[Question, Question, Question]  # The first question, the one after yes, and the one after no.


def gini(counts: np.ndarray) -> np.ndarray:
    return 1 - ((counts / counts.sum(axis=-1, keepdims=True)) ** 2).sum(axis=-1)


def written_gini(counts: np.ndarray) -> str:
    return " - ".join(["1", *(f"({count}/{counts.sum()})^2" for count in counts)])


@kind("The best of three splits", minutes=8, section="The best split")
def best_split(rng: Generator) -> Problem:
    group = np.array(pick(rng, [(4, 6), (6, 4), (5, 7), (7, 5), (4, 8), (8, 4), (6, 6), (5, 5)]))
    N = group.sum()
    # One split cuts off a small pure group, which looks good if the sizes are forgotten.
    small = rng.permutation([pick(rng, [1, 2]), 0])
    left = rng.permutation(np.vstack([small, rng.integers(1, group, (2, 2))]))
    right = group - left

    sizes = np.column_stack([left.sum(axis=1), right.sum(axis=1)])
    impurities = np.column_stack([gini(left), gini(right)])
    exact, unweighted = (sizes * impurities).sum(axis=1) / N, impurities.mean(axis=1)
    require(np.diff(np.sort(exact)).min() > 0.01)
    impurities = step(impurities)
    costs = (sizes * impurities).sum(axis=1) / N
    best, asked, before = exact.argmin(), int(np.abs(exact - unweighted).argmax()), gini(group)

    header = ["split", "left: cats", "left: dogs", "right: cats", "right: dogs"]
    rows = [[NAMES[k], *left[k], *right[k]] for k in range(3)]
    text = f"""
        A group of training examples holds {group[0]} cats and {group[1]} dogs. A decision tree can split it
        into a left and a right group in three ways.
        {table(header, rows)}
        The cost of a split is the average Gini impurity of its two groups, weighted by their sizes."""
    impurity = Number(
        "What is the Gini impurity of the whole group, before any split?",
        before,
        places=2,
        solution=f"Subtract the squared shares from 1: $G = {written_gini(group)} {equals(before)}$.",
        mistakes={
            "This is the sum of the squared shares. Subtract it from 1.": (
                1 - before if group[0] != group[1] else None
            ),
            "This is the entropy, not the Gini impurity.": -(group / N) @ np.log(group / N),
        },
    )

    def weighted(k: int) -> str:
        terms = [rf"{frac(n, N)} \cdot {num(G)}" for n, G in zip(sizes[k], impurities[k], strict=True)]
        return rf"{add_up(terms)} \approx {num(costs[k], 3)}"

    cost = Number(
        f"What is the cost of split {NAMES[asked]}?",
        costs[asked],
        places=2,
        solution=f"""
            On the left, $G_L = {written_gini(left[asked])} {equals(impurities[asked, 0])}$.
            On the right, $G_R = {written_gini(right[asked])} {equals(impurities[asked, 1])}$.
            The cost is ${weighted(asked)}$.""",
        mistakes={
            "The two impurities must be weighted by the sizes of their groups.": unweighted[asked],
            "This is the fall in impurity. The cost is the impurity that remains.": before - costs[asked],
        },
    )
    worked = table(["split", "cost"], [[NAMES[k], f"${weighted(k)}$"] for k in range(3)])
    chosen = Choice(
        "Which split does the tree choose?",
        NAMES[best],
        NAMES[:3],
        ordered=True,
        points=2,
        solution=f"""
            Multiply each group's Gini impurity by its share of the examples, and add the two results.
            The tree chooses the lowest cost.{worked}""",
        mistakes={
            "This split wins only if the impurities are not weighted by the sizes of the groups.": (
                NAMES[unweighted.argmin()] if unweighted.min() < unweighted[best] - 1e-9 else None
            ),
            "This split has the highest cost. The tree chooses the lowest.": NAMES[exact.argmax()],
        },
    )
    return Problem(text, [impurity, cost, chosen])


def lines_of(tree: Tree) -> dict[Question, tuple[int, int]]:
    """For each question of a tree, where its line starts and ends along the other feature."""
    first, after_yes, after_no = tree
    lines = {first: (0, 8)}
    for question, side in (after_yes, (0, first[1])), (after_no, (first[1], 8)):
        lines[question] = (0, 8) if question[0] == first[0] else side
    return lines


def written_line(question: Question, ends: tuple[int, int]) -> str:
    feature, threshold = question
    return f"the line $x_{feature} = {threshold}$ from $x_{3 - feature} = {ends[0]}$ to ${ends[1]}$"


@kind("Which tree drew these boxes?", minutes=3, section="What a tree can see")
def which_tree(rng: Generator) -> Problem:
    feature = pick(rng, [1, 2])
    across = (feature, pick(rng, range(2, 7)))
    low, high = (
        (3 - feature, t) for t in pick(rng, [(1, 4), (2, 4), (2, 5), (2, 6), (3, 5), (3, 6), (4, 7)])
    )
    # All four trees ask the same questions, so that only their places in the tree tell them apart.
    orders = [(across, low, high), (across, high, low), (low, across, high), (high, low, across)]
    trees = {name: orders[k] for name, k in zip(NAMES, rng.permutation(4), strict=True)}
    answer = pick(rng, NAMES)
    lines = lines_of(trees[answer])

    segments = []
    for (i, threshold), ends in sorted(lines.items()):
        segments.append([(threshold, end) if i == 1 else (end, threshold) for end in ends])

    def draw(ax: Axes) -> None:
        for segment in segments:
            ax.plot(*np.transpose(segment), color="black", linewidth=2.5)
        ax.set(xlim=(0, 8), ylim=(0, 8), xticks=range(9), yticks=range(9), xlabel="x₁", ylabel="x₂")
        ax.spines[:].set_visible(True)
        ax.grid()

    described = listed(f"from {vector(start)} to {vector(end)}" for start, end in segments)
    alt = f"A square in which x₁ and x₂ run from 0 to 8. Three lines cut it into four boxes: {described}."
    panel = plots.Panel("The four leaves of a tree", alt, draw, (2.6, 2.6), (0.7, 0.6, 0.15))

    rows = [[name, *(rf"$x_{i} \le {threshold}$" for i, threshold in tree)] for name, tree in trees.items()]
    text = f"""
        Each of these four decision trees has depth 2. It asks one question, and then a second one that
        depends on the answer.
        {table(["tree", "ask first", "if yes, ask", "if no, ask"], rows)}
        The thick lines in the picture cut the square into four boxes. These are the leaves of one tree."""
    mistakes = {}
    for name, tree in trees.items():
        differences = [line for line in lines_of(tree).items() if line not in lines.items()]
        if differences:
            mistakes[f"Tree {name} draws {written_line(*differences[0])}. The picture is different."] = name
    first, after_yes, after_no = (written_line(question, lines[question]) for question in trees[answer])
    part = Choice(
        "Which tree drew these boxes?",
        answer,
        NAMES,
        ordered=True,
        points=2,
        solution=f"""
            The top question cuts the whole square. A second question cuts only its own side, and "yes" is
            the side of the smaller values. Tree {answer} first draws {first}. On the side of "yes", it draws
            {after_yes}. On the side of "no", it draws {after_no}. These are the lines in the picture.""",
        mistakes=mistakes,
    )
    return Problem(text, [part], picture=lambda: plots.Picture(panel), alt=alt)


@kind("One round of boosting", minutes=4, section="Boosting: fit what is still wrong")
def boosting_round(rng: Generator) -> Problem:
    x, y = np.arange(1, 7), rng.permutation([0, 0, 0, 1, 1, 1])
    s = rng.integers(2, 9, 6) / 10
    threshold, rate, asked = pick(rng, [2.5, 4.5]), pick(rng, [0.2, 0.4, 0.5]), pick(rng, range(6))

    residuals, is_left = y - s, x <= threshold
    left_answer = residuals[is_left].mean()
    leaf = is_left == is_left[asked]
    stump = residuals[leaf].mean()
    new = s[asked] + rate * stump

    def worked(members: np.ndarray) -> str:
        total = frac(add_up(residuals[members]), members.sum())
        return f"""
            This leaf holds the examples at $x$ = {listed(x[members])}. The mean of their residuals $y - s$ is
            ${total} {equals(residuals[members].mean())}$.""".strip()

    text = rf"""
        In gradient boosting with the squared error, six training examples have one feature $x$, a label $y$
        and a current score $s$.
        {table(["$x$", *x], [["$y$", *y], ["$s$", *s]])}
        The next stump is a regression tree with one question, which is given: $x \le {threshold}$.
        Each of its two leaves predicts one number, which is fitted to the residuals. The learning rate
        is $\eta = {rate}$."""
    answer = Number(
        rf"What does the stump predict for $x \le {threshold}$, before the learning rate is applied?",
        left_answer,
        solution=worked(is_left),
        mistakes={
            "This is the mean of the labels. The stump is fitted to the residuals.": y[is_left].mean(),
            "The sign is wrong. A residual is the label minus the score.": -left_answer,
            "This is the sum of the residuals. A leaf predicts their mean.": residuals[is_left].sum(),
        },
    )
    score = Number(
        f"What is the score of the example at $x = {x[asked]}$ after this round?",
        new,
        points=2,
        solution=rf"""
            The example reaches the {"left" if is_left[asked] else "right"} leaf. {worked(leaf)}
            So the new score is ${num(s[asked])} + {rate} \cdot {factor(stump)} {equals(new)}$.""",
        mistakes={
            "The learning rate was left out.": s[asked] + stump,
            "This uses the example's own residual. The stump predicts one number for the whole leaf.": (
                s[asked] + rate * residuals[asked]
            ),
            "The score moves the wrong way. Add a part of the mean of $y - s$.": s[asked] - rate * stump,
        },
    )
    return Problem(text, [answer, score])


@kind("Bias or variance, and what helps?", minutes=5, section="Bias and variance")
def bias_or_variance(rng: Generator) -> Problem:
    depths = [1, 2, 4, 6, 8, 12, 20]
    peak, best = pick(rng, [2, 3, 4]), pick(rng, range(78, 89))
    validation = np.concatenate(
        [np.linspace(best - 24, best, peak + 1), np.linspace(best, best - 9, 7 - peak)[1:]]
    ).round()
    training = np.concatenate([validation[:peak] + 1, np.linspace(best + 3, 100, 7 - peak)]).round()
    used, method = pick(rng, [0, 6]), pick(rng, ["bagging", "boosting"])
    if used == 0:
        trouble, term = "underfits", "bias"
        evidence = "the training accuracy is low too, and close to the validation accuracy"
    else:
        trouble, term = "overfits", "variance"
        evidence = "the training accuracy is far above the validation accuracy"
    helps = (method == "boosting") == (used == 0)
    reason = {
        (
            "bagging",
            0,
        ): "a vote lowers only the variance, and these small trees all make nearly the same mistakes",
        (
            "bagging",
            6,
        ): "trees from different bootstrap samples make different mistakes, so their vote has less variance",
        ("boosting", 0): "each new tree is fitted to what is still wrong, so the sum has less bias",
        (
            "boosting",
            6,
        ): """
            boosting fits the training errors that remain, and this tree leaves none: its bias is already
            low""",
    }[method, used]
    verdict = f"{method} will {'help' if helps else 'hardly help'}"
    given = table(["depth", *depths], [["training (%)", *training], ["validation (%)", *validation]])
    text = f"""
        The table gives the accuracy of one decision tree for several depths.
        {given}
        A team uses the depth {depths[used]}. It plans to combine 100 trees of this depth by {method}."""
    part = Written(
        f"""Is the main problem of the team's single tree bias or variance? Say how the table shows it.
        Will {method} help much? Explain from how it works. Which depth would you choose for a single
        tree, and why?""",
        f"High {term}; {verdict}; depth {depths[peak]}",
        solution=f"""
            The tree has high {term}. It {trouble}: {evidence}. So {verdict}, because {reason}.
            For a single tree, choose the depth {depths[peak]}, which has the highest validation accuracy.""",
        rubric=[
            Criterion(
                f"""Says high {term} (or that it {trouble}), because {evidence}. Quoting the two
                accuracies also counts.""",
                "The word alone, or a reason that does not use the training accuracy.",
            ),
            Criterion(f"Says that {verdict}, with some reason.", "A bare yes or no."),
            Criterion(
                f"Explains from how the method works: {reason}.",
                f"""Only “{method} lowers the {"bias" if method == "boosting" else "variance"}”, or “more
                trees are better”.""",
            ),
            Criterion(
                f"Chooses the depth {depths[peak]}, because its validation accuracy is highest.",
                "The depth with no reason, or a choice by the training accuracy.",
            ),
        ],
        lines=6,
    )
    return Problem(text, [part])
