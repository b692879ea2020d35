"""One connection to a camera, or one reading of a file."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import av

from visitant.config.camera import Camera
from visitant.sources.clock import Clock
from visitant.sources.decoding import pixels_of
from visitant.sources.faults import SourceError
from visitant.vision.frame import Frame

MAX_PIXELS = 8192 * 4320
OPEN_TIMEOUT = 5.0
FROZEN_AFTER = 5.0


@dataclass(frozen=True, slots=True)
class Chunk:
    """One frame's worth of video, as it arrived."""

    data: Any
    size: int
    """Bytes. The empty chunk that ends a file brings out the frames that the decoder still holds."""
    keyframe: bool
    arrived: float
    """On the monotonic clock."""
    nominal: float = 0.0
    """Seconds since the start, at the nominal frame rate."""
    due: float | None = None
    """Seconds after the start at which to play it, where video comes faster than real time."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise SourceError("unsupported", f"{width} x {height} is more pixels than the limit of 8192 x 4320")


class Feed(ABC):
    """`chunks` and `frames` may each run on a thread of their own. `close` comes after both."""

    def __init__(self, camera: Camera, start: float = 0.0) -> None:
        self._rotation = camera.rotation
        self._live = not camera.is_file
        self._start = start
        self._clock = Clock(live=self._live)
        self._opened = datetime.now(UTC)

    @abstractmethod
    def chunks(self) -> Iterator[Chunk]:
        """Ends at the end of a whole file. Any other end raises SourceError."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _decode(self, chunk: Chunk, thin: bool) -> list[av.VideoFrame]: ...

    def frames(self, chunk: Chunk, thin: bool) -> list[Frame] | None:
        """`thin` lets it leave some out. None if the chunk is corrupt, after which the feed can go on."""
        try:
            decoded = self._decode(chunk, thin)
        except av.FFmpegError:
            return None
        return [self._stamped(frame, chunk) for frame in decoded]

    def _stamped(self, frame: av.VideoFrame, chunk: Chunk) -> Frame:
        check_size(frame.width, frame.height)
        pixels, stamp = pixels_of(frame, self._rotation), self._stamp_of(frame)
        if self._live:
            at = datetime.now(UTC) - timedelta(seconds=time.monotonic() - chunk.arrived)
            return Frame(pixels, self._clock.advance(stamp, chunk.arrived), at)
        seconds = self._clock.advance(stamp, chunk.nominal)
        position = seconds if stamp is None else max(seconds, stamp - self._start)
        return Frame(pixels, seconds, self._opened + timedelta(seconds=seconds), round(position, 3))

    def _stamp_of(self, frame: av.VideoFrame) -> float | None:
        return frame.time
