"""Problems for lesson 24: a line by hand, its scores, and one weight under both penalties.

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
    listed,
    num,
    pick,
    require,
    table,
    vector,
)


def squares(values: np.ndarray) -> str:
    return " + ".join(f"{factor(value)}^2" for value in values)


@kind("Fit a line", minutes=6, section="Set the derivatives to zero")
def line_by_hand(rng: Generator) -> Problem:
    # The squares of each pattern add up to 10 or 20, so the slope is a short decimal.
    x_centered = np.array(pick(rng, [(-2, -1, 1, 2), (-3, -1, 1, 3)]))
    y_centered = rng.integers(-5, 6, 4)
    y_centered[-1] = -y_centered[:-1].sum()
    x_mean, y_mean = pick(rng, range(3, 7)), pick(rng, range(6, 13))
    x, y = x_mean + x_centered, y_mean + y_centered
    query = x.max() + pick(rng, [1, 2])

    products, spread = x_centered @ y_centered, x_centered @ x_centered
    require(abs(y_centered[-1]) <= 6 and abs(products) >= 4)
    w = products / spread
    b = y_mean - w * x_mean
    prediction = w * query + b
    wrong_slopes = {
        "The values were not centered. This is the best line through the origin.": (x @ y) / (x @ x),
        "The denominator must hold the squares of the centered $x$, and not of $y$.": (
            products / (y_centered @ y_centered)
        ),
        "This line joins the two outer points. Least squares uses all four.": (y[3] - y[0]) / (x[3] - x[0]),
    }

    text = rf"""
        We fit a line $\hat y = wx + b$ to four points by least squares.
        {table(["point", "A", "B", "C", "D"], [["$x$", *x], ["$y$", *y]])}"""
    slope = Number(
        "What is the slope $w$?",
        w,
        points=2,
        solution=rf"""
            The means are $\bar x = {x_mean}$ and $\bar y = {y_mean}$. The centered values are
            $\tilde x = {vector(x_centered)}$ and $\tilde y = {vector(y_centered)}$. Their dot product is
            ${dot(x_centered, y_centered)} = {products}$, and $\tilde x \cdot \tilde x = {spread}$.
            So $w = {frac(products, spread)} {equals(w)}$.""",
        mistakes=wrong_slopes,
    )
    intercept = Number(
        "What is the intercept $b$?",
        b,
        solution=rf"$b = \bar y - w \bar x = {y_mean} - {dot([w], [x_mean])} {equals(b)}$.",
        mistakes={
            "This is the mean of $y$. It is the intercept only if $x$ is centered.": y_mean,
            "The slope times the mean of $x$ must be subtracted, and not added.": y_mean + w * x_mean,
        },
        follows={f"the slope {num(wrong)}": y_mean - wrong * x_mean for wrong in wrong_slopes.values()},
    )
    predicted = Number(
        f"What does the least-squares line predict at $x = {query}$?",
        prediction,
        solution=rf"""
            The line has $w = {num(w)}$ and $b = {num(b)}$. So
            $\hat y = {add_up([dot([w], [query]), b])} {equals(prediction)}$.""",
        mistakes={
            "The intercept is missing.": w * query,
            "This uses the mean of $y$ as the intercept.": w * query + y_mean,
        },
        follows={
            f"the slope {num(wrong)}": y_mean + wrong * (query - x_mean) for wrong in wrong_slopes.values()
        },
    )
    return Problem(text, [slope, intercept, predicted])


@kind("Score a regression", minutes=5, section="How wrong is a number?")
def score_predictions(rng: Generator) -> Problem:
    centered = rng.integers(-4, 5, 5)
    centered[-1] = -centered[:-1].sum()
    mean, residuals = pick(rng, range(10, 21)), rng.integers(-4, 5, 5)
    y = mean + centered
    predictions = y - residuals

    error, error_of_mean = residuals @ residuals, centered @ centered
    require(abs(centered[-1]) <= 6 and 5 < error < 2 * error_of_mean and predictions.var() > 0)
    rmse, r_squared = np.sqrt(error / 5), 1 - error / error_of_mean

    text = f"""
        A model predicts the delivery times of five parcels, in hours. It was trained on other parcels.
        {table(["parcel", *"ABCDE"], [["true time", *y], ["predicted time", *predictions]])}"""
    adding = f"The residuals are {listed(residuals)}. The squared error is ${squares(residuals)} = {error}$."
    root = Number(
        "What is the root mean squared error (RMSE), in hours?",
        rmse,
        places=2,
        solution=rf"{adding} The RMSE is $\sqrt{{{error}/5}} {equals(rmse)}$.",
        mistakes={
            "This is the mean squared error. Take its root.": error / 5,
            "The squared error must be divided by the number of parcels first.": np.sqrt(error),
            "This is the mean of the absolute residuals.": np.abs(residuals).mean(),
        },
    )
    score = Number(
        "What is $R^2$ on these five parcels?",
        r_squared,
        places=2,
        points=2,
        solution=f"""
            The predictions have the squared error {error}. The mean of the true times is {mean}. Always
            predicting it would give ${squares(centered)} = {error_of_mean}$.
            So $R^2 = 1 - {frac(error, error_of_mean)} {equals(r_squared)}$.""",
        mistakes={
            "This is the ratio of the two squared errors. Subtract it from 1.": error / error_of_mean,
            "The denominator must measure the spread of the true times, and not of the predictions.": (
                1 - error / (5 * predictions.var())
            ),
            "This divides a mean of squares by a sum of squares. Use two sums.": 1
            - error / 5 / error_of_mean,
        },
    )
    return Problem(text, [root, score])


@kind("One weight, two penalties", minutes=6, section="One weight at a time")
def two_penalties(rng: Generator) -> Problem:
    x = rng.permutation(pick(rng, [(-2, -1, 1, 2), (-3, -1, 1, 3), (-2, -2, 2, 2)]))
    y = rng.integers(-6, 7, 4)
    y[-1] = -y[:-1].sum()
    penalty = pick(rng, [4, 6, 10, 12, 20, 30])

    match, spread = x @ y, x @ x
    require(abs(y[-1]) <= 8 and abs(match) > penalty / 2)
    sign = np.sign(match)
    by_ridge, shrunk = match / (spread + penalty), match - sign * penalty / 2
    require(abs(by_ridge - shrunk / spread) > 0.05)  # Otherwise, confusing the two would cost nothing.

    text = rf"""
        A single feature has the values $x = {vector(x)}$, and the numbers to predict are $y = {vector(y)}$.
        Both are centered, so the model is $\hat y = wx$. Its squared error is
        $L = \sum_n (y_n - wx_n)^2$."""
    sums = rf"$x \cdot y = {dot(x, y)} = {match}$, and $x \cdot x = {spread}$"
    ridge = Number(
        rf"Ridge minimizes $L + \lambda w^2$. What is its weight for $\lambda = {penalty}$?",
        by_ridge,
        places=2,
        solution=rf"""
            We have {sums}. Ridge adds $\lambda$ to the denominator:
            $w = {frac(match, f"{spread} + {penalty}")} {equals(by_ridge)}$.""",
        mistakes={
            "This is the weight without a penalty.": match / spread,
            "The penalty is added once, and not once for each example.": match / (spread + 4 * penalty),
        },
    )
    lasso = Number(
        rf"The lasso minimizes $L + \lambda |w|$. What is its weight for $\lambda = {penalty}$?",
        shrunk / spread,
        places=2,
        points=2,
        solution=rf"""
            The lasso moves $x \cdot y = {match}$ toward 0 by $\lambda/2 = {penalty // 2}$, which gives
            ${num(shrunk)}$. So $w = {frac(shrunk, spread)} {equals(shrunk / spread)}$.""",
        mistakes={
            "This shrinks by the whole penalty. The derivative of $L$ has a factor 2.": (
                sign * max(abs(match) - penalty, 0) / spread
            ),
            "This moves the dot product away from 0.": (match + sign * penalty / 2) / spread,
            "This is the weight without a penalty.": match / spread,
        },
    )
    zero = Number(
        r"What is the smallest $\lambda$ for which $L + \lambda |w|$ has its minimum at exactly $w = 0$?",
        2 * abs(match),
        solution=rf"""
            The lasso moves $x \cdot y = {match}$ toward 0 by $\lambda/2$. It arrives there when
            $\lambda/2 = {abs(match)}$, so $\lambda = {2 * abs(match)}$.""",
        mistakes={
            "The dot product shrinks by only half the penalty.": abs(match),
            "The shrinking acts on the dot product, and not on the weight.": 2 * abs(match) / spread,
        },
    )
    return Problem(text, [ridge, lasso, zero])


@kind("Two groups, one line", minutes=7, section="Read a coefficient")
def two_groups(rng: Generator) -> Problem:
    within, overall = pick(rng, [-3, -2, 2, 3]), pick(rng, [-3, -2, -1, 1, 2, 3])
    require(within != overall)
    # Each farm's fields lie 1 from its mean, and that mean lies 2 from the mean of all four fields.
    # So the common slope is (4 * within + 8 * step) / 20, where the farms' means are `step` from the center.
    step = (5 * overall - within) / 2
    require(step == round(step) and step != 0)
    x_mean, y_mean = pick(rng, [4, 5, 6]), pick(rng, [15, 20, 25])
    x_centered = np.array([-3, -1, 1, 3])
    y_centered = np.array([-step - within, -step + within, step - within, step + within])
    x, y = x_mean + x_centered, y_mean + y_centered

    rows = [["farm", "A", "A", "B", "B"], ["water $x$", *x], ["harvest $y$", *y]]
    claim = "raises" if overall > 0 else "lowers"
    if within * overall < 0:
        verdict = "the wrong sign"
    elif abs(overall) > abs(within):
        verdict = "the right sign, but is too large in size"
    else:
        verdict = "the right sign, but is too small in size"
    level = "higher" if step > 2 * within else "lower"
    text = f"""
        Two farms have two fields each. The table gives the water and the harvest of every field.
        {table(["field", "1", "2", "3", "4"], rows)}
        The least-squares line through all four points has the slope ${overall}$. A report concludes: “On any
        field, one more unit of water {claim} the harvest by {abs(overall)}.”"""
    part = Written(
        """(1) Find the slope within each farm, and compare it with the report's. (2) Explain from the table
        why the two differ. (3) Which feature would you add to the regression? (4) Would the new coefficient
        of the water prove what more water does to a field? Give a reason.""",
        f"Slope ${within}$ within each farm; the report's slope has {verdict}",
        solution=f"""
            Within each farm, 2 more units of water go with a change of ${2 * within}$ in the harvest. So
            both slopes are ${within}$. Compared with that, the report's slope has {verdict}.

            Farm B uses more water than farm A. Its harvest is also {level} than farm A's line would predict
            for that much water. The common line mixes this difference between the farms with the trend
            within them: the farm is a confounder.

            I would add a feature that is 1 for farm B and 0 for farm A. The coefficient of the water then
            compares fields of the same farm. It still proves no cause, because those fields may differ in
            other ways, such as their soil.""",
        rubric=[
            Criterion(
                f"Finds the slope ${within}$ within the farms, and says that the report's has {verdict}.",
                "A slope with no comparison.",
            ),
            Criterion(
                f"""Says that farm B uses more water, and that its harvest is {level} than farm A's would be
                with as much water. So the common line includes the difference between the farms.""",
                "Only the word “confounder”, or only “there are too few points”.",
            ),
            Criterion("Adds the farm as a feature, such as a column of 0 and 1.", "Only “more features”."),
            Criterion(
                """Says no, because the fields of one farm may differ in something else as well, or because
                the table compares different fields and nobody has changed the water of one.""",
                "A no with no reason, or only “correlation is not causation”.",
            ),
        ],
        lines=8,
    )
    return Problem(text, [part])
