"""Problems for lesson 16: a forward pass, backpropagation, and the size of a network.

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
    factor,
    frac,
    kind,
    matrix,
    numbered,
    pick,
    require,
    table,
    vector,
)


def column(values: np.ndarray) -> str:
    return matrix(values[:, None])


@kind("A forward pass", minutes=5, section="The forward pass")
def forward_pass(rng: Generator) -> Problem:
    x = rng.choice([-2, -1, 1, 2, 3], 2)
    W1, b1 = rng.integers(-2, 4, (3, 2)), rng.choice([-2, -1, 1, 2], 3)
    W2, b2 = rng.choice([-2, -1, 1, 2, 3], (2, 3)), rng.choice([-3, -2, -1, 1, 2, 3], 2)
    j, c = pick(rng, range(3)), pick(rng, range(2))

    a = W1 @ x + b1
    require(np.sum(a > 0) == 2 and a.min() < 0)
    h = np.maximum(0, a)
    score = W2[c] @ h + b2[c]

    text = rf"""
        A network computes $a = W_1 x + b_1$. Its hidden units are $h = \max(0, a)$, entry by entry, and its
        scores are $s = W_2 h + b_2$. Entries are numbered from 1. The input is $x = {vector(x)}$.

        $$W_1 = {matrix(W1)} \qquad b_1 = {column(b1)}$$

        $$W_2 = {matrix(W2)} \qquad b_2 = {column(b2)}$$"""
    before = Number(
        f"What is $a_{j + 1}$?",
        a[j],
        solution=f"""
            Multiply row {j + 1} of $W_1$ by $x$, and add the bias:
            $a_{j + 1} = {add_up([dot(W1[j], x), b1[j]])} = {a[j]}$.""",
        mistakes={
            "The bias was left out.": a[j] - b1[j],
            "This is the value after the ReLU. The question asks for the value before it.": (
                0 if a[j] < 0 else None
            ),
        },
    )
    rows = [[k + 1, f"${add_up([dot(W1[k], x), b1[k]])} = {a[k]}$", h[k]] for k in range(3)]
    after = Number(
        f"What is the score $s_{c + 1}$?",
        score,
        points=2,
        solution=f"""
            The ReLU replaces each negative entry of $a$ by 0.
            {table(["unit", "$a$", "$h$"], rows)}
            Row {c + 1} of $W_2$ then gives $s_{c + 1} = {add_up([dot(W2[c], h), b2[c]])} = {score}$.""",
        mistakes={
            "The ReLU was left out. A unit with a negative $a$ passes on 0.": W2[c] @ a + b2[c],
            "The bias of the second layer was left out.": score - b2[c],
            "The biases of the first layer were left out.": W2[c] @ np.maximum(0, W1 @ x) + b2[c],
            "There is no ReLU after the second layer. A score may be negative.": 0 if score < 0 else None,
        },
    )
    return Problem(text, [before, after])


@kind("Backpropagation through two units", minutes=7, section="Three rules")
def backpropagation(rng: Generator) -> Problem:
    x = rng.choice([-2, 2, 3], 2)
    W1, W2 = rng.choice([-2, -1, 1, 2, 3], (2, 2)), rng.choice([-2, -1, 1, 2, 3], (3, 2))
    tenths = 1 + rng.multinomial(7, [1 / 3] * 3)
    d_s = (tenths - 10 * rng.permutation([1, 0, 0])) / 10  # The softmax minus the target.
    c, j, i = pick(rng, range(3)), pick(rng, range(2)), pick(rng, range(2))
    rate = pick(rng, [0.1, 0.2, 0.5])

    a = W1 @ x
    require(a.min() < 0 and a.max() > 1)
    on = int(a.argmax())
    d_h = d_s @ W2
    require(np.abs(d_h).min() > 0.05)
    is_on = j == on
    d_a = d_h[j] if is_on else 0
    old, derivative = W1[j, i], d_a * x[i]
    new = old - rate * derivative

    text = rf"""
        A network without biases computes $a = W_1 x$, the hidden units $h = \max(0, a)$, and the scores
        $s = W_2 h$. Rows, columns and entries are numbered from 1.

        $$W_1 = {matrix(W1)} \qquad W_2 = {matrix(W2)}$$

        One training example has the input $x = {vector(x)}$. The derivatives of its loss $\ell$ with respect
        to the three scores are $\partial \ell / \partial s = {vector(d_s)}$. There is no penalty."""
    second_layer = Number(
        rf"""What is the derivative of $\ell$ with respect to the weight in row {c + 1}, column {on + 1}
        of $W_2$?""",
        d_s[c] * a[on],
        solution=rf"""
            This weight joins $h_{on + 1}$ to $s_{c + 1}$. The forward pass gives
            $h_{on + 1} = \max(0, {dot(W1[on], x)}) = {a[on]}$. Multiply the score's derivative by this input:
            ${dot([d_s[c]], [a[on]])} {equals(d_s[c] * a[on])}$.""",
        mistakes={
            "This is the derivative with respect to the score. Multiply it by the weight's input.": d_s[c],
            "This multiplies by the weight itself. Multiply by the weight's input.": d_s[c] * W2[c, on],
        },
    )
    paths = rf"\partial \ell / \partial h_{j + 1} = {dot(d_s, W2[:, j])} {equals(d_h[j])}"
    hidden = Number(
        rf"What is the derivative of $\ell$ with respect to $h_{j + 1}$?",
        d_h[j],
        solution=f"""
            The unit affects all three scores, through column {j + 1} of $W_2$. The three paths add up:
            ${paths}$.""",
        mistakes={
            "This uses the wrong column of $W_2$.": d_h[1 - j],
            "This is the derivative with respect to $a$. The ReLU comes one step later on the way back.": (
                None if is_on else 0
            ),
        },
    )
    if is_on:
        through_relu = rf"""
            The unit is on, so $\partial \ell / \partial a_{j + 1} = {paths}$. The weight's input is
            $x_{i + 1}$, so its derivative is ${dot([d_a], [x[i]])} {equals(derivative)}$."""
        mistakes = {
            "The step has the wrong sign. Descent subtracts the derivative.": old + rate * derivative,
            "The learning rate was left out.": old - derivative,
            "The derivative must still be multiplied by the weight's input.": old - rate * d_a,
        }
    else:
        through_relu = rf"""
            The unit is off, so $\partial \ell / \partial a_{j + 1} = 0$. The weight's derivative is 0 too."""
        mistakes = {"The derivative was passed back through a unit that is off.": old - rate * d_h[j] * x[i]}
    first_layer = Number(
        f"""We take one step of gradient descent on this example, with the learning rate ${rate}$.
        What is the weight in row {j + 1}, column {i + 1} of $W_1$ after the step?""",
        new,
        points=2,
        solution=rf"""
            The weight belongs to unit {j + 1}, which has $a_{j + 1} = {dot(W1[j], x)} = {a[j]}$.
            {through_relu.strip()}
            After the step, the weight is ${old} - {rate} \cdot {factor(derivative)} {equals(new)}$.""",
        mistakes=mistakes | {"This is the weight's derivative, not its new value.": derivative},
    )
    return Problem(text, [second_layer, hidden, first_layer])


