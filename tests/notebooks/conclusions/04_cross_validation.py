CLAIMS = {
    "With $k = 1$ the score is perfect": lambda on_training: on_training[1] == 1 > on_training[3],
    "the reported accuracy includes good luck, which does not repeat on fresh data": lambda reported, real: (
        reported.mean() > 0.55 and abs(real.mean() - 0.5) < 0.015
    ),
    "$k = 1$ has lost its unfair advantage": lambda on_validation: (
        on_validation[1] < max(on_validation.values())
    ),
    "$k = 5$ is more accurate than $k = 1$ in every fold": lambda by_fold: (
        by_fold["k = 5"] > by_fold["k = 1"]
    ).all(),
    "A few neighbors are better than one, and many are worse": lambda results: all(
        scores[2].mean() > scores[0].mean() > scores[-1].mean() for scores in results.values()
    ),
    "L1 is a little more accurate than L2 here": lambda results: all(
        0 < lead < 0.02 for lead in (results["l1"] - results["l2"]).mean(axis=1)
    ),
    "the result varies between the folds by more than the gain": lambda gain: (
        gain["2,000 images"].std() > max(g.mean() for g in gain.values())
    ),
    "That is far above 50%": lambda leaky: leaky > 0.65,
    "The accuracy is near 50% again": lambda sealed: abs(sum(sealed) / 5 - 0.5) < 0.07,
    "classes that it has hardly seen": lambda in_order: in_order < 0.25,
    "solves the problem, and so do stratified folds": lambda shuffled, stratified: (
        min(shuffled, stratified) > 0.75
    ),
    "cuts the data in order, as our function does": lambda by_fold, from_library: (
        by_fold["k = 5"] == from_library
    ).all(),
    "more than one percentage point in each direction": lambda error: 0.01 < 2 * error < 0.02,
    "so one answer is wrong": lambda score: score(1, [[5], [5]], [0, 1], [[5], [5]], [0, 1]) == 0.5,
    "The library warns you": lambda caught: [warning.category for warning in caught] == [UserWarning],
    "kNN overfits with $k = 1$": lambda score, seen, unseen: (
        score(1, *seen, *seen) > score(25, *seen, *seen)
        and score(1, *seen, *unseen) < score(25, *seen, *unseen) - 0.03
    ),
}
