import numpy as np
from scipy.stats import entropy
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier

BIAS, VARIANCE, ERROR = range(3)
ALONE, AGREE, VOTE = range(3)


def depth_of(tree):
    if not isinstance(tree, dict):
        return 0
    return 1 + max(depth_of(tree["left"]), depth_of(tree["right"]))


def same_tree_as_scikit_learn(grow, predict, birds, kinds):
    """Also between the penguins, and for any order in which scikit-learn tries the features."""
    probes = np.random.default_rng(0).uniform(birds.min(axis=0), birds.max(axis=0), (2_000, 4))
    ours = predict(grow(birds, kinds, 2), probes)
    trees = [DecisionTreeClassifier(max_depth=2, random_state=seed) for seed in range(5)]
    return all(np.array_equal(ours, tree.fit(birds, kinds).predict(probes)) for tree in trees)


def reads_as_described(penguin_tree):
    short, long = penguin_tree["left"], penguin_tree["right"]
    features = [node["feature"] for node in (penguin_tree, short, long)]
    return features == [2, 0, 1] and [short["left"], short["right"], long["left"]] == [0, 1, 2]


def only_the_turn_matters(grow, count_leaves, points, stretched, turned, sides):
    leaves = [count_leaves(grow(Z, sides, 20)) for Z in (points, stretched, turned)]
    return leaves[0] == leaves[1] == 2 and leaves[2] > 6


def the_terms_add_up_to_the_error(by_depth, grow, predict, sets, X_new, y_new):
    wrong = np.mean([predict(grow(X, y, 3), X_new) != y_new for X, y in sets])
    return np.isclose(by_depth[3][ERROR], wrong)


def stumps_stay_biased(bagging, vote, sets, X_new, y_new):
    def right(depth):
        return np.mean(vote(bagging(*sets[1], 25, np.random.default_rng(0), depth), X_new) == y_new)

    return right(1) < 0.88 < 0.9 < right(30)


def boosting_improves(boosted_scores, stumps, X_new, y_new):
    right = [np.mean((boosted_scores(stumps[:n], X_new) > 0.5) == y_new) for n in (1, 10, 40)]
    above_left_right = np.array([[0, 1.5], [-1.95, -0.5], [1.95, -0.5]])
    outside = [np.sum(boosted_scores(stumps[:n], above_left_right) <= 0.5) for n in (1, 10, 40)]
    return (np.diff(right) > 0.015).all() and outside == [1, 2, 3]


def same_boosting_as_scikit_learn(boosted_scores, stumps, sets, X_new):
    X, y = sets[1]
    theirs = GradientBoostingRegressor(n_estimators=len(stumps), max_depth=1, learning_rate=0.3, init="zero")
    return np.allclose(boosted_scores(stumps, X_new), 0.5 + theirs.fit(X, y - 0.5).predict(X_new))


def stumps_ask_alike(bagging, sets):
    stumps = bagging(*sets[1], 25, np.random.default_rng(0), 1)
    return np.mean([stump["feature"] == 1 and 0 < stump["threshold"] < 1 for stump in stumps]) > 0.7


def more_stumps_do_not_help(boost, boosted_scores, quarters, quarters_y, new_quarters, new_quarters_y):
    stumps = boost(quarters, quarters_y, 400)
    corners = boosted_scores(stumps, np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]]))
    right = np.mean((boosted_scores(stumps, new_quarters) > 0.5) == new_quarters_y)
    return np.isclose(corners[0] - corners[1], corners[2] - corners[3]) and right < 0.6


def features_asked(tree):
    if not isinstance(tree, dict):
        return []
    return [tree["feature"], *features_asked(tree["left"]), *features_asked(tree["right"])]


def share_of_questions(forest, features):
    asked = [feature for tree in forest for feature in features_asked(tree)]
    return np.isin(asked, features).mean()


