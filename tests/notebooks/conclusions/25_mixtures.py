from itertools import combinations

import numpy as np
from scipy.special import logsumexp, softmax
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

T_SHIRT, TROUSER, PULLOVER, DRESS, COAT, SANDAL, SHIRT, SNEAKER, BAG, BOOT = range(10)
ADELIE, CHINSTRAP, GENTOO = range(3)
NARROW, WIDE = "Parzen windows, σ² = 0.01", "Parzen windows, σ² = 0.02"


def flat(mixture):
    return np.array([np.hstack([np.ravel(part) for part in component]) for component in mixture])


def the_example_of_k_means(k_means, cost):
    X = np.array([[1.0], [3], [8], [10]])
    centers = [k_means(X, X[:2], rounds) for rounds in range(4)]
    return np.hstack(centers).T.tolist() == [[1, 3], [1, 7], [2, 9], [2, 9]] and (
        [cost(X, c) for c in centers] == [74, 14, 4, 4]
    )


def the_cost_never_rises(k_means, cost, bills, first_centers):
    return np.diff([cost(bills, k_means(bills, first_centers, rounds)) for rounds in range(15)]).max() <= 0


def two_centers_share_the_lower_group(ten_runs, costs, nearest, penguins, species):
    clusters = nearest(penguins, ten_runs[np.argmax(costs)])
    upper = np.bincount(clusters[species != GENTOO], minlength=3)
    lower = np.bincount(clusters[species == GENTOO], minlength=3)
    return upper.max() > 0.97 * upper.sum() and np.delete(lower, upper.argmax()).min() > 40


def equal_costs_hide_a_few_penguins(ten_runs, costs, nearest, penguins):
    moved = []
    for first, second in combinations(range(10), 2):
        if costs[first] == costs[second]:
            pairs = contingency_matrix(
                nearest(penguins, ten_runs[first]), nearest(penguins, ten_runs[second])
            )
            moved.append(len(penguins) - pairs.max(axis=1).sum())
    return 0 < max(moved) < 10


def the_step_by_hand(e_step, four, before, after):
    return np.allclose(e_step(four, before)[:, 0], [0.88, 0.5, 0.12, 0], atol=0.005) and np.allclose(
        flat(after)[0], [0.375, 0.49, 0.41], atol=0.005
    )


def mixed_colors_become_rare(history, e_step, bills):
    first, last = (np.mean(e_step(bills, history[step]).max(axis=1) < 0.8) for step in (0, -1))
    return first > 0.5 and 0 < last < 0.1


def the_bound_lies_between(history, e_step, log_joint, bills, progress):
    for step in 0, 5, 20:
        shares = e_step(bills, history[step])
        old, new = (
            (shares * (log_joint(bills, mixture) - np.log(shares))).sum(axis=1).mean()
            for mixture in history[step : step + 2]
        )
        if not (np.isclose(old, progress[step]) and old < new < progress[step + 1]):
            return False
    return True


def more_steps_do_not_help(ends, em, bills, log_likelihood):
    best, *others = (log_likelihood(bills, em(bills, mixture, steps=600)) for mixture in ends)
    return max(others) < best - 0.1


def the_collapse(em, four, before):
    first, second = flat(em(four, before, steps=16))
    return (
        np.allclose(first, [0.75, 1, 2 / 3], atol=1e-3)
        and np.allclose(second[:2], [0.25, 5], atol=1e-3)
        and second[2] < 1e-20
    )


def clusters_in_grams_are_ranges_of_mass(best_clusters, measured):
    in_order = best_clusters(measured)[measured[:, 3].argsort()]
    return np.count_nonzero(np.diff(in_order)) == 2


def the_peak_is_near_the_gap(estimates, x):
    between = (x > 195) & (x < 215)
    gap = x[between][estimates["mixture of two"][between].argmin()]
    return abs(x[estimates["one Gaussian"].argmax()] - gap) < 5


def the_templates_differ(mixtures):
    sandals, bags, shirts = (mixtures[4][c][1].reshape(4, 28, 28) for c in (SANDAL, BAG, SHIRT))
    heels, heights = sandals[:, :8].mean(axis=(1, 2)), (bags[:, :, 14] > 0.4).sum(axis=1)
    brightness = shirts.mean(axis=(1, 2))
    return heels.max() > 5 * heels.min() and np.ptp(heights) > 3 and brightness.max() > 2 * brightness.min()


def components_get_narrower(mixtures):
    noise = [
        np.mean([(weights @ variances).mean() for weights, _, variances in mixtures[K]]) for K in (1, 4, 64)
    ]
    return np.diff(noise).max() < 0


def spam_is_a_cluster(mail, spam, mail_m_step, mail_log_joint):
    """With no labels at all, the best of three starts agrees with the folders."""
    ends = []
    for seed in range(3):
        shares = np.random.default_rng(seed).dirichlet([1, 1], len(spam))
        for _ in range(30):
            scores = mail_log_joint(mail, mail_m_step(mail, shares))
            shares = softmax(scores, axis=1)
        ends.append((logsumexp(scores, axis=1).sum(), np.mean(shares.argmax(axis=1) == spam)))
    return abs(max(ends)[1] - 0.5) > 0.35


def the_gaussians_move_toward_the_species(few_labels, penguins, recorded, male, species, m_step, log_joint):
    gains = []
    for seed in range(5):
        agreements = []

        def watched(X, mixture, agreements=agreements):
            scores = log_joint(X, mixture)
            agreements.append(adjusted_rand_score(scores.argmax(axis=1), species[recorded]))
            return scores

        few_labels(penguins[recorded], male, m_step, watched, seed)
        gains.append(agreements[-1] - agreements[0])
    return min(gains) > 0 and np.mean(gains) > 0.1


