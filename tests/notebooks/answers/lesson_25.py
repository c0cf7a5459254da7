import math

import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm

from . import ONE_AXIS, plant

MEAN = "np.mean(own, axis=0)"
STAYS = "if own else center"


@plant(
    ("np.argmin(distances)", "np.min(distances)", "which `argmin` gives"),
    (
        "math.dist(x, center) for center in centers]\n        clusters.append(np.argmin",
        "sum((1.0 * x - center) ** 2) for center in centers]\n        clusters.append(np.min",
        "the smallest distance itself",
    ),
    ("math.dist(x, center)", "np.linalg.norm(x - center)", "wraps around"),
    ("math.dist(x, center)", "np.sum((x - center) ** 2)", "uint8 arithmetic"),
    ("np.argmin", "np.argmax", "farthest center"),
    ("math.dist(x, center)", "abs(1.0 * x - center).sum()", "L1 distance"),
    ("np.argmin(distances)", "len(centers) - 1 - np.argmin(distances[::-1])", "tie goes to the last"),
    (STAYS, "if own else np.nan * center", "which is nan"),
    (STAYS, "if own else 0 * center", "becomes 0"),
    (f"moved.append({MEAN} {STAYS})", f"moved += [{MEAN}] if own else []", "is left out"),
    (MEAN, "np.full(len(center), np.mean(own))", "into one number"),
    (MEAN, "np.sum(own, axis=0)", "do not divide"),
    (MEAN, "np.sum(own, axis=0) / len(X)", "its own count"),
    (MEAN, "np.mean([*own, center], axis=0)", "old center is counted"),
    (
        "return clusters,",
        "return [np.argmin([math.dist(x, m) for m in moved]) for x in X],",
        "again after the move",
    ),
    ("return clusters, moved", "return clusters, np.array(moved, centers.dtype)", "integers"),
)
def k_means_step(X, centers):
    clusters, moved = [], []
    for x in X:
        distances = [math.dist(x, center) for center in centers]
        clusters.append(np.argmin(distances))
    for j, center in enumerate(centers):
        own = [x for x, cluster in zip(X, clusters) if cluster == j]
        moved.append(np.mean(own, axis=0) if own else center)
    return clusters, moved


EACH = "logsumexp(log_densities, axis=1, b=weights)"
TOP = "log_densities.max()"


@plant(
    (", b=weights", "", "weights are missing"),
    (EACH, "logsumexp(log_densities + weights, axis=1)", "Add their logarithms"),
    (EACH, "logsumexp(log_densities * weights, axis=1)", "multiply the log densities"),
    (EACH, "np.log(np.exp(log_densities) @ weights)", "too early"),
    (EACH, "np.log(np.exp(log_densities) @ weights + 1e-10)", "small constant"),
    (EACH, f"{TOP} + np.log(np.exp(log_densities - {TOP}) @ weights)", "whole table"),
    (EACH, f"{EACH} - (log_densities + np.log(weights)).max(1)", "add it back"),
    (" / len(each)", "", "their average"),
    (EACH, "(log_densities + np.log(weights)).max(1)", "only the largest joint"),
    (EACH, "(log_densities + np.log(weights)).sum(1)", "multiplies the joints"),
    (EACH, "log_densities @ weights", "inside the logarithm"),
    ("axis=1", "axis=0", "down the columns"),
    ("sum(each) / len(each)", "logsumexp(each, b=1 / len(each))", "one logarithm"),
)
def mixture_log_likelihood(log_densities, weights):
    each = logsumexp(log_densities, axis=1, b=weights)
    return sum(each) / len(each)


LOG_PDF = "norm.logpdf(X, mean, np.sqrt(variance))"
RESULT = "np.exp(logs - logsumexp(logs, axis=1, keepdims=True))"


