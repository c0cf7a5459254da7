import numpy as np

CLAIMS = {
    "The 0.1 that we measure within a class is due to chance": lambda pooled, within: (
        pooled > 0.7 and abs(within) < 0.15
    ),
    "so the covariance is zero": lambda curved: curved < 1e-9,
    "The products are hundreds of powers of ten apart": lambda products, densities: (
        densities.min() > 0 and products.min() == 0 and np.ptp(np.log10(products[products > 0])) > 200
    ),
    "same as the library": lambda log_joint, naive, X_test: np.allclose(log_joint, naive.log_joint(X_test)),
    "That one pixel can then make the class impossible": lambda vetoes: vetoes[0] > 0 and vetoes[1] == 0,
    "One bit per pixel does about as well": lambda smoothed, log_joint, y_test: (
        abs(np.mean(smoothed.argmax(1) == y_test) - np.mean(log_joint.argmax(1) == y_test)) < 0.025
    ),
    "the squares cancel and leave a line": lambda g, values: np.allclose(np.diff(g(values, 1), 2), 0),
    "cloth between the legs vote for the T-shirt": lambda votes: (
        votes[0].reshape(28, 28)[3:9, 2:6].mean() < -1 and votes[0].reshape(28, 28)[15:, 13:16].mean() < 0
    ),
    "Log-odds in the hundreds": lambda log_odds: np.median(np.abs(log_odds)) > 100,
    "Do not trust its posteriors as probabilities": lambda sure, naive, X_test, y_test: (
        sure.mean() > 0.9 and (naive.predict(X_test) == y_test)[sure].mean() < 0.8
    ),
    "the wrong model wins with few examples, and the right one wins with many": lambda made_up: (
        made_up["naive"][0] > made_up["full"][0] + 0.02 and made_up["naive"][-1] < made_up["full"][-1] - 0.02
    ),
    "about as many examples as features": lambda made_up, sizes: sizes[np.argmin(made_up["full"])] == 20,
    "the full model wins at every size": lambda real: np.greater(real["full"], real["naive"]).all(),
    "Only about two times in three": lambda sure, right: 0.62 < right[sure].mean() < 0.72,
    "Their logarithms add up to about −921": lambda: 0.1**400 == 0 and round(400 * np.log(0.1)) == -921,
    "even falls a little at the end": lambda real: 0 < real["full"][-2] - real["full"][-1] < 0.03,
    "Some products are exactly zero": lambda products, densities: densities.min() > 0 == products.min(),
}
