import numpy as np

COUNTS = r"clusters: +(\d+) +(\d+) +(\d+)"


def smaller_and_larger(gamma, table, X):
    clusters = gamma.argmax(axis=1)[table["species"] == "Adelie"]
    adelie = X[table["species"] == "Adelie"]
    return (adelie[clusters == 2].mean(axis=0) > adelie[clusters == 0].mean(axis=0) + 0.3).all()


CLAIMS = {
    "k-means puts most penguins of each species into one cluster": lambda printed: (
        printed(COUNTS)[:3].max(axis=1) > 0.85 * printed(COUNTS)[:3].sum(axis=1)
    ).all(),
    "raises the log likelihood at every printed step": lambda printed: (
        np.diff(printed(r"log likelihood (\S+)")).min() > 0
    ),
    "many Adelie penguins join the Chinstraps": lambda printed: (
        printed(COUNTS)[3, printed(COUNTS)[4].argmax()] > 40
    ),
    "Within a species the measurements are correlated": lambda table, X: all(
        np.corrcoef(X[table["species"] == species].T).min() > 0.25 for species in set(table["species"])
    ),
    "divide these birds into smaller and larger ones": smaller_and_larger,
}
