import numpy as np
from scipy.optimize import minimize, minimize_scalar
from sklearn.linear_model import Lasso, LinearRegression, Ridge, RidgeClassifier
from sklearn.metrics import r2_score
from sklearn.neighbors import KNeighborsRegressor

THREE_X, THREE_Y = np.array([[1.0], [2], [3]]), np.array([3.0, 3, 9])


def the_worked_scores(rmse, r_squared):
    predictions = np.array([2, 5, 8])
    return round(rmse(predictions, THREE_Y), 2) == 1.41 and np.allclose(
        [r_squared(predictions, THREE_Y), r2_score(THREE_Y, predictions)], 0.75
    )


def the_neighbors_are_those_of_scikit_learn(neighbors_mean, flipper, mass):
    """Many flippers are equally long. A tiny rising offset puts those in the order of the training set."""
    apart = flipper + 1e-6 * np.arange(len(flipper))
    theirs = KNeighborsRegressor(15).fit(apart[:, None], mass).predict([[170]])
    return np.allclose(neighbors_mean([170]), theirs)


def the_outlier_counts(fit_line, flipper, mistyped, mass, line_error):
    w, b = fit_line(flipper, mass)
    residuals = mass - (w * mistyped + b)
    return residuals[0] > 20 * line_error and residuals[0] ** 2 > 400 * np.mean(residuals[1:] ** 2)


def residuals_are_normal(least_squares, measures, mass):
    w, b = least_squares(measures, mass)
    return np.allclose((mass - measures @ w - b) @ measures, 0, atol=1e-3)


def all_three_agree_with_scikit_learn(least_squares, ridge, lasso, Z, train, disease):
    X, y = Z[train], disease[train]
    pairs = [
        (least_squares(X, y), LinearRegression()),
        (ridge(X, y, 300), Ridge(300)),
        (lasso(X, y, 3_000), Lasso(3_000 / (2 * len(X)), tol=1e-12)),
    ]
    return all(
        np.allclose(np.append(*ours), np.append(model.fit(X, y).coef_, model.intercept_))
        for ours, model in pairs
    )


def equal_columns_are_handled(flipper, mass, fit_line):
    twice = np.column_stack([flipper, flipper])
    theirs = LinearRegression().fit(twice, mass).coef_
    by_numpy = np.linalg.lstsq(twice - twice.mean(axis=0), mass - mass.mean(), rcond=None)[0]
    return np.allclose([theirs.sum(), by_numpy.sum()], fit_line(flipper, mass)[0])


def inverting_loses_digits(A, c, copies, total):
    solved, inverted = (abs(total - copies @ w).max() for w in (np.linalg.solve(A, c), np.linalg.inv(A) @ c))
    return inverted > 100 * solved


def only_lstsq_keeps_the_weights(A, c, copies, total):
    """Every true weight is 1."""
    by_lstsq = abs(np.linalg.lstsq(copies, total, rcond=None)[0] - 1).max()
    return all(abs(w - 1).max() > 1_000 * by_lstsq for w in (np.linalg.solve(A, c), np.linalg.inv(A) @ c))


def a_central_outlier_hardly_turns_the_line(fit_line, flipper, mistyped, mass):
    w, b = fit_line(flipper, mass)
    changed = mass.astype(float)
    changed[abs(flipper - flipper.mean()).argmin()] += mass[0] - (w * mistyped[0] + b)
    return abs(fit_line(flipper, changed)[0] / w - 1) < 0.01


def a_shift_moves_only_the_intercept(ridge, powers, x, y):
    (w, b), (shifted_w, shifted_b) = (ridge(powers(x, 5), values, 1) for values in (y, y + 100))
    return np.allclose(w, shifted_w) and np.isclose(b + 100, shifted_b)


def the_penalty_repairs_degree_11(ridge, powers, rmse, x, y, x_val, y_val, by_degree):
    w, b = ridge(powers(x, 11), y, 0.1)
    return abs(rmse(powers(x_val, 11) @ w + b, y_val) - by_degree["validation"][2]) < 0.02


def only_the_intercept_remains(ridge, powers, x, y):
    w, b = ridge(powers(x, 11), y, 1_000)
    return abs(powers(x, 11) @ w + b - y.mean()).max() < 0.02


def dark_pixels_do_the_most_harm(ridge, rmse, upper, lower, upper_val, lower_val):
    dark = upper.mean(axis=0) < 0.005
    W, b = ridge(upper, lower, 1e-6)
    sizes = np.linalg.norm(W, axis=1)
    error = rmse(upper_val @ W + b, lower_val)
    W, b = ridge(upper[:, ~dark], lower, 1e-6)
    error_without = rmse(upper_val[:, ~dark] @ W + b, lower_val)
    return sizes[dark].mean() > 10 * sizes[~dark].mean() and error_without < error / 5


