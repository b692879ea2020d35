"""One face's stay on one camera."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from visitant.events import new_id
from visitant.identity.evidence import Evidence
from visitant.identity.gallery import Gallery
from visitant.identity.verdict import UNCERTAIN
from visitant.visits.track import Track


@dataclass(frozen=True, slots=True)
class Glance:
    """How the face was when it was last embedded."""

    time: float
    height: float
    sketch: NDArray[np.float32]
    kept: bool


class Visit:
    """It is known to the outside only once `announced`; until then it may turn out to be an earlier one."""

    def __init__(self, track: Track, at: datetime, gallery: Gallery) -> None:
        self.id = new_id(at)
        self.since = at
        self.track = track
        self.evidence = Evidence(gallery)
        self.judgement = UNCERTAIN
        self.announced = False
        self.decided = False
        self.looks = 0
        self.nearest = 0.0
        """The height of the largest face in the evidence."""
        self.glance: Glance | None = None

    def resume(self, track: Track) -> None:
        track.seen += self.track.seen
        track.first_seen = self.track.first_seen
        track.smallest, track.largest = (
            min(track.smallest, self.track.smallest),
            max(track.largest, self.track.largest),
        )
        track.best_score = max(track.best_score, self.track.best_score)
        self.track = track
