"""What the frames of one visit add up to."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from visitant.identity.calibration import Templates
from visitant.identity.gallery import Gallery, Member
from visitant.identity.iconicity import paper_weight
from visitant.identity.posterior import Posterior
from visitant.identity.vectors import Floats, log_mean_exp, sigmoid

GATE = 0.2
"""Faces of lower iconicity are no evidence."""
MARGIN = math.log(10)
"""How far a person's log ratio must lie above that of anyone who does not look like them."""
WARINESS = 3.0
"""The further log odds that a name needs when the face, or the photo, is of the poorest."""
REPLAYED = 16
"""The latest frames, from which the posterior is rebuilt when the gallery changes."""
LEADERS = 3


@dataclass(frozen=True, slots=True)
class Belief:
    enrolled: float = 0.5
    """The probability that this is someone in the gallery."""
    leaders: tuple[tuple[Member, float], ...] = ()
    """The likeliest people, with their probabilities."""
    surplus: float = -math.inf
    """In log odds, how far the first leader is past being named. Under 0, something still falls short."""


class Evidence:
    def __init__(self, gallery: Gallery) -> None:
        self.frames = 0
        self.weight = 0.0
        self._direction_sum: Floats | float = 0.0
        self._iconicity_sum = 0.0
        self._latest: deque[tuple[Floats, float]] = deque(maxlen=REPLAYED)
        self.template: Templates | None = None
        """The frames pooled. They are far from independent, so multiplying likelihoods would mislead."""
        self.use(gallery)

    @property
    def iconicity(self) -> float:
        return self._iconicity_sum / self.weight if self.weight else 0.0

    def use(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._posterior = Posterior(gallery.classes, gallery.settings)
        self.belief = Belief()
        self._believe([*self._latest])

    def add(self, direction: Floats, iconicity: float) -> None:
        weights = {"iconicity": max(iconicity, 1e-6), "paper": float(paper_weight(iconicity)), "equal": 1.0}
        weight = weights[self.gallery.settings.weights]
        self.frames += 1
        self.weight += weight
        self._direction_sum = self._direction_sum + weight * direction.astype(float)
        self._iconicity_sum += weight * iconicity
        self._latest.append((direction, weight))
        mean = np.array(self._direction_sum / self.weight, np.float32, ndmin=2)
        self.template = self.gallery.fit.calibration.background.templates(mean, np.array([self.iconicity]))
        self._believe([(direction, weight)])

    def _believe(self, frames: list[tuple[Floats, float]]) -> None:
        gallery = self.gallery
        if self.template is None:
            return
        if not len(gallery):
            self.belief = Belief(enrolled=0.0)
            return
        for frame in frames:
            posterior = self._posterior.update(*frame)
        ratios = gallery.fit.calibration.log_ratios(self.template, gallery.templates)[0]
        log_odds = log_mean_exp(ratios)  # with an even prior, and everyone enrolled equally likely
        enrolled = float(sigmoid(log_odds))
        count = min(LEADERS, len(gallery))
        leaders = sorted(np.argpartition(-posterior, count - 1)[:count], key=lambda index: -posterior[index])
        poverty = (2 - self.iconicity - float(gallery.iconicity[leaders[0]])) ** 1.5
        self.belief = Belief(
            enrolled,
            tuple((gallery.members[index], enrolled * float(posterior[index])) for index in leaders),
            _surplus(gallery, ratios, int(leaders[0])) - WARINESS * poverty,
        )


def _surplus(gallery: Gallery, ratios: Floats, leader: int) -> float:
    if gallery.members[leader].ignored or gallery.disputed[leader]:
        return -math.inf
    chance = math.log(len(gallery))
    surplus = float(ratios[leader]) - chance - gallery.threshold
    if surplus < -chance - MARGIN:
        return surplus
    margin = gallery.fit.thresholds.alike_margin
    (rivals,) = (ratios > ratios[leader] - margin - MARGIN).nonzero()
    rivals = rivals[rivals != leader]
    if not len(rivals):
        return surplus
    # Look-alikes' ratios rise and fall together, so a lead over one of them needs to be far longer.
    likeness = gallery.fit.calibration.log_ratios(gallery.templates[[leader]], gallery.templates[rivals])[0]
    leads = ratios[leader] - ratios[rivals] - np.where(likeness > chance, margin, MARGIN)
    return min(surplus, float(leads.min()))
