"""Whether two sets of faces show one person, as a likelihood ratio."""

from dataclasses import dataclass

import numpy as np

from visitant.identity.vectors import Floats, unit


@dataclass(frozen=True, slots=True)
class Templates:
    """Rows of pooled faces: each a visit's frames, or a person's photos."""

    directions: Floats
    traits: Floats
    """What makes a cosine with this row mean more or less; see `Background.templates`."""


@dataclass(frozen=True)
class Background:
    """A summary of faces in general, which holds no one's embedding."""

    mean: Floats
    covariance: Floats

    def templates(self, means: Floats, iconicity: Floats) -> Templates:
        """`means` are weighted means of unit embeddings, and `iconicity` the mean of their faces'."""
        directions = unit(means)
        coherence = np.linalg.norm(means, axis=1)  # 1 for one face or copies of it, and less for varied ones
        commonness = directions @ self.mean
        spread = np.sqrt(((directions @ self.covariance) * directions).sum(axis=1) * len(self.mean))
        traits = [
            np.ones(len(means)),
            2 * iconicity - 1,
            10 * (1 - coherence),
            10 * commonness,
            5 * (spread - 1),
        ]
        return Templates(directions, np.column_stack(traits).astype(np.float32))


@dataclass(frozen=True)
class Calibration:
    background: Background
    slopes: Floats
    offsets: Floats
    """The log likelihood ratio is linear in the cosine, and both terms are bilinear in the two rows' traits."""
    common: float
    """The weight of the part of the cosine that lies along directions in which faces commonly vary."""

    def log_ratios(self, probes: Templates, people: Templates) -> Floats:
        """For each probe and person: log p(cosine | same person) / p(cosine | different people)."""
        cosines = probes.directions @ people.directions.T
        common = probes.directions @ self.background.covariance @ people.directions.T
        slope, offset = (probes.traits @ form @ people.traits.T for form in (self.slopes, self.offsets))
        return np.asarray(np.maximum(slope, 0) * cosines + offset + self.common * common)


@dataclass(frozen=True)
class Thresholds:
    same_person: float
    """The cosine that one pair in a thousand of different people exceeds."""
    alike_margin: float
    """How far apart the log ratios of one face enrolled twice can be."""
    sizes: Floats
    rates: Floats
    log_odds: Floats
    """By gallery size and rate: the log odds of being enrolled that this share of strangers ever reaches."""

    def to_name(self, rate: float, size: int) -> float:
        by_size = [np.interp(np.log(rate), np.log(self.rates), row) for row in self.log_odds]
        return float(np.interp(np.log(max(size, 1)), np.log(self.sizes), by_size))
