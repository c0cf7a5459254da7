"""Lets the models that earlier releases saved with pickle or joblib load. No lesson needs this file."""

import sys
from typing import Any

import numpy as np

from lecture_engine import search
from lecture_engine.search import blocks, index

from . import chain
from .classifier import Classifier
from .discrete import DiscreteBayes
from .gaussian import GaussianBayes
from .linear import LinearClassifier
from .neighbors import KNearestNeighbors


class GaussianChain:
    """The first release's Gaussian: blocks of the matrix that whitens, whose row i is (−βᵢ, 1) / √vᵢ."""

    order: int
    blocks: list[np.ndarray]
    spans: list[tuple[int, int, int]]  # A block has the rows start…stop−1, and columns from `first` on.

    def converted(self, D: int) -> chain.Chain | chain.Full | chain.Naive:
        m = self.order
        if m == 0:
            return chain.Naive(np.concatenate([block.diagonal() for block in self.blocks]) ** -2)
        if m == D - 1:
            return full_from(self.blocks[0])
        result = object.__new__(chain.Chain)
        result.D, result.m, result.opening = D, m, full_from(self.blocks[0][:m, :m])
        result.beta, result.v = np.zeros((D, m)), np.zeros(D)
        result.v[:m] = result.opening.v
        for (first, start, stop), block in zip(self.spans, self.blocks, strict=True):
            for i in range(max(start, m), stop):
                row = block[i - start, i - m - first : i + 1 - first]
                result.beta[i], result.v[i] = -row[:-1] / row[-1], row[-1] ** -2
        return result


def full_from(inverse: np.ndarray) -> chain.Full:
    result = object.__new__(chain.Full)
    result.inverse, result.v = inverse, inverse.diagonal() ** -2
    return result


def restore(model: Any, state: dict[str, Any]) -> None:
    """Give a model its saved attributes. Those of earlier releases get today's names and forms."""
    kept = vars(model)
    kept.update(state)
    if isinstance(model, LinearClassifier) and "penalty" not in kept:
        model.penalty = None
        if model._trained_with is not None:
            model._trained_with = model._trained_with | {"penalty": None}
    if "_given_priors" in kept:
        given = kept.pop("_given_priors")
        if "priors" in kept:
            model._frequencies = kept["priors"]
        model.priors = None if given is None else given.tolist()
        if isinstance(model, DiscreteBayes):
            model.stationary = False
    trained_by_first_release = kept.get("_trained") and "_width" in kept and "_trained_with" not in kept
    if not trained_by_first_release:
        return

    model._columns, model._trained_with = None, model.get_params()
    if isinstance(model, GaussianBayes):
        model._gaussians = [old.converted(model._width) for old in kept.pop("_chains")]
        model._log_dets = np.array([np.log(gaussian.v).sum() for gaussian in model._gaussians])
        model._terms, model._means_in_terms = model._multiply_out(), model.means.copy()
    elif isinstance(model, DiscreteBayes):
        model._longest, model._K = model._width, kept.pop("_k")
        model._place_values = np.array([0] + [model._K**power for power in range(model._m)], dtype=np.int64)
        tables = kept.pop("_log_tables").reshape(len(model.classes), -1, model._K)
        model._log_p = np.ascontiguousarray(tables.transpose(1, 2, 0))  # The class is now the last axis.
    elif isinstance(model, KNearestNeighbors) and not callable(model.metric):
        vars(model._index).setdefault("_range", (0, 255))  # An index of bytes did not keep it.


# A pickle names the module and the class of each object that it holds. These have moved or are gone.
sys.modules["lecture_lib.search"] = search
sys.modules["lecture_lib.search.blocks"] = blocks
sys.modules["lecture_lib.search.index"] = index
chain.GaussianChain = GaussianChain  # type: ignore[attr-defined]
Classifier.__setstate__ = restore  # type: ignore[attr-defined]
