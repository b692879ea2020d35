"""Moves visits from the journal to the history, and expires them there."""

import math
import time
from datetime import UTC, datetime, timedelta

from visitant.config.settings import History
from visitant.store.journal import Journal
from visitant.store.records import Records

_BATCH = 500
_JUMP_SECONDS = 600
_DISTRUST_SECONDS = 3600
"""After the clock jumps ahead, expiry waits this long for it to be put right."""


class HistoryKeeper:
    """The methods block."""

    def __init__(self, settings: History, records: Records, journal: Journal) -> None:
        self._lifetime = timedelta(days=settings.days)
        self.expiry_interval = min(max(self._lifetime.total_seconds() / 10, 1), 600)
        self._records = records
        self._journal = journal
        self._skew = time.time() - time.monotonic()
        self._jumped = -math.inf

    def catch_up(self) -> None:
        while events := self._journal.visits.unrecorded(_BATCH):
            self._records.history.record(events)
            self._journal.visits.mark_recorded(events)

    def expire(self) -> None:
        before, self._skew = self._skew, time.time() - time.monotonic()
        if self._skew - before > _JUMP_SECONDS:
            self._jumped = time.monotonic()
        if time.monotonic() - self._jumped > _DISTRUST_SECONDS:
            now = datetime.now(UTC)
            self._journal.visits.expire(now - self._lifetime)
            self._records.history.expire(now - self._lifetime, now)
