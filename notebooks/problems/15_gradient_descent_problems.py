"""Problems for lesson 15: two losses, one step of descent, and a learning rate that is too large.

The questions that need words come last.
"""

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import plots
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
    listed,
    num,
    pick,
    require,
    step,
    table,
    vector,
)


@kind("The hinge and the cross-entropy", minutes=5, section="A number for how bad the weights are")
def two_losses(rng: Generator) -> Problem:
    scores, y = rng.choice(np.arange(-4, 7) / 2, 4, replace=False), pick(rng, range(4))
    gaps = np.delete(scores, y) - scores[y]
    missing = np.maximum(0, gaps + 1)
    require(gaps.min() < -1 and missing.sum() > 0)
    powers = step(np.exp(scores))
    total = step(powers.sum())
    loss = np.log(total) - scores[y]

    text = f"""
        A classifier gives one example these scores. The true class is {y}.
        {table(["class", *range(4)], [["score", *scores]])}"""
    rivals = [
        [c, f"${add_up([scores[c], f'-{factor(scores[y])}', 1])} {equals(scores[c] - scores[y] + 1)}$", cost]
        for c, cost in zip(np.delete(range(4), y), missing, strict=True)
    ]
    hinge = Number(
        "What is the hinge loss of this example, with a margin of 1 and summed over the rival classes?",
        missing.sum(),
        solution=rf"""
            Each rival $c$ costs $\max(0, s_c - s_y + 1)$.
            {table(["rival", "$s_c - s_y + 1$", "cost"], rivals)}
            The loss is ${add_up(missing)} {equals(missing.sum())}$.""",
        mistakes={
            "This includes the true class, which adds 1. Sum over the rivals only.": missing.sum() + 1,
            "This leaves out the margin.": np.maximum(0, gaps).sum(),
            "This adds negative terms too. A rival that is far enough behind costs 0.": (gaps + 1).sum(),
        },
    )
    cross_entropy = Number(
        "What is the cross-entropy of this example? Use the softmax and the natural logarithm.",
        loss,
        places=2,
        points=2,
        solution=rf"""
            The values of $e^{{s_c}}$ are about {listed(num(power, 3) for power in powers)}, and their sum is
            about ${num(total, 3)}$. The loss is $-\log p_y = \log \sum_c e^{{s_c}} - s_y$:

            $$\log {num(total, 3)} - {factor(scores[y])} \approx {num(loss, 3)}$$""",
        mistakes={
            "This is the softmax's share of the true class. The loss is minus its logarithm.": np.exp(-loss),
            "The minus sign is missing. A cross-entropy is never negative.": -loss,
            "This uses the logarithm to base 10.": loss / np.log(10),
            "This is the loss of the class with the highest score. Use the true class.": (
                np.log(total) - scores.max() if scores.argmax() != y else None
            ),
        },
    )
    return Problem(text, [hinge, cross_entropy])


