"""Whether two sets of faces show one person, as a likelihood ratio."""

from dataclasses import dataclass

import numpy as np

from visitant.identity.vectors import Floats, Indices, unit


@dataclass(frozen=True, slots=True)
class Templates:
    """Rows of pooled faces: each a visit's frames, or a person's photos."""

    directions: Floats
    traits: Floats

    def __getitem__(self, rows: Indices | list[int]) -> "Templates":
        return Templates(self.directions[rows], self.traits[rows])


def traits(iconicity: Floats) -> Floats:
    """For each row a 1, and its quality on a scale where good video is about 0."""
    quality = np.log(iconicity / (1.002 - iconicity) + 0.01) / 3 - 1
    return np.column_stack([np.ones(len(quality)), quality]).astype(np.float32)


@dataclass(frozen=True)
class Background:
    """What all faces of a given quality have in common. It holds no one's embedding.

    Taking it away keeps an ordinary face, or a blurry one, from resembling everybody.
    """

    means: Floats
    """One direction for each trait."""

    def templates(self, directions: Floats, iconicity: Floats) -> Templates:
        """Each row is a mean of unit embeddings, with the mean of their iconicity."""
        rows = traits(iconicity)
        return Templates(unit(unit(directions) - rows @ self.means).astype(np.float32), rows)


@dataclass(frozen=True)
class Calibration:
    background: Background
    slopes: Floats
    offsets: Floats
    """The log ratio is a line in the cosine, whose slope and offset depend on both sides' traits."""

    def log_ratios(self, probes: Templates, people: Templates) -> Floats:
        """For each probe and person: log p(cosine | same person) / p(cosine | different people)."""
        slope, offset = (probes.traits @ form @ people.traits.T for form in (self.slopes, self.offsets))
        return np.asarray(slope * (probes.directions @ people.directions.T) + offset)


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