def predictions_are_blurred(completed, half, lower_val):
    def roughness(halves):
        return np.mean(np.diff(halves.reshape(-1, 14, 28)) ** 2)

    return roughness(completed(10)[:, half:]) < 0.6 * roughness(lower_val[:8])


def only_the_lasso_gives_zero(pair, pair_y):
    """A penalty of the right strength gives the points that the picture finds on the two balls."""
    by_lasso = Lasso(alpha=5 / 6, fit_intercept=False, tol=1e-12).fit(pair, pair_y).coef_
    on_circle = minimize(
        lambda w: ((pair_y - pair @ w) ** 2).sum(),
        [0, 0],
        constraints={"type": "ineq", "fun": lambda w: 1 - w @ w},
    )
    return np.allclose(by_lasso, [1, 0]) and on_circle.x.min() > 0.4


def the_worked_lasso(lasso):
    def best_weight(penalty):
        return minimize_scalar(
            lambda w: np.sum((np.array([-2, -2, 4]) - w * np.array([-1, 0, 1])) ** 2) + penalty * abs(w)
        ).x

    ours = [lasso(THREE_X, THREE_Y, penalty)[0][0] for penalty in (4, 12, 20)]
    return ours == [2, 0, 0] and np.allclose([best_weight(p) for p in (4, 12, 20)], ours, atol=1e-5)


def descent_never_rises(lasso, Z, train, disease):
    def penalized(w, b):
        return np.sum((disease[train] - Z[train] @ w - b) ** 2) + 3_000 * abs(w).sum()

    return (np.diff([penalized(*lasso(Z[train], disease[train], 3_000, n)) for n in range(6)]) < 0).all()


def the_same_classifier_as_scikit_learn(W, b, images, data, tests):
    theirs = RidgeClassifier(alpha=100).fit(images, data.y_train).predict(tests)
    return np.array_equal((tests @ W + b).argmax(axis=1), theirs)


def only_ridge_depends_on_the_unit(ridge, measures, mass):
    def predictions(X, penalty):
        w, b = ridge(X, mass, penalty)
        return X @ w + b

    meters = measures / [1_000, 1, 1]
    same = [np.allclose(predictions(meters, p), predictions(measures, p)) for p in (0, 1)]
    return same == [True, False]


