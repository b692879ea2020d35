"""The latest events, for streams that follow them or resume among them."""

import asyncio
import itertools
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from visitant.events import Event

CAPACITY = 2000


class Feed:
    """Use it on the loop. A follower that falls further behind than it holds finds a gap in `seq`."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self.closed = False
        self.count = 0
        """Events ever added. A follower's place is the count that it has read up to."""
        self.seqs: dict[str, int] = {}
        """The newest of each camera."""
        self._events: deque[Event] = deque(maxlen=capacity)
        self._added = asyncio.Event()

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            self._events.append(event)
            self.seqs[event.camera] = event.seq
            self.count += 1
        self._added.set()
        self._added = asyncio.Event()

    def close(self) -> None:
        self.closed = True
        self._added.set()

    def clean(self, cleaned: Callable[[Event], Event]) -> None:
        self._events = deque(map(cleaned, self._events), self._events.maxlen)

    def after(self, seqs: Mapping[str, int]) -> list[Event]:
        """Of those cameras only."""
        return [event for event in self._events if event.seq > seqs.get(event.camera, event.seq)]

    def since(self, place: int) -> list[Event]:
        return list(itertools.islice(reversed(self._events), self.count - place))[::-1]

    async def wait(self, place: int, seconds: float) -> None:
        """Until there is something past that place."""
        if place == self.count:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._added.wait(), seconds)