@plant(
    ("np.log(weight) + ", "", "weights are missing"),
    ("np.log(weight)", "weight", "Add their logarithms"),
    ("np.log(weight) + ", "weight * ", "multiply the log densities"),
    (RESULT, "np.exp(logs) / np.exp(logs).sum(1, keepdims=True)", "too early"),
    (RESULT, "np.exp(logs) / (np.exp(logs).sum(1, keepdims=True) + 1e-12)", "small constant"),
    (RESULT, "(p := np.exp(logs - logs.max())) / p.sum(1, keepdims=True)", "maximum of the whole table"),
    ("axis=1, keepdims", "axis=0, keepdims", "columns sum to 1"),
    (", axis=1, keepdims=True", "", "sum of the whole table"),
    (RESULT, "np.exp(logs)", "do not sum to 1"),
    (RESULT, "np.exp(logs - logs.max(1, keepdims=True))", "by its own sum"),
    ("np.exp(", "(", "Call exp at the end"),
    (RESULT, "logs / logs.sum(1, keepdims=True)", "the joints themselves"),
    (RESULT, "1.0 * (logs.argmax(1)[:, None] == range(len(weights)))", "wholly to one component"),
    (LOG_PDF, "(-((X - mean) ** 2) / variance / 2)", "log variances are missing"),
    (LOG_PDF, "(-((X - mean) ** 2) / variance / 2 - np.log(variance))", "log variances have lost"),
    (LOG_PDF, "(-((X - mean) ** 2) / variance / 2 + np.log(variance) / 2)", "wrong sign"),
    ("np.sqrt(variance)", "variance", "as standard deviations"),
    (
        LOG_PDF,
        "(-((X - mean) ** 2) / variance**0.5 / 2 - np.log(variance) / 2)",
        "by the standard deviations",
    ),
    (LOG_PDF, "(-((X - mean) ** 2) / 2 * variance - np.log(variance) / 2)", "multiply by the variances"),
    (LOG_PDF, "(-((X - mean) ** 2) / variance - np.log(variance) / 2)", "squared differences have lost"),
)
def responsibilities(X, weights, means, variances):
    logs = np.zeros((len(X), len(weights)))
    for j, (weight, mean, variance) in enumerate(zip(weights, means, variances)):
        logs[:, j] = np.log(weight) + norm.logpdf(X, mean, np.sqrt(variance)).sum(1)
    return np.exp(logs - logsumexp(logs, axis=1, keepdims=True))


AVERAGE = "np.average(X, axis=0, weights=g)"
COVARIANCE = "np.cov(X.T, aweights=g, bias=True)"
RIDGE = "ridge * np.identity(X.shape[1])"


@plant(
    ("g.mean()", "g.sum()", "sizes of the components"),
    ("g.mean()", "g.sum() / gamma.shape[1]", "by the number of components"),
    (
        f"{AVERAGE}\n        S = {COVARIANCE}",
        "g @ X / len(X)\n        S = g * (X - mean).T @ (X - mean) / g.sum()",
        "your means divide",
    ),
    (COVARIANCE, f"{COVARIANCE} * g.mean()", "divide by the number of all examples. Each"),
    (
        f"{AVERAGE}\n        S = {COVARIANCE}",
        "g @ X / len(X)\n        S = g * (X - mean).T @ (X - mean) / len(X)",
        "both divide by N",
    ),
    (COVARIANCE, f"{COVARIANCE} * g.sum()", "do not divide"),
    (", bias=True", "", "`bias=True`"),
    (COVARIANCE, "g**2 * (X - mean).T @ (X - mean) / g.sum()", "counts twice"),
    (COVARIANCE, "(X - mean).T @ (X - mean) / g.sum()", "counts fully"),
    (COVARIANCE, "g * X.T @ X / g.sum()", "not been subtracted"),
    (COVARIANCE, "g * (X - X.mean(0)).T @ (X - X.mean(0)) / g.sum()", "mean of all examples"),
    (COVARIANCE, "np.diag(g @ (X - mean) ** 2 / g.sum())", "only the variances"),
    (RIDGE, f"0 * {RIDGE}", "ridge is missing"),
    ("np.identity(X.shape[1])", "np.ones((1, 1))", "every entry"),
    (RIDGE, f"{RIDGE} / g.sum()", "Add it afterwards"),
    (
        f"{AVERAGE}\n        S = {COVARIANCE}",
        "(g := 1.0 * (gamma.argmax(1) == len(means))) @ X / g.sum()\n"
        "        S = g * (X - mean).T @ (X - mean) / g.sum()",
        "wholly to one component",
    ),
)
def weighted_estimates(X, gamma, ridge):
    weights, means, covariances = [], [], []
    for g in gamma.T:
        mean = np.average(X, axis=0, weights=g)
        S = np.cov(X.T, aweights=g, bias=True)
        weights.append(g.mean())
        means.append(mean)
        covariances.append(S + ridge * np.identity(X.shape[1]))
    return weights, means, covariances


CANCELS = "a factor that all the components share cancels in Bayes's rule"
EQUIVALENT = {
    "k_means_step": {"np.unique(clusters) -> clusters in": "it computes the same means several times"},
    "mixture_log_likelihood": {".mean(axis=0)": ONE_AXIS},
    "responsibilities": {
        "2 * np.pi * variances -> variances in": CANCELS,
        "2 * np.pi -> ": CANCELS,
        "2 -> 3 in terms": CANCELS,
        "2 -> 1 in terms": CANCELS,
    },
}
