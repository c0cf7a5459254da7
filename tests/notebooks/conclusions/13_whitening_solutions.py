import numpy as np

CLAIMS = {
    "The second and third rows are one classifier": lambda answers: np.array_equal(
        answers["by Mahalanobis distance"], answers["after whitening"]
    ),
    "The last two rows are also one": lambda answers: np.array_equal(
        answers["your W and b"], answers["the library's LDA"]
    ),
    "the log priors, which are nearly equal here": lambda counts: np.ptp(np.log(counts)) < 0.25,
    "All four are far ahead of the plain nearest mean": lambda printed: (
        (right := printed(r"(\S+)%"))[1:].min() > right[0] + 10
    ),
}
