"""Warns about enrolled photos that could lead to a wrong name."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from visitant.engine import Descriptor, Engine
from visitant.identity.gallery import AGREEMENT, Member
from visitant.identity.vectors import Floats, unit
from visitant.people.gallery import Enrolled

_BATCH = 256
_PER_TENFOLD = 0.17
"""Chance likenesses grow with the gallery, so the bar for a look-alike rises by this share with its size."""


@dataclass(frozen=True)
class Concern:
    photo_id: int
    kind: Literal["poor", "misfiled", "look-alike"]
    message: str
    resembles: str | None = None
    """The other person's id."""


def review(engine: Engine, enrolled: Enrolled, photo_ids: Collection[int]) -> Iterator[Concern]:
    """At most one concern for each of those photos, judged against the whole gallery."""
    wanted = enrolled.rows(photo_ids)
    alike = engine.same_person * (1 + _PER_TENFOLD * math.log10(max(len(enrolled.members), 1)))
    vectors = unit(enrolled.embeddings)
    for start in range(0, len(wanted), _BATCH):
        batch = wanted[start : start + _BATCH]
        iconicities = engine.iconicity(enrolled.embeddings[batch])
        for index, cosines, iconicity in zip(batch, vectors[batch] @ vectors.T, iconicities, strict=True):
            photo_id = enrolled.photo_ids[index]
            own = _best_own(enrolled, vectors, index)
            cosines[enrolled.owners == enrolled.owners[index]] = -1
            nearest = int(cosines.argmax())
            other = enrolled.members[enrolled.owners[nearest]]
            nearests_own = _best_own(enrolled, vectors, nearest)
            # A photo that is itself under the wrong name says nothing against this one.
            astray = nearests_own is not None and nearests_own <= AGREEMENT * engine.same_person
            rival = -1.0 if astray and own is not None else float(cosines[nearest])
            if concern := _likeness(photo_id, own, rival, other, engine.same_person, alike):
                yield concern
            elif engine.poor(Descriptor(enrolled.embeddings[index], float(iconicity))):
                yield Concern(photo_id, "poor", "is too poor to recognise anyone by")


def disputed(engine: Engine, enrolled: Enrolled) -> list[Member]:
    """People who are never named, because their photos show two faces with nothing to choose between."""
    gallery = enrolled.gallery(engine)
    return [gallery.members[index] for index in np.flatnonzero(gallery.disputed)]


def _best_own(enrolled: Enrolled, vectors: Floats, index: int) -> float | None:
    """The photo's best cosine with its owner's other photos, if there are any."""
    theirs = np.flatnonzero(enrolled.owners == enrolled.owners[index])
    return float((vectors[theirs[theirs != index]] @ vectors[index]).max()) if len(theirs) > 1 else None


def _likeness(
    photo_id: int, own: float | None, rival: float, other: Member, same: float, alike: float
) -> Concern | None:
    """`own` and `rival` are the best cosines with the person's other photos and with anyone else's."""
    who = f'"{other.name}" ({other.id})'
    if own is not None and rival > own and rival >= same:
        return Concern(
            photo_id, "misfiled", f"resembles {who} more than this person's other photos", other.id
        )
    if own is not None and own <= AGREEMENT * same:
        return Concern(photo_id, "misfiled", "does not resemble this person's other photos")
    if own is None and rival >= alike:
        return Concern(photo_id, "look-alike", f"looks like {who}; add photos, or merge the two", other.id)
    return None
