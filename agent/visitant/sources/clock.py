"""Timestamps repaired, so that time never runs backwards and advances at about the real rate."""

MAX_GAP = 5.0
"""Seconds. A longer jump is cut to this, which still ends the visits on either side of it."""
SLACK = 0.5
"""Seconds by which timestamps may disagree with the reference before they are overruled."""
_TINY = 1e-3


class Clock:
    """Follows a stream's timestamps where they make sense, and a reference where they do not.

    A live stream's reference is when the data arrived, and time stays near it.
    A file's is its packets counted at the nominal frame rate, which only stands in for bad timestamps.
    """

    def __init__(self, *, live: bool) -> None:
        self._live = live
        self._time: float | None = None
        self._reference = 0.0
        self._offset: float | None = None

    def advance(self, stamp: float | None, reference: float) -> float:
        if self._time is None:
            time = reference if self._live else 0.0
        else:
            time = self._time + reference - self._reference
            if stamp is not None and self._offset is not None and stamp + self._offset > self._time:
                time = min(stamp + self._offset, self._time + MAX_GAP)
            if self._live:
                time = min(max(time, reference - SLACK), reference + SLACK)
            time = max(time, self._time + _TINY)
        # A small disagreement may be frames stamped out of order, after which the old offset holds again.
        if stamp is not None and (self._offset is None or abs(stamp + self._offset - time) > SLACK):
            self._offset = time - stamp
        self._time, self._reference = time, reference
        return time