CLAIMS = {
    "Here are eight penguins": lambda flippers, species, birds, kinds: all(
        length in birds[kinds == c, 2] for length, c in zip(flippers, species)
    ),
    "The impurity fell from 0.625 to 0.333": lambda gini, species, thresholds, costs: (
        gini(np.bincount(species)) == 0.625
        and thresholds[costs.argmin()] == 204.5
        and np.isclose(costs.min(), 1 / 3)
    ),
    "With base 2, the entropy is in bits, and ours is 1.5": lambda species: np.allclose(
        [entropy(np.bincount(species)), entropy(np.bincount(species), base=2)], [1.04, 1.5], atol=0.001
    ),
    "A tree of depth 2 for 342 penguins": lambda birds: birds.shape == (342, 4),
    "A penguin with short flippers is an Adelie if its bill is short": reads_as_described,
    "Two questions give the species of most penguins": lambda predict, penguin_tree, birds, kinds: (
        np.mean(predict(penguin_tree, birds) == kinds) > 0.95
    ),
    "same as scikit-learn": same_tree_as_scikit_learn,
    "Only the turn matters": only_the_turn_matters,
    "None of them reaches depth 30": lambda grow, sets: all(depth_of(grow(X, y, 30)) < 30 for X, y in sets),
    "share of wrong answers": the_terms_add_up_to_the_error,
    "Shallow trees have high bias, and deep trees high variance": lambda by_depth: (
        by_depth[1][BIAS] > 2.5 * by_depth[1][VARIANCE] and by_depth[30][VARIANCE] > 2.5 * by_depth[30][BIAS]
    ),
    "the error is lowest at a middle depth": lambda by_depth: (
        by_depth[3][ERROR] + 0.04 < min(by_depth[1][ERROR], by_depth[30][ERROR])
    ),
    "from that depth on the bias stays low": lambda by_depth: all(
        terms[BIAS] < 0.4 * by_depth[1][BIAS] for depth, terms in by_depth.items() if depth >= 3
    ),
    "The variance rises at nearly every step": lambda by_depth: (
        np.sum(np.diff([terms[VARIANCE] for terms in by_depth.values()]) < 0) <= 1
    ),
    "The variance falls by about a third. The bias was small, and stays small": lambda by_depth, bagged: (
        0.6 < bagged[VARIANCE] / by_depth[30][VARIANCE] < 0.72 and bagged[BIAS] < by_depth[30][BIAS] < 0.04
    ),
    "Many trees of depth 1 are hardly better than one": stumps_stay_biased,
    "Beyond depth 8, only the training accuracy rises": lambda on_images: all(
        on_images[deeper][0] > on_images["depth 8"][0] and on_images[deeper][1] < on_images["depth 8"][1]
        for deeper in ("depth 12", "depth unlimited")
    ),
    "such a tree is worse than a single full tree": lambda results, on_images: (
        results["random forest, 50 trees"][ALONE] < on_images["depth unlimited"][1] - 0.02
    ),
    "Yes, by about ten percentage points": lambda results, on_images: (
        0.08 < results["random forest, 50 trees"][VOTE] - on_images["depth unlimited"][1] < 0.125
    ),
    "The forest's trees are weaker than those of bagging, and they agree less": lambda results: all(
        results["random forest, 10 trees"][i] < results["bagging, 10 trees"][i] - 0.02 for i in (ALONE, AGREE)
    ),
    "the votes are about equally good": lambda results: (
        abs(results["random forest, 10 trees"][VOTE] - results["bagging, 10 trees"][VOTE]) < 0.02
    ),
    "only 14 of the 196 pixels": lambda ensembles, images: (
        images.shape[1] == 196 and ensembles["random forest, 10 trees"].estimators_[0].max_features_ == 14
    ),
    "Their sum encloses the circle from more and more sides": boosting_improves,
    "way of boosting is called gradient boosting": same_boosting_as_scikit_learn,
    "it gives a similar result": lambda booster, boosted_scores, stumps, X_new: (
        np.mean(booster.predict(X_new) == (boosted_scores(stumps, X_new) > 0.5)) > 0.95
    ),
    "depends most on the lengths of the flipper and the bill": lambda lost: (
        set(sorted(lost, key=lost.get)[2:]) == {"flipper length", "bill length"}
    ),
    "It falls to a small part of what it was": lambda lost, lost_now: (
        lost_now["in millimeters"] < lost["bill length"] / 5
    ),
    "Only shuffling all three together shows": lambda lost_now: (
        sorted(lost_now.values())[-2] < 5 and lost_now["all three together"] > 25
    ),
    "more of its questions ask about it": lambda forest, wider_forest, lost, lost_now: (
        share_of_questions(wider_forest, [0, 4, 5]) > share_of_questions(forest, [0]) + 0.1
        and lost_now["all three together"] > lost["bill length"] + 5
    ),
    "most of them ask nearly the same question": stumps_ask_alike,
    "starts from very small trees and lowers the bias": lambda by_round: (
        by_round["round 1"][BIAS] > 1.4 * by_round["round 10"][BIAS] > 1.9 * by_round["round 40"][BIAS]
    ),
    "the bias is nearly as low as that of a full tree": lambda by_round, by_depth: (
        0 < by_round["round 40"][BIAS] - by_depth[30][BIAS] < 0.01
    ),
    "The variance has risen too, but it is less than half of the full tree's": lambda by_round, by_depth: (
        by_round["round 1"][VARIANCE] < by_round["round 40"][VARIANCE] < by_depth[30][VARIANCE] / 2
    ),
    "boosted stumps only guess": lambda on_quadrants: abs(on_quadrants[1] - 0.5) < 0.05,
    "A tree of depth 2 can": lambda on_quadrants: on_quadrants[2] > 0.9,
    "More rounds cannot repair this": more_stumps_do_not_help,
}
