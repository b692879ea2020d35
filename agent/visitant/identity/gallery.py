"""The enrolled people, ready to be compared with. A gallery never changes: a new one replaces it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from visitant.config.recognition import Recognition
from visitant.identity.classes import REFERENCES, Classes
from visitant.identity.fit import Fit
from visitant.identity.vectors import Floats, Indices, unit

AGREEMENT = 0.6
"""Two photos agree when their cosine is above this share of the same-person threshold."""


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    name: str
    ignored: bool = False


class Gallery:
    def __init__(
        self,
        members: Sequence[Member],
        embeddings: Floats,
        iconicity: Floats,
        owners: Indices,
        fit: Fit,
        settings: Recognition,
    ) -> None:
        """`owners` holds each photo's index in `members`. Members with no photo are left out."""
        self.fit = fit
        self.settings = settings
        order = np.argsort(owners, kind="stable")
        present, owners = np.unique(owners[order], return_inverse=True)
        self.members = [members[index] for index in present]
        self.index = {member.id: index for index, member in enumerate(self.members)}
        directions, iconicity = unit(embeddings[order]), iconicity[order]
        trusted, self.disputed = _vet(directions, iconicity, owners, AGREEMENT * fit.thresholds.same_person)
        directions, iconicity, owners = directions[trusted], iconicity[trusted], owners[trusted]
        self.classes = Classes(directions, owners, settings.distance, max(REFERENCES, settings.candidates))
        means, self.iconicity = pool(directions, iconicity, owners)
        self.templates = fit.calibration.background.templates(means, self.iconicity)
        self.threshold = fit.thresholds.to_name(settings.wrong_name_rate, len(self.members))
        """The log odds from which a name is given."""

    def __len__(self) -> int:
        return len(self.members)


def pool(directions: Floats, iconicity: Floats, owners: Indices) -> tuple[Floats, Floats]:
    """Each owner's mean direction and mean iconicity, both weighted by iconicity. Owners come sorted."""
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    weights = np.maximum(iconicity, 1e-6)
    totals = np.add.reduceat(weights, starts)
    means = np.add.reduceat(directions * weights[:, None], starts) / totals[:, None]
    return means, np.add.reduceat(weights * iconicity, starts) / totals


def _vet(
    directions: Floats, iconicity: Floats, owners: Indices, agreement: float
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which photos to trust, and which people's photos show two faces with nothing to choose between.

    A photo of someone else in a person's folder would give them that name. So only the photos that agree
    with the best-supported one count, and where another face has as much support, the name is not given.
    """
    counts = np.bincount(owners)
    trusted, disputed = np.ones(len(owners), bool), np.zeros(len(counts), bool)
    for count in np.unique(counts[counts > 1]):  # everyone with this many photos at once
        people = np.flatnonzero(counts == count)
        photos = (np.cumsum(counts)[people] - count)[:, None] + np.arange(count)
        faces = directions[photos]
        agree = faces @ faces.transpose(0, 2, 1) > agreement
        support = (agree * iconicity[photos][:, None]).sum(axis=2)
        core = agree[np.arange(len(people)), support.argmax(axis=1)]
        rival = ((agree & ~core[:, None]) * iconicity[photos][:, None]).sum(axis=2).max(axis=1)
        disputed[people] = rival > 0.7 * support.max(axis=1)
        trusted[photos] = core | disputed[people, None]
    return trusted, disputed
