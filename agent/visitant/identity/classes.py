"""Distances to and between people, as Savchenko and Belova define them. Numbers are their equations'."""

import numpy as np

from visitant.config.recognition import DistanceName
from visitant.identity import distances
from visitant.identity.vectors import Floats, Indices

REFERENCES = 256
"""The regulariser is a mean over everyone. Past this many people it is taken over an even sample."""


class Classes:
    """Photos must come sorted by owner, and every owner from 0 up must have one."""

    def __init__(
        self, directions: Floats, owners: Indices, distance: DistanceName, references: int = REFERENCES
    ) -> None:
        self.distance = distance
        self._photos = distances.features(distance, directions)
        self._owners = owners
        self._counts = np.bincount(owners)
        self._starts = _starts(self._counts)
        self.count = len(self._counts)
        self._references = np.linspace(0, self.count - 1, min(self.count, references)).round().astype(np.intp)
        self._reference_photos = self._photos[np.isin(owners, self._references)]
        # Filled in as people become candidates. Cameras may race to fill a row, with the same values.
        self._between = np.zeros((self.count, len(self._references)), directions.dtype)
        self._filled = np.zeros(self.count, bool)

    def to_people(self, direction: Floats) -> Floats:
        """(20): the distance to each person's nearest photo."""
        probe = distances.features(self.distance, direction[None])
        nearest = np.full(self.count, np.inf, self._between.dtype)
        np.minimum.at(nearest, self._owners, distances.between(self.distance, probe, self._photos)[0])
        return nearest

    def regulariser(self, to_people: Floats, candidates: Indices) -> Floats:
        """(19): the mean over i of (rho_i(x) - rho_c;i)^2 / rho_c;i for each candidate c, without i = c."""
        if len(missing := candidates[~self._filled[candidates]]):
            self._between[missing] = self._mean_distances(missing)
            self._filled[missing] = True
        between = self._between[candidates]
        terms = (to_people[self._references] - between) ** 2 / between
        terms[candidates[:, None] == self._references] = 0
        return np.asarray(terms.mean(axis=1))

    def _mean_distances(self, people: Indices) -> Floats:
        """(21): the mean distance between two people's photos."""
        counts, reference_counts = self._counts[people], self._counts[self._references]
        photos = np.repeat(self._starts[people] - _starts(counts), counts) + np.arange(counts.sum())
        pairs = distances.between(self.distance, self._photos[photos], self._reference_photos)
        sums = np.add.reduceat(np.add.reduceat(pairs, _starts(counts)), _starts(reference_counts), axis=1)
        return np.asarray(
            np.maximum(sums / np.outer(counts, reference_counts), 1e-3)
        )  # a photo may be shared


def _starts(counts: Indices) -> Indices:
    return np.cumsum(counts) - counts
