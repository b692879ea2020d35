"""The one reconnect loop, for every kind of source."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing

from visitant.config.camera import Camera
from visitant.config.urls import Url
from visitant.events import Event, Reason
from visitant.heap import return_free_memory
from visitant.sources.container import ContainerFeed
from visitant.sources.faults import SourceError
from visitant.sources.feed import Chunk, Feed
from visitant.sources.overload import BEHIND, Overload
from visitant.sources.reader import Reader
from visitant.sources.status import CameraStatus
from visitant.visits.pipeline import Pipeline

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.5, 1.0, 2.0, 3.0)
BLIND_AFTER = 3.0
"""Seconds without a frame after which visits end, though the connection may yet recover."""
MAX_CRASHES = 3
"""This many failures of the pipeline within a minute are more than reconnecting can put right."""


def open_feed(camera: Camera) -> Feed:
    source = camera.source
    if isinstance(source, Url) and source.scheme.startswith("whep"):
        from visitant.sources.whep import WhepFeed  # aiortc takes memory that other users should not pay for

        return WhepFeed(camera, source)
    return ContainerFeed(camera)


class Watcher:
    """Feeds one camera to its pipeline in real time. `emit` and `changed` are called on its threads."""

    def __init__(
        self,
        camera: Camera,
        pipeline: Pipeline,
        status: CameraStatus,
        emit: Callable[[list[Event]], None],
        changed: Callable[[], None],
    ) -> None:
        self.camera = camera
        self.status = status
        self._pipeline = pipeline
        self._emit = emit
        self._changed = changed
        self._stopping = threading.Event()
        self._reader: Reader | None = None
        self._crashes: deque[float] = deque(maxlen=MAX_CRASHES)
        self._attempts = 0
        self._overload = Overload()
        self._warned_at = -math.inf

    def run(self) -> None:
        """Blocks until `stop`, or until a file ends. Raises only if the pipeline keeps failing."""
        while not self._stopping.is_set():
            read = self.status.read
            try:
                self._connect()
            except SourceError as fault:
                # Their frames would keep the decoder, tens of megabytes, until a full garbage collection.
                fault.__traceback__ = fault.__context__ = None
                self._went_offline(fault)
            except Exception as error:
                self._crashed(error)
            else:
                self._went_offline(None)
            if self.camera.is_file:
                return
            if self.status.read > read:
                return_free_memory()
            self._stopping.wait(RETRY_SECONDS[min(self._attempts, len(RETRY_SECONDS) - 1)])
            self._attempts += 1

    def stop(self) -> None:
        """Open visits end at once; `run` returns when the connection has closed."""
        self._stopping.set()
        if reader := self._reader:
            reader.cancel()

    def _connect(self) -> None:
        with closing(open_feed(self.camera)) as feed:
            self._follow(feed)

    def _follow(self, feed: Feed) -> None:
        reader = self._reader = Reader(feed, self.status, self._went_online)
        reason: Reason = "camera_lost"
        reader.start()
        try:
            while not self._stopping.is_set():
                closed = reader.backlog.closed
                if chunk := reader.backlog.get(BLIND_AFTER):
                    self._work_on(feed, chunk)
                elif closed:
                    break
                elif not (reader.backlog.closed or self.camera.is_file):
                    self._end_visits("camera_lost")
            if reader.error:
                raise reader.error
            reason = "agent_stopped" if self._stopping.is_set() else "left"
        finally:
            self.status.busy_since = self._reader = None
            reader.cancel()
            try:
                self._end_visits(reason)
            finally:
                reader.join()  # closing a feed while it is being read crashes the process

    def _work_on(self, feed: Feed, chunk: Chunk) -> None:
        status, pipeline = self.status, self._pipeline
        now = status.busy_since = time.monotonic()
        status.lag = now - chunk.arrived
        if status.lag > 3 * BEHIND:
            self._warn(now, "the machine cannot keep up, so fewer frames are analysed")
        frames = feed.frames(chunk, pipeline.can_skip)
        if frames is None:
            status.corrupt += 1
            self._warn(now, "corrupt video; frames are being skipped")
        elif self._overload.spares(status, now):
            status.unanalysed += len(frames)
        else:
            for frame in frames:
                if events := pipeline.process(frame):
                    self._emit(events)
            if pipeline.analysed != status.analysed:
                status.analysed = pipeline.analysed
                self._overload.analysed(time.monotonic())
        status.busy_since = None

    def _end_visits(self, reason: Reason) -> None:
        if events := self._pipeline.close(reason):
            self._emit(events)

    def _warn(self, now: float, message: str) -> None:
        if now - self._warned_at > 60:
            self._warned_at = now
            log.warning("camera %s: %s", self.camera.id, message)

    def _went_online(self) -> None:
        log.info("camera %s: online (%s)", self.camera.id, self.camera.url)
        self.status.online, self.status.fault, self._attempts = True, None, 0
        self._changed()

    def _went_offline(self, fault: SourceError | None) -> None:
        if fault:
            self.status.faults[fault.cause] += 1
            if str(fault) != str(self.status.fault):
                log.warning("camera %s (%s): %s", self.camera.id, self.camera.url, fault)
        self.status.online, self.status.fault = False, fault
        self._changed()

    def _crashed(self, error: Exception) -> None:
        log.error("camera %s: unexpected error", self.camera.id, exc_info=error)
        self._went_offline(SourceError("analysis", detail=type(error).__name__))
        self._crashes.append(time.monotonic())
        if len(self._crashes) == MAX_CRASHES and self._crashes[-1] - self._crashes[0] < 60:
            raise SourceError("analysis", f"recognition keeps failing on camera {self.camera.id}") from error
