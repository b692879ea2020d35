"""Moves visits from the journal to the history, and expires them there."""

import math
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from visitant.config.pictures import allows
from visitant.config.settings import History
from visitant.events import Event
from visitant.people.crops import encode
from visitant.store.history import Picture
from visitant.store.journal import Journal
from visitant.store.records import Records
from visitant.vision.frame import Image

_BATCH = 500
_JUMP_SECONDS = 600
_DISTRUST_SECONDS = 3600
"""After the clock jumps ahead, expiry waits this long for it to be put right."""


class HistoryKeeper:
    """The methods block."""

    def __init__(
        self,
        settings: History,
        records: Records,
        journal: Journal,
        picture: Callable[[Event], Image | None] = lambda event: None,
    ) -> None:
        self._settings = settings
        self._picture = picture
        self._lifetime = timedelta(days=settings.days)
        self.expiry_interval = min(max(self._lifetime.total_seconds() / 10, 1), 600)
        self._records = records
        self._journal = journal
        self._skew = time.time() - time.monotonic()
        self._jumped = -math.inf

    def catch_up(self) -> None:
        while events := self._journal.visits.unrecorded(_BATCH):
            self._records.history.record(events, self._pictures(events))
            self._journal.visits.mark_recorded(events)

    def expire(self) -> None:
        before, self._skew = self._skew, time.time() - time.monotonic()
        if self._skew - before > _JUMP_SECONDS:
            self._jumped = time.monotonic()
        if time.monotonic() - self._jumped > _DISTRUST_SECONDS:
            now = datetime.now(UTC)
            self._journal.visits.expire(now - self._lifetime)
            self._records.history.expire(now - self._lifetime, now)

    def _pictures(self, events: list[Event]) -> dict[str, Picture]:
        lifetime, pictures = timedelta(hours=self._settings.picture_hours), {}
        for event in events:
            wanted = event.type == "ended" and allows(self._settings.pictures, event.verdict)
            if wanted and (crop := self._picture(event)) is not None:
                pictures[event.visit] = Picture(
                    encode(crop).png, None if event.person else event.time + lifetime
                )
        return pictures
