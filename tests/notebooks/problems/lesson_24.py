import numpy as np
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import mean_squared_error, r2_score


def line_by_hand(printed):
    line = np.polyfit(*printed.table(), 1)
    return [*line, np.polyval(line, printed.after("predict at"))]


def score_predictions(printed):
    return [mean_squared_error(*printed.table()) ** 0.5, r2_score(*printed.table())]


def two_penalties(printed):
    x, y = printed.vectors()
    penalty = printed.after("its weight for")
    ridge = Ridge(penalty).fit(x[:, None], y)
    lasso = Lasso(penalty / (2 * len(x))).fit(x[:, None], y)

    def is_best_at_zero(strength):
        near = np.array([0, -1e-4, 1e-4])
        return (((y - np.outer(near, x)) ** 2).sum(axis=1) + strength * abs(near)).argmin() == 0

    return [ridge.coef_[0], lasso.coef_[0], next(filter(is_best_at_zero, range(1_000)))]
