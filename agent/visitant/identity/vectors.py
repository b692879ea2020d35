"""Small numerical helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def sigmoid(x: Floats | float) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))


def softmax(x: Floats) -> Floats:
    powers = np.exp(x - x.max())
    return np.asarray(powers / powers.sum())


def log_mean_exp(x: Floats) -> float:
    top = x.max()
    return float(top + np.log(np.exp(x - top).mean()))
