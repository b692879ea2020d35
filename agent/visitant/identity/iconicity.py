"""The iconicity twin of Dhar, Castillo and Chellappa, "On measuring the iconicity of a face"."""

from dataclasses import dataclass

import numpy as np

from visitant.identity.vectors import Floats, sigmoid

HIDDEN = (512, 256, 128, 64)
SELU_LAYERS = 3
SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772
POOLING_LAMBDA = 0.3


@dataclass(frozen=True)
class Twin:
    weights: list[Floats]
    biases: list[Floats]
    length: Floats
    """The shift and scale that standardise an embedding's length."""
    to_probability: Floats
    """The slope and offset from the network's logit to calibrated log odds."""

    def inputs(self, embeddings: Floats) -> Floats:
        """The direction, and the length, which for some embedders is the strongest cue."""
        lengths = np.maximum(np.linalg.norm(embeddings, axis=1, keepdims=True), 1e-12)
        return np.hstack(
            [embeddings / lengths, (lengths - self.length[0]) * self.length[1]], dtype=np.float32
        )

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs and every layer's output. The last is the logit of the paper's r(f)."""
        layers = [inputs]
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            x = layers[-1] @ weight + bias
            if depth < SELU_LAYERS:
                x = SELU_SCALE * (np.maximum(x, 0) + SELU_ALPHA * (np.exp(np.minimum(x, 0)) - 1))
            layers.append(x)
        return layers

    def logit(self, embeddings: Floats) -> Floats:
        return self.activations(self.inputs(embeddings))[-1][:, 0]

    def log_odds(self, embeddings: Floats) -> Floats:
        return np.asarray(self.to_probability[0] * self.logit(embeddings) + self.to_probability[1])

    def __call__(self, embeddings: Floats) -> Floats:
        """Each face's iconicity: the probability that it verifies against a good photo of its person."""
        return sigmoid(self.log_odds(embeddings))


def paper_weight(iconicity: Floats | float) -> Floats:
    """The paper's quality pooling, before normalising: exp(lambda r)."""
    return np.asarray(np.exp(POOLING_LAMBDA * iconicity))
