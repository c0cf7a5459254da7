CLAIMS = {
    "Dim light and clutter do as much harm": lambda scores: (
        max(scores["illumination"], scores["clutter"]) < 0.55
    ),
    "no difference reaches our threshold of 60": lambda measure, challenges: (
        not measure(challenges["illumination"]).any()
    ),
    "a few hundred thousand such numbers": lambda cat: 200_000 < cat.size < 600_000,
    "dimmer light changes nearly every number": lambda changed, pairs: changed(*pairs["illumination"]) > 0.95,
    "many vertical edges, few horizontal ones, and so few corners": lambda measure, X0, X1: (
        (measure(X1).mean(axis=0) - measure(X0).mean(axis=0)) * [1, -1] > 0
    ).all(),
    "On these clean catalog pictures, the rule works": lambda scores: scores["none"] > 0.88,
    "The rule is then about as accurate as guessing": lambda scores: abs(scores["viewpoint"] - 0.5) < 0.05,
    "The rule fails when the pictures change": lambda scores: all(
        score < scores["none"] - 0.1 for name, score in scores.items() if name != "none"
    ),
    "a guess among $C$ classes is right about once in $C$ times": lambda guesses, data: (
        abs((guesses == data.y_test).mean() - 0.1) < 0.015
    ),
}
