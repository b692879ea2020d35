"""The dissimilarities rho between embeddings."""

import numpy as np

from visitant.config.recognition import DistanceName
from visitant.identity.vectors import Floats

SMOOTHING = 0.1
"""The share of a distribution that is spread evenly, so that no bin is empty."""


def features(name: DistanceName, directions: Floats) -> Floats:
    """What `between` compares. Divergences need distributions, so signs become separate bins."""
    if name == "euclidean":
        return directions
    bins = np.maximum(np.concatenate([directions, -directions], axis=-1), 0)
    return np.asarray((1 - SMOOTHING) * bins / bins.sum(axis=-1, keepdims=True) + SMOOTHING / bins.shape[-1])


def between(name: DistanceName, rows: Floats, columns: Floats) -> Floats:
    """The distance from each of `rows` to each of `columns`."""
    if name == "euclidean":
        return np.asarray(np.sqrt(np.maximum(2 - 2 * (rows @ columns.T), 0)))
    if name == "kl":
        return np.asarray(np.maximum(-_entropy(rows)[:, None] - rows @ np.log(columns).T, 0))
    if name == "chi2":
        return np.stack([((row - columns) ** 2 / (row + columns)).sum(axis=1) for row in rows])
    mixed = np.stack([_entropy((row + columns) / 2) for row in rows])
    return np.asarray(np.maximum(mixed - (_entropy(rows)[:, None] + _entropy(columns)) / 2, 0))


def _entropy(distributions: Floats) -> Floats:
    return np.asarray(-(distributions * np.log(distributions)).sum(axis=1))