@kind("The size of a network", minutes=4, section="Two layers")
def network_size(rng: Generator) -> Problem:
    side, channels = pick(rng, [4, 5, 6, 8, 10]), 3
    H, C = pick(rng, [10, 20, 30, 40, 50]), pick(rng, [3, 4, 5, 6, 8, 10])
    budget = pick(rng, [10_000, 20_000, 25_000, 30_000, 50_000])

    D = side * side * channels
    count = H * (D + 1) + C * (H + 1)
    per_unit = D + 1 + C
    most = (budget - C) // per_unit
    require(count < budget)

    text = f"""
        A network classifies color images of {side}×{side} pixels into {C} classes. Each pixel has three
        values, and each value is an input. There is one hidden layer. Every input is joined to every hidden
        unit by a weight, and every hidden unit to every score. Each hidden unit and each score has a bias.
        The parameters are all the weights and all the biases."""
    inputs = rf"There are $D = {side} \cdot {side} \cdot 3 = {D}$ inputs."
    parameters = Number(
        f"How many parameters does the network have with {H} hidden units?",
        count,
        solution=rf"""
            {inputs} The first layer has ${H} \cdot ({D} + 1) = {H * (D + 1)}$ parameters, and the second has
            ${C} \cdot ({H} + 1) = {C * (H + 1)}$. Together they are ${count}$.""",
        mistakes={
            "This counts only the weights. The biases are parameters too.": count - H - C,
            "This counts only the first layer.": H * (D + 1),
            "This counts one input for each pixel. A color pixel has three values.": (
                H * (side * side + 1) + C * (H + 1)
            ),
        },
    )
    units = Number(
        f"The network may have at most {budget:,} parameters. What is the largest number of hidden units?",
        most,
        points=2,
        solution=rf"""
            {inputs} Each hidden unit brings {D} incoming weights, one bias and {C} outgoing weights, which
            makes {per_unit} parameters. The scores have {C} biases in any case. So $H$ hidden units need
            ${per_unit} H + {C} \le {budget}$. This gives
            $H \le {frac(budget - C, per_unit)} {equals((budget - C) / per_unit)}$, and we round down.""",
        mistakes={
            "With this many units, the network is just over the limit. Round down.": most + 1,
            "This counts only the first layer. Each hidden unit also has a weight to each score.": (
                budget // (D + 1)
            ),
        },
    )
    return Problem(text, [parameters, units])


