"""Shows a pipeline's frames to viewers. The camera's thread only hands over a reference."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from visitant.events import Event, Reason
from visitant.vision.frame import Frame, Pixels
from visitant.visits.observer import InView, Look, Observer, Outcome, Stage
from visitant.visits.pipeline import Pipeline

WATCHED_SECONDS = 3.0
"""For how long after a viewer's last request frames are still handed over."""
_POLL_SECONDS = 0.02


@dataclass(frozen=True, eq=False)
class Sight:
    number: int
    pixels: Pixels
    faces: list[InView]


class Tap:
    """Stands in for the pipeline that it wraps."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._watched_until = -math.inf
        self._count = 0
        self._sight: Sight | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pipeline, name)

    def process(self, frame: Frame) -> list[Event]:
        events = self._pipeline.process(frame)
        self._count += 1
        watched = time.monotonic() < self._watched_until
        self._sight = Sight(self._count, frame.pixels, self._pipeline.in_view()) if watched else None
        return events

    def close(self, reason: Reason) -> list[Event]:
        self._sight = None
        return self._pipeline.close(reason)

    async def next_sight(self, after: int | None, seconds: float) -> Sight | None:
        """The latest, once it is another than that number. None when no frame came in time."""
        deadline = time.monotonic() + seconds
        self._watched_until = deadline + WATCHED_SECONDS
        while time.monotonic() < deadline:
            if (sight := self._sight) and sight.number != after:
                return sight
            await asyncio.sleep(_POLL_SECONDS)  # so that the camera's thread has nobody to wake
        return None


class AlsoLooking(Observer):
    """Another observer, and one more listener for its looks."""

    def __init__(self, observer: Observer, listener: Callable[[Look], None]) -> None:
        self._observer = observer
        self._listener = listener

    def stage(self, stage: Stage) -> AbstractContextManager[object]:
        return self._observer.stage(stage)

    def gated(self, outcome: Outcome) -> None:
        self._observer.gated(outcome)

    def looked(self, look: Look) -> None:
        self._observer.looked(look)
        self._listener(look)