def species_differ_more_than_sexes(penguins, recorded, species, male):
    X = penguins[recorded]
    by_species, by_sex = (
        np.var([X[labels == c].mean(axis=0) for c in labels], axis=0).sum()
        for labels in (species[recorded], male)
    )
    return by_species > 4 * by_sex


def narrow_em_is_k_means(em, k_means, bills, first_centers):
    narrow = [(1 / 3, center, 1e-7 * np.eye(2)) for center in first_centers]
    return np.allclose([mean for _, mean, _ in em(bills, narrow, steps=1)], k_means(bills, first_centers, 1))


def equal_components_stay_equal(em, four):
    return np.allclose(flat(em(four, [(0.5, 1.0, 1.0), (0.5, 1.0, 1.0)], 5)), [0.5, four.mean(), four.var()])


def the_held_out_cost_falls_too(k_means, cost, random_examples, training, held_out):
    costs = [cost(held_out, k_means(training, random_examples(training, K, 0))) for K in (1, 3, 8, 20)]
    return np.diff(costs).max() < 0


CLAIMS = {
    "take the points 1, 3, 8 and 10": the_example_of_k_means,
    "scikit-learn finds the same centers": lambda k_means, bills, first_centers: np.allclose(
        k_means(bills, first_centers), KMeans(3, init=first_centers, tol=0).fit(bills).cluster_centers_
    ),
    "The cost never rises.": the_cost_never_rises,
    "until nothing changes": lambda ten_runs, k_means, penguins: all(
        np.array_equal(k_means(penguins, centers, 1), centers) for centers in ten_runs
    ),
    "two centers share the lower group": two_centers_share_the_lower_group,
    "can still differ in a few penguins": equal_costs_hide_a_few_penguins,
    "Component 1 gets the new weight": the_step_by_hand,
    "Component 2 becomes wide": lambda after: flat(after)[1, 2] > 3,
    "many penguins have mixed colors": mixed_colors_become_rare,
    "is the same algorithm": lambda theirs, history: (
        theirs.n_iter_ > 10
        and np.allclose(
            flat(history[theirs.n_iter_]), flat(zip(theirs.weights_, theirs.means_, theirs.covariances_))
        )
    ),
    "The likelihood never falls": lambda progress: np.diff(progress).min() > -1e-12,
    "new log likelihood ≥ new bound ≥ old bound": the_bound_lies_between,
    "the proof holds only without one": lambda printed: (
        np.diff(printed(r"(?:before|after): (\S+)"))[0] < -0.05
    ),
    "EM can end in a local optimum": more_steps_do_not_help,
    "In step 16, the variance reaches 0": the_collapse,
    "A ridge prevents the collapse": lambda em, four, before: (
        flat(em(four, before, ridge=0.01))[:, 2].min() >= 0.01
    ),
    "the mixture finds the species of almost every penguin": lambda found: (
        found["Gaussian mixture"] > 0.98 > 0.93 > found["k-means, standardized"]
    ),
    "sorts the birds into light, medium and heavy ones": clusters_in_grams_are_ranges_of_mass,
    "The training likelihood keeps rising": lambda fits: np.diff(fits["training penguins"]).min() > 0,
    "Here the best $K$ is the number of species": lambda fits, by_K: (
        list(by_K)[np.argmax(fits["held-out penguins"])] == 3
    ),
    "is a model of $p(x)$": lambda estimates, x: np.allclose(
        [heights.sum() * (x[1] - x[0]) for heights in estimates.values()], 1, atol=0.01
    ),
    "it has its peak near the gap": the_peak_is_near_the_gap,
    "flat sandals and sandals with high heels": the_templates_differ,
    "With more components, the outlines become clearer": components_get_narrower,
    "The largest mixture has the highest log likelihood": lambda contest: (
        max(contest, key=contest.get) == "K = 64"
    ),
    "more than ten percentage points more accurate": lambda contest: (
        contest["K = 64"][1] > contest["K = 1"][1] + 0.1
    ),
    "Parzen windows are about as accurate": lambda contest: (
        abs(contest[NARROW][1] - contest["K = 64"][1]) < 0.015
    ),
    "the worst density estimate here": lambda contest: min(contest, key=contest.get) == NARROW,
    "Wider windows raise the likelihood, and leave the accuracy as it is": lambda contest: (
        contest[WIDE][0] > contest[NARROW][0] + 100 and abs(contest[WIDE][1] - contest[NARROW][1]) < 0.005
    ),
    "One run ends just above the lowest cost": lambda costs: (
        len(set(costs)) == 3
        and sorted(set(costs))[1] < min(costs) + 5
        and costs.count(sorted(set(costs))[1]) == 1
    ),
    "EM removes about half of the errors": lambda on_mail: (
        0.4 < (1 - np.mean(on_mail, axis=0)[-1]) / (1 - np.mean(on_mail, axis=0)[0]) < 0.6
    ),
    "they are also roughly the two main clusters": spam_is_a_cluster,
    "all five runs get worse": lambda on_penguins: all(run[-1] < run[0] - 0.05 for run in on_penguins),
    "The species differ much more than the sexes do": species_differ_more_than_sexes,
    "the two Gaussians move toward the species": the_gaussians_move_toward_the_species,
    "EM becomes k-means": narrow_em_is_k_means,
    "They stay equal forever": equal_components_stay_equal,
    "That usually holds for held-out examples too": the_held_out_cost_falls_too,
}
