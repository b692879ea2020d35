"""The thread that keeps a camera's socket drained, however busy its decoder is."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from visitant.sources.backlog import Backlog
from visitant.sources.feed import Feed
from visitant.sources.status import CameraStatus


class Reader(threading.Thread):
    def __init__(self, feed: Feed, status: CameraStatus, on_video: Callable[[], None]) -> None:
        super().__init__(name=f"{threading.current_thread().name} reader", daemon=True)
        self.backlog = Backlog()
        self.error: Exception | None = None
        """What ended the feed. It is set before the backlog closes."""
        self._feed = feed
        self._status = status
        self._on_video = on_video
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """The thread ends when its present read does."""
        self._cancelled.set()
        self.backlog.close()

    def run(self) -> None:
        try:
            self._read()
        except Exception as error:
            self.error = error
        finally:
            self.backlog.close()

    def _read(self) -> None:
        began: float | None = None
        for chunk in self._feed.chunks():
            if began is None:
                began = chunk.arrived
                self._on_video()
            if chunk.due is not None:
                self._cancelled.wait(began + chunk.due - chunk.arrived)
                chunk = replace(chunk, arrived=time.monotonic())
            if self._cancelled.is_set():
                return
            self._status.read += bool(chunk.size)
            self._status.undecoded += self.backlog.put(chunk)
