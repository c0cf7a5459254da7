import numpy as np
from sklearn.naive_bayes import MultinomialNB

from lecture_lib import DiscreteBayes, KNearestNeighbors


def short_spam_that_passes(X, y, X_test, y_test):
    short = ((X_test > 0).sum(1) < 60) & (y_test == 1)
    return 1 - DiscreteBayes(n_symbols=2).train(X > 0, y).predict(X_test[short] > 0).mean()


def neighbors_are_short(X, y, X_test):
    lengths = (X > 0).sum(1)
    _, nearest = KNearestNeighbors(5).train(X > 0, y).neighbors(X_test[:300] > 0)
    return np.median(lengths[nearest]) < np.percentile(lengths, 20)


def chain_by_plain_loop(known, snippet):
    """Order 1, counted in strings. Chr(0) is the space."""
    text, new = ("\0" + "".join(map(chr, symbols)) for symbols in (known, snippet))
    pairs = [text[i : i + 2] for i in range(len(known))]
    runs = [new[i : i + 2] for i in range(len(snippet))]
    return sum(np.log((pairs.count(run) + 1) / (text[:-1].count(run[0]) + 27)) for run in runs)


def errors(table):
    return table - np.diag(table.diagonal())


def mistakes_stay_in_families(confusions):
    for order, share in (1, 0.65), (2, 0.75):
        wrong = errors(confusions[order, 20])
        if wrong[3:6, 3:6].sum() + wrong[6:11, 6:11].sum() < share * wrong.sum():
            return False
    return True


def unseen(new, old):
    old = set(old)
    return np.mean([run not in old for run in new])


def seen_once(text, m):
    followers = {}
    for i in range(m, len(text)):
        followers.setdefault(tuple(text[i - m : i]), set()).add(text[i])
    return np.mean([len(letters) == 1 for letters in followers.values()])


CLAIMS = {
    "such as Alice, is dropped": lambda words: "alice" not in words and len(words) == 2_000,
    "That is a working spam filter": lambda log_joint, y_test: np.mean(log_joint.argmax(1) == y_test) > 0.95,
    "same as scikit-learn": lambda X, y, X_test, log_joint: np.allclose(
        log_joint, MultinomialNB().fit(X, y).predict_joint_log_proba(X_test)
    ),
    "same as the tied chain": lambda chain, spelled_out, X_test, log_joint: np.allclose(
        log_joint, chain.log_joint(spelled_out(X_test))
    ),
    "is outvoted by wrote and several words with weaker votes": lambda terms, log_odds: (
        max(terms, key=terms.get) == "mortgage"
        and min(terms, key=terms.get) == "wrote"
        and log_odds < 0 < log_odds - terms["wrote"]
    ),
    "hardly count": lambda terms: max(abs(terms["and"]), abs(terms["to"])) < 0.15,
    "tens of thousands of words": lambda X: 20_000 < X[:200].sum() < 100_000,
    "More than half": lambda ruled_out: ruled_out[200] > 0.5 and ruled_out[4_000] > 0,
    "about nine times in ten, and it is also the best with 200": lambda learning: (
        0.88 < learning["multinomial"][1] < 0.94
        and np.argmax(list(learning.values()), axis=0)[1:3].tolist() == [0, 0]
    ),
    "about a hundred words to count": lambda X: 80 < np.median(X.sum(1)) < 130,
    "it is the best, by about one percentage point": lambda learning: (
        max(learning, key=lambda m: learning[m][-1]) == "linear"
        and 0.005 < learning["linear"][-1] - learning["multinomial"][-1] < 0.015
    ),
    "the nearest messages are usually just very short ones": neighbors_are_short,
    "spam contains more different words than good mail": lambda X, y: (
        (X[y == 1] > 0).mean() > 1.1 * (X[y == 0] > 0).mean()
    ),
    "about half of the short spam is called good mail": lambda X, y, X_test, y_test: (
        0.4 < short_spam_that_passes(X, y, X_test, y_test) < 0.6
    ),
    "Spam is about money, and good mail is about": lambda words, ranked: (
        {"razor", "rpm", "apt"} < set(words[ranked[:12]]) and {"mortgage", "loans"} < set(words[ranked[-12:]])
    ),
    "it throws away four newsletters in ten": lambda lost: np.allclose(
        lost["trained without hard ham"], [0.02, 0.4], atol=0.03
    ),
    "loses about half as many": lambda lost: (
        0.4 < lost["trained with it"][1] / lost["trained without hard ham"][1] < 0.6
    ),
    "letters that the Italian text never uses": lambda decode, known, languages: (
        not set("jkwxy") & set(decode(known[languages.index("Italian")]))
    ),
    "Italian words end mostly on vowels": lambda decode, known, languages: (
        np.mean([word[-1] in "aeiou" for word in decode(known[languages.index("Italian")]).split()]) > 0.75
    ),
    "from the Declaration how Dutch is spelled": lambda scores, languages: (
        languages[scores.argmax()] == "Dutch"
    ),
    "tied chain gives the same numbers": lambda scores, chains, known, encode, sentence: (
        np.allclose(scores, [chain_by_plain_loop(text, encode(sentence)) for text in known])
        and np.allclose(scores - np.log(12), chains[1].log_joint([encode(sentence)]))
    ),
    "Order 1 gets four in five, and order 2 gets nine in ten": lambda right: np.allclose(
        right[20][:3], [0.5, 0.8, 0.9], atol=0.03
    ),
    "Order 3 does about as well": lambda right: abs(right[20][3] - right[20][2]) < 0.01,
    "Beyond order 3 the curves fall": lambda right: all(
        right[n][3] > right[n][4] > right[n][5] for n in (10, 20, 40)
    ),
    "about 8,000 letters": lambda known: all(7_000 < len(text) < 9_200 for text in known),
    "A third of the runs in a new snippet have then never been seen": lambda runs, known, held_out: (
        0.3 < np.mean([unseen(runs(new, 4), runs(old, 4)) for old, new in zip(known, held_out)]) < 0.38
    ),
    "the blocks are families": mistakes_stay_in_families,
    "they are still confused in long snippets": lambda confusions, languages: all(
        {languages[c] for c in divmod(errors(confusions[2, n]).argmax(), 12)} == {"Danish", "Norwegian"}
        for n in (10, 20, 40, 80)
    ),
    "most contexts were always followed by the same letter": lambda known: seen_once(known[0], 5) > 0.8,
    "2 × log 0.2 ≈ −6.7": lambda: round(np.log(0.3 * 0.1 * 0.2 * 0.2), 1) == -6.7,
    "they become (6, 3, 1)": lambda fit: np.allclose(
        np.exp(fit(np.array([[5, 2, 0], [1, 1, 1]]), np.array([0, 1]))[1][0]), [0.6, 0.3, 0.1]
    ),
    "(29 + 1) / (73 + 27) = 0.3": lambda fit_chain, encode: np.isclose(
        np.exp(fit_chain(encode("th" * 29 + "ta" * 44), 1)[tuple(encode("th"))]), 0.3
    ),
}
