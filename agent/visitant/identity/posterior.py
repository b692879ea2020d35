"""Who it is, if it is someone enrolled: the rules of Savchenko and Belova, updated frame by frame.

Numbers are the equations of "Maximum A Posteriori Estimation of Distances Between Deep Features in
Still-to-Video Face Recognition". Sums over frames are weighted; equal weights give the paper's rules.
"""

from collections import deque

import numpy as np

from visitant.config.recognition import Recognition
from visitant.identity import distances
from visitant.identity.classes import Classes
from visitant.identity.vectors import Floats, Indices, softmax

MEDOID_FRAMES = 64


class Posterior:
    """Its memory and its cost per frame do not grow with the number of frames."""

    def __init__(self, classes: Classes, settings: Recognition) -> None:
        self._classes = classes
        self._settings = settings
        self._weight = 0.0
        self._distance_sum = np.zeros(classes.count)
        self._sum = np.zeros(classes.count)
        self._frames: deque[Floats] = deque(maxlen=MEDOID_FRAMES)

    def update(self, direction: Floats, weight: float = 1.0) -> Floats:
        """Add a frame, and return each person's probability."""
        n, rule = self._settings.sharpness, self._settings.rule
        if rule == "medoid":
            return softmax(-n * self._classes.to_people(self._medoid(direction)))
        rho = self._classes.to_people(direction)
        self._weight += weight
        self._distance_sum += weight * rho
        if rule == "ml":
            return softmax(-n * self._distance_sum)  # (17)
        if rule == "product":
            self._sum += weight * self._regularised(rho, np.arange(len(rho)))
            return softmax(-n * self._sum)  # (15)
        if rule == "map":
            self._sum += weight * softmax(-n * rho)  # (18)
        else:
            candidates = self._candidates()
            self._sum[candidates] += weight * softmax(-n * self._regularised(rho, candidates))  # (23)
        return self._sum / self._weight

    def _candidates(self) -> Indices:
        """(22): the M people with the lowest mean distance so far. Anyone can still join them."""
        most = min(self._settings.candidates, self._classes.count)
        return np.argpartition(self._distance_sum, most - 1)[:most]

    def _regularised(self, rho: Floats, candidates: Indices) -> Floats:
        return rho[candidates] + self._settings.regulariser * self._classes.regulariser(rho, candidates)

    def _medoid(self, direction: Floats) -> Floats:
        self._frames.append(direction)
        frames = distances.features(self._classes.distance, np.stack(self._frames))
        return self._frames[
            int(distances.between(self._classes.distance, frames, frames).sum(axis=1).argmin())
        ]
