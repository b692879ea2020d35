"""Takes events from the cameras' threads and commits them, so that no camera waits for the disk."""

import asyncio
from collections import deque
from collections.abc import Callable

from visitant.events import Event
from visitant.service.chore import Chore, from_any_thread
from visitant.store.journal import Journal

MAX_PENDING = 10_000
"""Events held in memory while the journal cannot be written. Past it the agent is unhealthy, and exits."""


class Recorder:
    def __init__(self, journal: Journal) -> None:
        self.listeners: list[Callable[[list[Event]], None]] = []
        """Called on the loop with events that have been committed, in order."""
        self.chore = Chore("journal", self._commit)
        self._journal = journal
        self._pending: deque[Event] = deque()
        self._wake = from_any_thread(self.chore.wake)
        self._closed = False

    @property
    def overflowing(self) -> bool:
        return len(self._pending) > MAX_PENDING

    def submit(self, events: list[Event]) -> None:
        """From any thread."""
        if not self._closed:
            self._pending.extend(events)
            self._wake()

    async def close(self) -> bool:
        """Commits what is pending, and ends the visits of any camera that is stuck. Whether that worked."""
        self._closed = True
        return await self.chore.once()

    async def _commit(self) -> None:
        closed = self._closed
        if events := list(self._pending):
            stored = await asyncio.to_thread(self._journal.commit, events)
            for _ in events:
                self._pending.popleft()
            self._announce(stored)
        if closed:
            self._announce(await asyncio.to_thread(self._journal.end_open_visits))

    def _announce(self, events: list[Event]) -> None:
        for listener in self.listeners if events else ():
            listener(events)
