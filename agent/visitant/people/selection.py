"""Picks the frames of a moving face that are worth enrolling."""

import itertools
from collections.abc import Sequence

import numpy as np

from visitant.identity.vectors import Floats, unit
from visitant.people.crops import Sample

KEEP = 5
DUPLICATE = 0.9
"""The cosine from which a frame adds nothing to one already kept."""


def main_person(samples: Sequence[Sample], same_person: float) -> list[Sample]:
    """The largest group of samples that all resemble one of them."""
    alike = _cosines(samples) >= same_person
    return list(itertools.compress(samples, alike[alike.sum(axis=1).argmax()]))


def best_varied(samples: Sequence[Sample], count: int = KEEP) -> list[Sample]:
    """The most iconic, then each time the best of the rest by iconicity and by difference from those kept."""
    cosines = _cosines(samples)
    iconicity = np.array([sample.descriptor.iconicity for sample in samples])
    kept = [int(iconicity.argmax())]
    while len(kept) < count:
        nearest = cosines[kept].max(axis=0)
        if nearest.min() >= DUPLICATE:
            break
        kept.append(int(np.where(nearest < DUPLICATE, iconicity + (1 - nearest) / 2, -1).argmax()))
    return [samples[index] for index in kept]


def _cosines(samples: Sequence[Sample]) -> Floats:
    vectors = unit(np.stack([sample.descriptor.embedding for sample in samples]))
    return vectors @ vectors.T