@kind("One step of gradient descent", minutes=6, section="The whole gradient")
def one_step(rng: Generator) -> Problem:
    x, W = rng.choice([-2, -1, 2, 3], 2, replace=False), rng.choice([-2, -1, 1, 2], (3, 2))
    # The biases bring the scores close together, so that no class has a probability near 0.
    scores = rng.integers(0, 3, 3)
    b, p = scores - W @ x, (np.exp(scores) / np.exp(scores).sum()).round(2)
    require(abs(p.sum() - 1) < 1e-9 and np.abs(b).max() <= 5)
    y = pick(rng, range(3))
    c, i = pick(rng, [y, y, (y + 1) % 3, (y + 2) % 3]), pick(rng, range(2))
    rate, penalty, target = pick(rng, [0.1, 0.2, 0.5]), pick(rng, [0.1, 0.2]), int(c == y)

    d_s, weight = p[c] - target, W[c, i]
    d_W = d_s * x[i] + penalty * weight
    new_bias, new_weight = b[c] - rate * d_s, weight - rate * d_W

    given = table(
        ["class", "weight of $x_1$", "weight of $x_2$", "bias", "softmax $p$"],
        [[name, *W[name], b[name], p[name]] for name in range(3)],
    )
    text = rf"""
        A linear classifier is trained on a single example, $x = {vector(x)}$, whose true class is {y}.
        The table has the weights $W$, the biases, and the softmax of this example's scores. Use the softmax
        values as they are printed.
        {given}
        The loss is the cross-entropy, with the natural logarithm, plus the penalty
        $\frac{{\lambda}}{{2}} \lVert W \rVert^2$ with $\lambda = {num(penalty)}$. The biases have no penalty.
        We take one step of gradient descent with the learning rate $\eta = {num(rate)}$."""
    wrong_target = p[c] - (1 - target)
    about_target = "The target is wrong. It is 1 for the true class, and 0 for the others."
    uphill = "This step goes uphill. Subtract the rate times the derivative."
    bias = Number(
        f"What is the bias of class {c} after the step?",
        new_bias,
        solution=rf"""
            Class {c} is {"" if target else "not "}the true class, so its target is $t = {target}$.
            The derivative by its bias is $p - t = {num(p[c])} - {target} {equals(d_s)}$.
            Subtract the learning rate times this derivative:
            ${b[c]} - {dot([rate], [d_s])} {equals(new_bias)}$.""",
        mistakes={
            uphill: b[c] + rate * d_s,
            about_target: b[c] - rate * wrong_target,
            "The learning rate is missing.": b[c] - d_s,
            "This applies the penalty to the bias.": new_bias - rate * penalty * b[c] if b[c] else None,
        },
    )
    changed = Number(
        f"What is the weight of $x_{i + 1}$ for class {c} after the step?",
        new_weight,
        points=2,
        solution=rf"""
            The derivative by this weight is $(p - t)\, x_{i + 1}$, plus $\lambda$ times the weight:
            ${dot([d_s, penalty], [x[i], weight])} {equals(d_W)}$.
            Subtract the learning rate times this derivative:
            ${weight} - {dot([rate], [d_W])} {equals(new_weight)}$.""",
        mistakes={
            uphill: weight + rate * d_W,
            about_target: weight - rate * (wrong_target * x[i] + penalty * weight),
            "This leaves out the penalty.": weight - rate * d_s * x[i],
            "The derivative by the score must be multiplied by the feature.": (
                weight - rate * (d_s + penalty * weight)
            ),
            "This is the derivative. The question asks for the weight after the step.": d_W,
        },
    )
    return Problem(text, [bias, changed])


@kind("How large the learning rate may be", minutes=6, section="Step downhill, and repeat")
def learning_rate(rng: Generator) -> Problem:
    a, best, offset = pick(rng, [2, 4, 5, 8, 10]), pick(rng, range(1, 6)), pick(rng, [-4, -3, -2, 2, 3, 4])
    rate, start = pick(rng, [0.02, 0.05, 0.1, 0.15, 0.2]), best + offset
    require(0.1 < rate * a < 1 and rate * a != 0.5)

    def after(steps: int, slope: float) -> float:
        """The weight after some steps, if the derivative is taken to be `slope` times (w - best)."""
        return best + offset * (1 - rate * slope) ** steps

    first, second = after(1, 2 * a), after(2, 2 * a)
    slopes = 2 * a * offset, 2 * a * (first - best)

    text = f"""
        A model has one weight $w$, and the loss $L(w) = {a}(w - {best})^2$. Gradient descent starts at
        $w = {start}$, and uses the exact derivative."""
    two_steps = Number(
        rf"What is $w$ after two steps with the learning rate $\eta = {num(rate)}$?",
        second,
        points=2,
        solution=rf"""
            The derivative is ${2 * a}(w - {best})$. At the start it is ${num(slopes[0])}$, so one step leads
            to ${start} - {dot([rate], slopes[:1])} {equals(first)}$. There the derivative is
            ${num(slopes[1])}$, so the next step leads to
            ${num(first)} - {dot([rate], slopes[1:])} {equals(second)}$.""",
        mistakes={
            "This is the weight after one step.": first,
            "These steps go uphill. Subtract the rate times the derivative.": after(2, -2 * a),
            "This uses the same derivative twice. Compute it again after each step.": 2 * first - start,
            "The derivative of a square has a factor 2.": after(2, a),
        },
    )
    limit = Number(
        r"""
        With a small learning rate $\eta$, every step lowers the loss. If $\eta$ is above a certain limit,
        every step increases the loss. What is this limit?""",
        1 / a,
        points=2,
        solution=rf"""
            A step subtracts $\eta \cdot {2 * a}(w - {best})$ from $w$. So it multiplies $w - {best}$ by
            $1 - {2 * a}\eta$. The loss rises if this factor is below $-1$: the step then jumps over the
            minimum, and lands farther away than it started. This happens above
            $\eta = {frac(2, 2 * a)} {equals(1 / a)}$.""",
        mistakes={
            "This rate reaches the minimum in one step. A slightly larger one still lowers the loss.": (
                0.5 / a
            ),
            "The derivative of a square has a factor 2.": 2 / a,
        },
    )
    return Problem(text, [two_steps, limit])


