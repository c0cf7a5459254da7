def errors(printed, name):
    return printed(name + r".* RMSE +(\d+) g")


CLAIMS = {
    "Only 38 penguins are used for training": lambda train: train.sum() == 38,
    "far worse than the line on the flipper alone": lambda printed: (
        errors(printed, "least squares")[0] > 1.5 * errors(printed, "flipper alone")[0]
    ),
    "Ridge repairs a part of the damage": lambda printed: (
        1.1 * errors(printed, "flipper alone")[0]
        < errors(printed, "ridge").min()
        < 0.8 * errors(printed, "least squares")[0]
    ),
    "the lasso drops most of the columns, and comes close to the line": lambda printed: (
        errors(printed, "lasso").min() < 1.1 * errors(printed, "flipper alone")[0]
        and printed(r"lasso.* used: (\d+)")[errors(printed, "lasso").argmin()] < 10
    ),
}
