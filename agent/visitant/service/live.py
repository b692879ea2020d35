"""Keeps what is held in memory for the console in step with the events, and with who has been forgotten."""

import asyncio
from collections.abc import Mapping

from visitant.events import Event
from visitant.live.camera import LiveCamera
from visitant.live.captures import Captures
from visitant.live.feed import Feed
from visitant.store.journal.forgetting import Forgetting
from visitant.vision.frame import Image

TIDY_SECONDS = 2.0


class Live:
    def __init__(self, cameras: Mapping[str, LiveCamera], forgetting: Forgetting) -> None:
        self.cameras = cameras
        self.feed = Feed()
        self.captures = Captures()
        self._forgetting = forgetting
        self._marker = forgetting.latest

    def announce(self, events: list[Event]) -> None:
        events = list(map(self._forgetting.cleaned, events))
        self.feed.add(events)
        for event in events:
            if camera := self.cameras.get(event.camera):
                camera.traces.announced(event)

    def picture(self, event: Event) -> Image | None:
        """From any thread."""
        if (camera := self.cameras.get(event.camera)) is None:
            return None
        return camera.traces.picture(event, self._forgetting.covers)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TIDY_SECONDS)
            self.tidy()

    def tidy(self) -> None:
        if self._marker != (marker := self._forgetting.latest):
            self._marker = marker
            self.feed.clean(self._forgetting.cleaned)
        self.captures.tidy(self._forgetting.covers)
        for camera in self.cameras.values():
            camera.traces.tidy(self._forgetting.covers)