CLAIMS = {
    "with a mean in place of the vote": the_neighbors_are_those_of_scikit_learn,
    r"the RMSE is $\sqrt{6/3} = 1.41$": the_worked_scores,
    "the neighbors have about half the RMSE of the baseline": lambda scores: (
        0.45 < scores["neighbors"][0] / scores["baseline"][0] < 0.57
    ),
    "The baseline's $R^2$ is slightly below 0": lambda scores: -0.01 < scores["baseline"][1] < 0,
    "At its lowest point, both derivatives are 0": lambda fit_line, flipper, mass, by_slope: (
        np.allclose(fit_line(flipper, mass), np.polyfit(flipper, mass, 1))
        and by_slope.argmin() == round(fit_line(flipper, mass)[0])
    ),
    "So $w = 6/2 = 3$": lambda fit_line: fit_line(THREE_X[:, 0], THREE_Y) == (3, -1),
    "about as well as the neighbors do": lambda line_error, scores: (
        abs(line_error / scores["neighbors"][0] - 1) < 0.03
    ),
    "for a flipper of 0 mm, and it is negative": lambda fit_line, flipper, mass: (
        fit_line(flipper, mass)[1] < 0
    ),
    "18.1 in place of 181. The other 227": lambda flipper, mistyped: (
        flipper[0] == 181 and np.sum(flipper == mistyped) == 227
    ),
    "It falls by about 40%": lambda fit_line, flipper, mistyped, mass: (
        abs(fit_line(mistyped, mass)[0] / fit_line(flipper, mass)[0] - 0.6) < 0.03
    ),
    "more than 400 ordinary penguins": the_outlier_counts,
    "at right angles to every column": residuals_are_normal,
    "same as scikit-learn": all_three_agree_with_scikit_learn,
    "rounding can make its predictions much less exact": inverting_loses_digits,
    "They keep more digits": only_lstsq_keeps_the_weights,
    "would only shift the line a little": a_central_outlier_hardly_turns_the_line,
    "it falls to less than half": lambda of_depth: 0 < [*of_depth.values()][3] < [*of_depth.values()][2] / 2,
    "males are heavier, and have deeper bills": lambda is_male, mass, depth: all(
        values[is_male == 1].mean() > values[is_male == 0].mean() for values in (mass, depth)
    ),
    "Degrees 3 to 5 are almost equally good": lambda by_degree: np.ptp(by_degree["validation"][2:5]) < 0.02,
    "Four of those are black in every image": lambda upper: np.sum(upper.max(axis=0) == 0) == 4,
    "leaves out eight penguins whose sex was not recorded": lambda birds, complete: (
        birds["sex"].isna().sum() == np.sum(~complete) == 8
    ),
    "wins only below the row": lambda classifiers, dots_new, row_W: (
        row_W[1, 1] < 0 and dots_new[classifiers["least squares"](dots_new) == 1, 1].max() < 0
    ),
    "they handle these cases too": equal_columns_are_handled,
    "All three rise": lambda within, of_depth: min(within.values()) > 0 > of_depth["depth alone"],
    "Gentoos are heavy and have thin bills": lambda is_gentoo, mass, depth: (
        mass[is_gentoo].mean() > mass[~is_gentoo].mean() + 1_000
        and depth[is_gentoo].mean() < depth[~is_gentoo].mean() - 3
    ),
    "Degree 1 underfits": lambda by_degree: by_degree["training"][0] > by_degree["validation"][2] + 0.2,
    "it can pass through all 12 points": lambda by_degree: (
        by_degree["training"][-1] == 0 and by_degree["validation"][-1] == max(by_degree["validation"])
    ),
    "A new feature cannot raise the training error": lambda by_degree: (
        np.diff(by_degree["training"]) <= 0
    ).all(),
    "The validation error stays above 0.25": lambda by_degree: min(by_degree["validation"]) > 0.25,
    "a weight of more than 1,000": lambda least_squares, powers, x, y: (
        abs(least_squares(powers(x, 11), y)[0]).max() > 1_000
    ),
    "shrinks to $6/(2 + 1) = 2$": lambda ridge: np.allclose(ridge(THREE_X, THREE_Y, 1)[0], 2),
    "every prediction should simply rise by 100": a_shift_moves_only_the_intercept,
    "degree 11 is about as good as degree 3": the_penalty_repairs_degree_11,
    "Only the intercept remains, and that is the baseline": only_the_intercept_remains,
    "We train on 400 images, and each has 392 upper pixels": lambda upper: upper.shape == (400, 392),
    "its RMSE is about 0.3": lambda mean_error: round(mean_error, 1) == 0.3,
    "about 6, which is twenty times the baseline's error": lambda by_penalty, mean_error: (
        round(by_penalty["validation"][0]) == 6 and 19 < by_penalty["validation"][0] / mean_error < 21
    ),
    "pixels that are almost always black in training": dark_pixels_do_the_most_harm,
    r"With $\lambda = 10$, ridge beats the baseline": lambda best_penalty, by_penalty, mean_error: (
        best_penalty == 10 and min(by_penalty["validation"]) < 0.75 * mean_error
    ),
    "They are blurred": predictions_are_blurred,
    "lasso: w₂ is exactly 0": only_the_lasso_gives_zero,
    r"Every $\lambda \ge 12$ gives $w = 0$": the_worked_lasso,
    "No step can raise the penalized error": descent_never_rises,
    "The lasso wins, and plain least squares is far worse than the baseline": lambda tested: (
        tested["lasso"] > tested["ridge"] + 0.1 and tested["least squares"] < -1
    ),
    "Two of its weights reach beyond the picture": lambda fits: (
        np.sum(abs(fits["least squares"][0]) > 40) == 2
    ),
    "only by shrinking the useful weights too": lambda fits: (
        fits["ridge"][0].all() and fits["ridge"][0].max() < 0.6 * fits["lasso"][0].max()
    ),
    "it does not find exactly the real columns": lambda kept, fits: (
        not kept[:10].all() and kept[10:].any() and abs(fits["lasso"][0][10:]).max() < 4
    ),
    "predict the class with the highest score": the_same_classifier_as_scikit_learn,
    "Least squares can train a classifier in one step": lambda one_step, many_steps: (
        abs(one_step - many_steps) < 0.02
    ),
    "least squares does not find those borders": lambda in_a_row: (
        in_a_row["least squares"] < 0.8 and in_a_row["logistic regression"] > 0.99
    ),
    "Least squares loses much of the middle class": lambda classifiers, dots_new, groups_new: (
        np.mean(classifiers["least squares"](dots_new[groups_new == 1]) == 1) < 0.5
    ),
    "almost flat, at about 1/3": lambda row_scores: abs(row_scores[:, 1] - 1 / 3).max() < 0.02,
    "Those of least squares do not": only_ridge_depends_on_the_unit,
}
