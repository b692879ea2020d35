"""A thread for each camera, as the event loop sees them."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterable

from visitant.errors import VisitantError
from visitant.service.chore import from_any_thread
from visitant.service.pauses import Pauses
from visitant.sources.watcher import Watcher

log = logging.getLogger(__name__)

STOP_SECONDS = 3.0


class CameraThread(threading.Thread):
    """A daemon, since a read from a frozen camera or a hung inference cannot be interrupted.

    A watcher runs only once, so there is a new one after a pause, and for each round of a looped file.
    """

    def __init__(self, new_watcher: Callable[[], Watcher], paused: Pauses) -> None:
        self.watcher = new_watcher()
        super().__init__(name=f"camera {self.watcher.camera.id}", daemon=True)
        self.error: Exception | None = None
        self.ended = asyncio.Event()
        self._new_watcher = new_watcher
        self._paused = paused
        self._stopping = self._interrupted = False
        self._changed = threading.Condition()
        self._announce_end = from_any_thread(self.ended.set)

    def run(self) -> None:
        try:
            while self._take_turn():
                self.watcher.run()
                if not self._interrupted and (self.watcher.status.fault or not self.watcher.camera.loop):
                    break
        except Exception as error:
            self.error = error
        finally:
            self._announce_end()

    def interrupt(self) -> None:
        """Closes the stream. It is opened again as soon as the camera is not paused."""
        with self._changed:
            self._interrupted = True
            self.watcher.stop()
            self._changed.notify()

    def stop(self) -> None:
        self._stopping = True
        self.interrupt()

    def _take_turn(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._stopping or self.watcher.camera.id not in self._paused)
            self.watcher, self._interrupted = self._new_watcher(), False
            return not self._stopping


class Cameras:
    def __init__(
        self, watchers: Iterable[Callable[[], Watcher]], paused: Pauses, changed: Callable[[], None]
    ) -> None:
        threads = [CameraThread(new_watcher, paused) for new_watcher in watchers]
        self.threads = {thread.watcher.camera.id: thread for thread in threads}
        self._paused = paused
        self._changed = changed

    async def run(self) -> None:
        """Returns only if all are files and have ended. Raises if a camera gives up."""
        for camera, thread in self.threads.items():
            if camera in self._paused:
                log.info("camera %s: paused; resume it in the console", camera)
            thread.start()
        await asyncio.gather(*map(self._outcome, self.threads.values()))
        if not self.threads:
            await asyncio.Event().wait()

    def pause(self, camera: str, paused: bool) -> None:
        if paused != (camera in self._paused):
            log.info("camera %s: %s", camera, "paused" if paused else "resumed")
            self._paused.set(camera, paused)
            self.threads[camera].interrupt()
            self._changed()

    async def stop(self) -> None:
        for thread in self.threads.values():
            thread.stop()
        if running := [thread.ended.wait() for thread in self.threads.values() if thread.is_alive()]:
            await asyncio.wait([asyncio.create_task(each) for each in running], timeout=STOP_SECONDS)

    def check_files(self) -> None:
        """Raises if any file could not be played in full."""
        files = [thread.watcher for thread in self.threads.values() if thread.watcher.camera.is_file]
        if damaged := [str(each.camera.url) for each in files if each.status.fault or each.status.corrupt]:
            raise VisitantError(f"could not play all of {', '.join(damaged)}")

    async def _outcome(self, thread: CameraThread) -> None:
        await thread.ended.wait()
        if thread.error:
            raise thread.error
