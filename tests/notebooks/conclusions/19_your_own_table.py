import numpy as np
from sklearn import metrics


def shares(row):
    return np.array([float(text.rstrip("%")) for text in row])


def metrics_agree(quality, thresholds, truth, chance):
    theirs = [
        metrics.precision_recall_fscore_support(truth, chance > t, average="binary")[:3] for t in thresholds
    ]
    return np.allclose([quality(t) for t in thresholds], theirs)


def costs(thresholds, truth, chance):
    return {t: np.sum(chance[~truth] > t) + 10 * np.sum(chance[truth] <= t) for t in thresholds}


def mean_of(table, column):
    return table.groupby("species", observed=True)[column].mean()


CLAIMS = {
    "two birds were not measured, and eleven have no recorded sex": lambda table: (
        table[["body_mass_g", "sex"]].isna().sum().tolist() == [2, 11]
    ),
    "mostly Chinstraps, and no Chinstrap would be left for training": lambda table: (
        (table.species[258:] == "Chinstrap").mean() > 0.5 and "Chinstrap" not in set(table.species[:258])
    ),
    "both parts have the classes in about the same proportions": lambda y, train, test: (
        sorted([*train, *test]) == list(range(len(y)))
        and np.allclose(np.bincount(y[test]), np.bincount(y) / 4, atol=0.5)
    ),
    "five folds that are stratified too": lambda rounds, y, train: (
        np.ptp([np.bincount(y[train[fold]]) for _, fold in rounds(len(train))], axis=0).max() <= 1
    ),
    "flippers (wings), and the length of the bill (beak) separates the other two": lambda telling: (
        telling[:2] == ["flipper_length_mm", "bill_length_mm"]
    ),
    "the units cancel": lambda units: all(units[m][0] == units[m][1] for m in ("naive Bayes", "LDA")),
    "Standardized, all four do well": lambda units: (
        all(shares(row)[1] > 95 for row in units.values())
        and all(shares(units[m])[0] < 80 for m in ("5 neighbors", "nearest mean"))
    ),
    "an Adelie weighs as much as a Chinstrap": lambda table: (
        np.ptp(mean_of(table, "body_mass_g")[["Adelie", "Chinstrap"]]) < 50
    ),
    "hurts the standardized numbers far more than the raw ones": lambda ridged: (
        np.subtract(*shares(ridged["naive Bayes, ridge 10"])) > 10
    ),
    "is constant in two species": lambda table, ridged: (
        table.groupby("species", observed=True).island.nunique().tolist() == [3, 1, 1]
        and ridged["naive Bayes, ridge 0"] == ["needs a ridge"] * 2
    ),
    "their accuracies are within two percentage points": lambda alarms, truth: (
        np.ptp([np.mean(alarm == truth) for alarm in alarms.values()]) < 0.02
        and alarms["naive Bayes"][truth].mean() >= 0.9
    ),
    "same as scikit-learn": metrics_agree,
    "Recall can then only fall, while precision usually rises": lambda qualities: (
        (np.diff(qualities[:, 1]) <= 0).all() and qualities[-1, 0] > qualities[0, 0] + 0.5
    ),
    "0.5 has the lowest cost": lambda thresholds, truth, chance: (
        min((cost := costs(thresholds, truth, chance)).values()) == cost[0.5] == 15
    ),
    "a random positive gets a higher score than a random negative": lambda area, truth, chance: np.allclose(
        area, [metrics.roc_auc_score(truth, chance), np.mean(chance[truth][:, None] > chance[~truth])]
    ),
    "same as ours": lambda prepare, prepared, table, train: np.allclose(
        prepare.fit(table.iloc[train]).transform(table), prepared(train)
    ),
    "most candidates differ by only one or two birds": lambda validated, sample: (
        np.mean((validated.max() - validated) * len(sample) < 2.1) > 0.5
    ),
    "no single column comes close to the winner": lambda alone, validated, suspects: (
        max(alone.values()) < validated.max() - 0.1 and not suspects
    ),
    "the order of the rows makes little difference": lambda separated, in_blocks, order_matters: (
        abs(separated.mean() - in_blocks.mean()) < 0.02 and not order_matters
    ),
    "Copies are likely only if": lambda repeats, has_copies: repeats == 0 and not has_copies,
    "the third bird has two unseen values": lambda unseen: (
        unseen == {"island": ["1 of 3", "Anvers"], "sex": ["1 of 3", "F"]}
    ),
    "Test errors lie off the diagonal": lambda counts, y, test, answers: np.array_equal(
        counts, metrics.confusion_matrix(y[test], answers)
    ),
}
