import numpy as np
from scipy.linalg import eigh
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

T_SHIRT, TROUSER, PULLOVER, DRESS, COAT, SANDAL, SHIRT, SNEAKER, BAG, BOOT = range(10)
SHOES, TOPS = [SANDAL, SNEAKER, BOOT], [T_SHIRT, PULLOVER, COAT, SHIRT]


def class_means(Z, y):
    return np.array([Z[y == c].mean(axis=0) for c in np.unique(y)])


def kept_plus_lost_is_constant(cloud, direction, angles, by_angle):
    residuals = cloud - cloud.mean(axis=0)
    lost = [
        ((residuals - np.outer(residuals @ u, u)) ** 2).sum(axis=1).mean() for u in map(direction, angles)
    ]
    return np.allclose(lost + by_angle, cloud.var(axis=0).sum())


def the_worked_example(principal_directions):
    axes = np.array([[0.8, 0.6], [-0.6, 0.8]]) * np.sqrt([[60], [10]])
    X = np.vstack([axes, -axes])
    variances, U = principal_directions(X)
    return (
        np.allclose(np.cov(X.T, bias=True), [[21, 12], [12, 14]])
        and np.allclose(variances, [30, 5])
        and np.allclose(U[:, 0], [0.8, 0.6])
    )


def the_first_two_directions(project, X, y):
    first, second = class_means(project(X, 2), y).T
    return (
        first[TOPS].min() > 0 > first[SHOES].max()
        and set(second.argsort()[-2:]) == {BAG, BOOT}
        and second.argmin() == TROUSER
    )


def where_the_garments_lie(project, X_val, y_val):
    means = class_means(project(X_val, 2), y_val)
    return (
        (means[SHOES, 0] < -2).all()
        and (means[SHOES, 1] > 0).all()
        and set(means[:, 1].argsort()[:2]) == {TROUSER, DRESS}
    )


def three_classes_overlap(project, X_val, y_val):
    Z = project(X_val, 2)
    spread = np.sqrt(Z[y_val == SHIRT].var(axis=0).sum())
    return np.linalg.norm(np.ptp(class_means(Z, y_val)[[PULLOVER, COAT, SHIRT]], axis=0)) < spread


def the_criterion_is_maximized(pair, sides, pair_J):
    own_means = class_means(pair, sides)[sides]
    between, within = np.cov(own_means.T, bias=True), np.cov((pair - own_means).T, bias=True)
    return np.allclose(pair_J, eigh(between, within, eigvals_only=True)[::-1])


def trousers_and_shoes_stand_apart(X_val, V, y_val):
    means = class_means(X_val @ V[:, :2], y_val)
    return (np.linalg.norm(means[[TROUSER, *SHOES]] - means[TOPS].mean(axis=0), axis=1) > 4).all()


def same_as_scikit_learn(project, X, X_val, ours, Z, y):
    pca = PCA(30, svd_solver="covariance_eigh").fit(X)
    lda = LinearDiscriminantAnalysis(solver="eigen").fit(Z, y)
    return np.allclose(project(X_val, 30), pca.transform(X_val)) and np.allclose(
        abs(ours), abs(lda.transform(Z)), atol=1e-6
    )


CLAIMS = {
    "keeping the most variance and losing the least are the same goal": kept_plus_lost_is_constant,
    "This direction has variance 30": the_worked_example,
    "It finds the same angle as turning the line": lambda printed: np.ptp(printed(r"(\d+)°")) == 0,
    "$z_1$ is large for bright shirts and coats, and small for dark shoes": the_first_two_directions,
    "The later directions hold finer and finer details": lambda U: (
        np.diff([np.diff(U[:, i].reshape(28, 28)).std() for i in (0, 9, 49, 199)]) > 0
    ).all(),
    "same as scikit-learn": same_as_scikit_learn,
    "Two of the 784 directions hold almost half of the variance": lambda kept: 0.45 < kept[1] < 0.5,
    "The eigenvalues that we leave out add up to": lambda X, project, rebuild, variances: np.isclose(
        ((X - rebuild(project(X, 9))) ** 2).sum(axis=1).mean(), variances[9:].sum()
    ),
    "the shoes at the upper left, and the trousers and dresses at the bottom": where_the_garments_lie,
    "pullovers, coats and shirts lie on top of each other": three_classes_overlap,
    "With 30 directions, 5-NN is already as good as on all 784 pixels": lambda by_m, ms, on_pixels: (
        by_m["5-NN"][ms.index(30)] >= on_pixels
    ),
    "Going on to 200 adds less than one percentage point": lambda by_m, ms: (
        max(by_m["5-NN"]) - by_m["5-NN"][ms.index(30)] < 0.01
    ),
    "The Gaussian rises, and then falls again": lambda by_m: (
        max(by_m["full Gaussian"]) > by_m["full Gaussian"][-1] + 0.02
    ),
    "this model could not be trained without a ridge": lambda X, y: X[y == TROUSER].var(axis=0).min() == 0,
    "About half of the time": lambda score_along, pair_U: (
        abs(score_along(pair_U[:, 0]) - 0.5) < 0.04 and score_along(pair_U[:, 1]) > 0.95
    ),
    "The first direction keeps most of the variance": lambda pair_variances: (
        pair_variances[0] > 0.8 * pair_variances.sum()
    ),
    "`between` holds the value of $J$ for each direction": the_criterion_is_maximized,
    "the variance within the classes is 1 in every direction": lambda ours, y: np.allclose(
        (ours - class_means(ours, y)[y]).var(axis=0), 1
    ),
    "Fisher's first direction separates them": lambda score_along, pair_V: score_along(pair_V[:, 0]) > 0.97,
    "In nine.": lambda J: J[8] > 0.1 and abs(J[9:]).max() < 1e-9,
    "the nearest mean in Fisher's $C - 1$ directions is LDA": lambda nearest, F_val, lda, X_val: (
        np.array_equal(nearest.predict(F_val), lda.predict(X_val))
    ),
    "separate the trousers and most shoes from the rest": trousers_and_shoes_stand_apart,
    "At both sizes, Fisher's directions are better": lambda contest: all(
        fisher > pca + 0.03 for pca, fisher, _ in contest.values()
    ),
    "Nine numbers for each image do about as well as all the pixels": lambda contest, on_pixels: (
        abs(contest["m = 9"][1] - on_pixels) < 0.02
    ),
    "scikit-learn has the same rule": lambda X, U: np.allclose(
        U[:, :30].T, PCA(30, svd_solver="covariance_eigh").fit(X).components_
    ),
}
