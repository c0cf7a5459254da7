import numpy as np
from scipy.cluster.vq import kmeans2, vq
from scipy.stats import norm

from .printed import numbers


def k_means_on_a_line(printed):
    values = np.array(numbers(printed.text))[:, None]
    points, start = values[:6], values[6:]
    moved, last = (kmeans2(points, start.copy(), iter=rounds, minit="matrix")[0] for rounds in (1, 20))
    costs = [(vq(points, centers)[1] ** 2).sum() for centers in (start, last)]
    return [costs[0], moved[start == printed.after("started at")].item(), costs[1]]


def e_step(printed):
    weights, means, variances = printed.table().T
    joints = weights * norm.pdf(printed.after("One example is"), means, np.sqrt(variances))
    return [joints.sum(), joints[0] / joints.sum()]


def m_step(printed):
    """Repeat each example once for every tenth of its responsibility, and take the usual estimates."""
    points = [numbers(cell)[0] for cell in printed.tables[0][0][1:]]
    shares = printed.table()[int(printed.after("weight of component")) - 1]
    repeated = np.repeat(points, np.rint(10 * shares).astype(int))
    return [len(repeated) / 40, repeated.mean(), repeated.var()]
