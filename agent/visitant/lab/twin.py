"""Trains the iconicity twin from identity labels alone."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from visitant.identity.iconicity import HIDDEN, SELU_ALPHA, SELU_LAYERS, SELU_SCALE, Twin
from visitant.identity.vectors import Floats, Indices, sigmoid
from visitant.lab.faces import Faces
from visitant.lab.logistic import fit_logistic

Loss = Literal["printed", "shifted", "squared"]
"""`printed` is the paper's (1). `shifted` first takes the verification threshold off the cosine.
`squared`, which we ship, makes r1 r2 predict the cosine of a genuine pair."""

MARGIN = 0.5
BATCH = 256
STEPS = 1200
RATE = 1e-3
DECAY = 0.5
NOISE = 1.3
"""Added to the direction, relative to its size. Without it the twin learns its people by heart."""
PAIRS_PER_PERSON = 300


def train_twin(faces: Faces, threshold: float, loss: Loss, rng: np.random.Generator) -> Twin:
    everyone = np.ones(len(faces.person), bool)
    genuine = faces.genuine_pairs(everyone, everyone, PAIRS_PER_PERSON, rng)
    twin = _untrained(faces, loss, rng)
    inputs, dimension = twin.inputs(faces.embeddings), faces.embeddings.shape[1]
    optimiser = _Adam([*twin.weights, *twin.biases])
    for step in range(STEPS):
        pairs = rng.choice(genuine, BATCH // 2)
        if loss != "squared":
            pairs = np.concatenate([pairs, faces.impostor_pairs(everyone, everyone, BATCH // 2, rng)])
        batch = inputs[pairs.ravel()]
        batch[:, :-1] += rng.standard_normal((len(batch), dimension), np.float32) * (NOISE / dimension**0.5)
        layers = twin.activations(batch)
        r = sigmoid(layers[-1]).reshape(-1, 2)
        same = faces.person[pairs[:, 0]] == faces.person[pairs[:, 1]]
        by_product = _slope(loss, r.prod(axis=1), faces.cosines(pairs), np.where(same, 1.0, -1.0), threshold)
        by_logit = (by_product * r.prod(axis=1))[:, None] * (1 - r) / len(pairs)
        optimiser.step(_gradients(twin, layers, by_logit.reshape(-1, 1)), RATE * (1 - step / STEPS))
    return _calibrated(twin, faces, genuine, threshold)


def _slope(loss: Loss, product: Floats, cosine: Floats, y: Floats, threshold: float) -> Floats:
    """The loss's derivative by r1 r2."""
    if loss == "squared":
        return np.asarray(2 * (product - cosine))
    similarity = cosine - (threshold if loss == "shifted" else 0)
    return np.where(y * (MARGIN - product * similarity) > 0, -y * similarity, 0)  # (1)


def _untrained(faces: Faces, loss: Loss, rng: np.random.Generator) -> Twin:
    sizes = [faces.embeddings.shape[1] + 1, *HIDDEN, 1]
    weights = [rng.standard_normal(shape, np.float32) / shape[0] ** 0.5 for shape in pairwise(sizes)]
    biases = [np.zeros(size, np.float32) for size in sizes[1:]]
    # The paper's twin sees only the direction, and some embedders have no length to show.
    scale = 0 if loss == "printed" or faces.lengths.std() < 1e-3 else 1 / faces.lengths.std()
    return Twin([*weights], [*biases], np.array([faces.lengths.mean(), scale]), np.array([1.0, 0.0]))


def _gradients(twin: Twin, layers: list[Floats], by_logit: Floats) -> list[Floats]:
    weights: list[Floats] = []
    biases: list[Floats] = []
    slope: Floats = by_logit.astype(np.float32)
    for depth in reversed(range(len(twin.weights))):
        if depth < SELU_LAYERS:
            output = layers[depth + 1]
            slope = slope * np.where(output > 0, SELU_SCALE, output + SELU_SCALE * SELU_ALPHA)
        weights.insert(0, layers[depth].T @ slope)
        biases.insert(0, slope.sum(axis=0))
        slope = slope @ twin.weights[depth].T
    return weights + biases


def _calibrated(twin: Twin, faces: Faces, genuine: Indices, threshold: float) -> Twin:
    """Turns the logit into the probability of verifying against the better half of the photos."""
    logits = twin.logit(faces.embeddings)
    good = ~faces.degraded & ~faces.video
    pairs = genuine[(good & (logits >= np.median(logits[good])))[genuine[:, 1]]]
    features = np.column_stack([logits[pairs[:, 0]], np.ones(len(pairs))])
    verified = (faces.cosines(pairs) > threshold).astype(float)
    return replace(twin, to_probability=fit_logistic(features, verified, np.ones(len(pairs)), 0.1))


class _Adam:
    def __init__(self, parameters: list[Floats]) -> None:
        self._state = [(value, np.zeros_like(value), np.zeros_like(value)) for value in parameters]
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        size = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (value, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            value -= size * mean / (np.sqrt(square) + 1e-8) + rate * DECAY * value