@kind("Find the fault in a backward pass", minutes=6, section="Three rules")
def faulty_backward_pass(rng: Generator) -> Problem:
    x, W2 = rng.integers(1, 4, size=2), rng.integers(-3, 4, size=(2, 2))
    a = rng.permutation([pick(rng, [1, 2, 4]), pick(rng, [-1, -2, -3])])
    h, y, first = np.maximum(a, 0), pick(rng, [0, 1]), pick(rng, [0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    p, t = np.array([first, 1 - first]), np.eye(2)[y]

    def backward(wrong_line: int | None) -> list[np.ndarray]:
        d_s = t - p if wrong_line == 1 else p - t
        d_h = W2 @ d_s if wrong_line == 2 else d_s @ W2
        d_a = d_h if wrong_line == 3 else d_h * (a > 0)
        return [d_s, d_h, d_a, np.outer(d_a, h if wrong_line == 4 else x)]

    line = pick(rng, [1, 2, 3, 4])
    shown, right = backward(line), backward(None)
    require(np.all(np.abs(right[1]) > 0.01) and not np.allclose(shown[3], right[3]))
    names = ["s", "h", "a", "W_1"]
    written = [[*map(vector, values[:3]), matrix(values[3])] for values in (shown, right)]
    shown_lines, right_lines = (
        [rf"$\partial\ell / \partial {name} = {value}$" for name, value in zip(names, values, strict=True)]
        for values in written
    )
    rule = [
        "the derivative for the scores is $p - t$, and not $t - p$",
        """the derivative for $h_j$ adds the scores' derivatives, each multiplied by its weight in column
        $j$ of $W_2$, and not in row $j$""",
        "a unit that is off, with $a_j < 0$, gets the derivative 0",
        "a weight's derivative is that of its unit's $a$ times the layer's input, which is $x$ and not $h$",
    ][line - 1]
    text = rf"""
        A network computes $a = W_1 x + b_1$, $h = \max(0, a)$ and $s = W_2 h + b_2$. Its loss $\ell$ is
        the cross-entropy. For one example, $x = {vector(x)}$, $a = {vector(a)}$ and
        $W_2 = {matrix(W2)}$. The softmax gives classes 0 and 1 the probabilities $p = {vector(p)}$, and
        the true class is {y}. A student's backward pass has one mistake. Any lines after it use its
        wrong result:
        {numbered(shown_lines)}"""
    part = Written(
        r"""Which line holds the mistake? State the rule that this line should follow. Give the right
        $\partial\ell / \partial W_1$. Finally, describe how a program could check one entry of it without
        backpropagation.""",
        f"Line {line}; {right_lines[3]}",
        solution=rf"""
            Line {line} is wrong: {rule}. The right lines are:
            {numbered(right_lines)}
            For a check, move one weight up and down by a tiny $\varepsilon$. Divide the difference of the two
            losses by $2\varepsilon$, and compare this finite difference with the entry.""",
        rubric=[
            Criterion(f"Names line {line}.", "Several lines, with none named as the source."),
            Criterion(
                f"""States the rule in words or as a formula: {rule}. What the student did instead need
                not be named.""",
                "New numbers with no rule.",
            ),
            Criterion(f"Gives {right_lines[3]}.", "Its transpose, or any other entries."),
            Criterion(
                """Describes changing one weight slightly, and dividing the change of the loss by the
                change of the weight.""",
                "Only the name “gradient check” or “finite differences”.",
            ),
        ],
        lines=7,
    )
    return Problem(text, [part])
