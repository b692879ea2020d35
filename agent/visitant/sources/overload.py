"""Which decoded frames a camera analyses when it cannot keep up."""

import math

from visitant.sources.status import CameraStatus

BEHIND = 0.3
"""Seconds that a frame may have waited and still be analysed."""
MAX_REST = 0.4
"""Seconds after which a frame is analysed however long it waited, so that no camera starves."""
BURSTS_FOR = 5.0
"""Seconds for which a skip to a keyframe shows that sparing the analysis does not help."""


class Overload:
    """Spares the analysis for as long as that lets the decoder catch up.

    Once the backlog skips all the same, decoding would take all the time and leave too few frames to follow
    a face. Then every frame that is decoded is offered: a burst after each keyframe, at the usual rate.
    """

    def __init__(self) -> None:
        self._undecoded = 0
        self._skipped_at = self._analysed_at = -math.inf

    def spares(self, status: CameraStatus, now: float) -> bool:
        if status.undecoded != self._undecoded:
            self._undecoded, self._skipped_at = status.undecoded, now
        bursts = now - self._skipped_at < BURSTS_FOR
        return status.lag > BEHIND and not bursts and now - self._analysed_at < MAX_REST

    def analysed(self, now: float) -> None:
        self._analysed_at = now
