"""Samples as arrays, and the pairs that can be drawn from them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from visitant.errors import VisitantError
from visitant.identity.vectors import Floats, Indices, unit
from visitant.lab.samples import Sample

Mask = NDArray[np.bool_]


class Faces:
    def __init__(self, samples: Sequence[Sample]) -> None:
        if not samples:
            raise VisitantError("no faces were found. Each folder must hold <name>/<photos>.")
        self.samples = samples
        self.embeddings = np.stack([sample.embedding for sample in samples])
        self.directions = unit(self.embeddings)
        self.lengths = np.linalg.norm(self.embeddings, axis=1)
        self.scores = np.array([sample.score for sample in samples])
        self.sharpness = np.array([sample.sharpness for sample in samples])
        self.degraded = np.array([sample.degraded for sample in samples])
        self.video = np.array([sample.shot.video for sample in samples])
        self.profile = np.array([sample.shot.paths[0].name.startswith("profile") for sample in samples])
        self.names, self.person = np.unique([sample.shot.name for sample in samples], return_inverse=True)
        _, self.shot = np.unique([str(sample.shot.paths[0]) for sample in samples], return_inverse=True)

    def by_person(self, among: Mask) -> dict[int, Indices]:
        return grouped(self.person, among)

    def genuine_pairs(self, first: Mask, second: Mask, per_person: int, rng: np.random.Generator) -> Indices:
        """Never a picture with its own copy, or with another frame of its video."""
        pairs, seconds = [np.empty((0, 2), np.intp)], self.by_person(second)
        for person, own in self.by_person(first).items():
            both = np.stack(np.meshgrid(own, seconds.get(person, own[:0])), axis=-1).reshape(-1, 2)
            pairs.append(rng.permutation(both[self.shot[both[:, 0]] != self.shot[both[:, 1]]])[:per_person])
        return np.concatenate(pairs)

    def impostor_pairs(self, first: Mask, second: Mask, count: int, rng: np.random.Generator) -> Indices:
        pairs = np.column_stack([rng.choice(np.flatnonzero(among), count) for among in (first, second)])
        return np.asarray(pairs[self.person[pairs[:, 0]] != self.person[pairs[:, 1]]])

    def cosines(self, pairs: Indices) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.directions[pairs[:, 0]], self.directions[pairs[:, 1]]))


def grouped(keys: Indices, among: Mask) -> dict[int, Indices]:
    """The indices in `among`, by their key."""
    indices = np.flatnonzero(among)
    indices = indices[np.argsort(keys[indices], kind="stable")]
    values, starts = np.unique(keys[indices], return_index=True)
    return dict(zip(values.tolist(), np.split(indices, starts[1:]), strict=False))