@kind("Read the loss curves", minutes=5, section="Choosing the rate")
def read_the_curves(rng: Generator) -> Problem:
    classes, rate = pick(rng, [3, 4, 5, 8, 10, 20]), pick(rng, [0.01, 0.03, 0.1, 0.3, 1])
    steps = np.arange(0, 1001, 50)
    start, fall = np.log(classes), np.exp(-steps / 120)
    trouble = pick(rng, ["small", "large", "overfits", "bug"])
    if trouble == "small":
        training = start * (1 - 0.00025 * steps)
        validation = training + 0.00004 * start * steps
        fault, repair = "the learning rate is too small", "raise the learning rate, or take many more steps"
        sign = "the loss falls smoothly, and is still falling at the end"
    elif trouble == "large":
        jumps = np.where(np.arange(len(steps)) % 2, 1, -1) * (0.25 + 0.15 * np.sin(steps))
        training = start * (1 + (steps > 0) * (0.3 + jumps))
        validation = training + 0.08 * start * (steps > 0)
        fault, repair = "the learning rate is too large", "lower the learning rate"
        sign = "the loss jumps up and down, and stays high"
    elif trouble == "overfits":
        training = start * (0.02 + 0.98 * fall)
        validation = start * (0.3 + 0.7 * fall + 0.0005 * steps)
        fault, repair = "the model overfits", "add a penalty, use more training examples, or stop earlier"
        sign = "the validation loss rises again while the training loss stays low or falls"
    else:
        training = start * (0.8 + 2.2 * fall)
        validation = training + 0.1 * start * (1 - fall)
        fault, repair = (
            "the program has a bug in its loss or in its starting weights",
            "check the code of the loss, or that the weights really start at zero",
        )
        sign = f"the curves start near {num(3 * start, 1)}, and not at the value for zero weights"
    text = f"""
        A student trains logistic regression on {classes} classes with her own program. It is meant to
        start from $W = 0$ and $b = 0$. The learning rate is {num(rate)}, and there is no penalty. The
        picture shows the average cross-entropy."""
    part = Written(
        """Derive the value that the loss must have at step 0. Then name the problem of this run
        that you would mend first, say what in the curves shows it, and say what you would do about it.""",
        rf"$\log {classes} \approx {num(start, 2)}$; {fault}",
        solution=rf"""
            With zero weights, all scores are equal. So $p_y = 1/{classes}$, and the loss is
            $\log {classes} \approx {num(start, 2)}$. In this run {fault}: {sign}. She should {repair}.""",
        rubric=[
            Criterion(
                rf"""Derives $\log {classes} \approx {num(start, 2)}$ from equal scores, or from
                $p_y = 1/{classes}$.""",
                "A value that is read from the picture, or the formula with no reason.",
            ),
            Criterion(f"Says that {fault}.", "Several problems, with none named as the main one."),
            Criterion(f"Points out that {sign}.", "Only “the loss is high” or “the curves look wrong”."),
            Criterion(
                f"Proposes to {repair}. If several actions are named here, one is enough.",
                "“Tune the hyperparameters”, or a change with no direction.",
            ),
        ],
    )

    def draw(ax: Axes) -> None:
        # The lines differ in style and not in color, since papers are printed in black and white.
        ax.plot(steps, training, "k-", label="training")
        ax.plot(steps, validation, "k--", label="validation")
        ax.set(xlabel="step", ylabel="loss", ylim=(0, 1.5 * validation.max()))
        ax.legend(loc="upper right", ncols=2)
        ax.grid()

    alt = f"""
        Two curves, read every 150 steps from step 0. The training loss is {listed(training[::3].round(1))}.
        The validation loss is {listed(validation[::3].round(1))}."""
    panel = plots.Panel("The loss during training", alt, draw, (5.5, 1.25), (0.7, 0.6, 0.15))
    return Problem(text, [part], picture=lambda: plots.Picture(panel), alt=alt)
