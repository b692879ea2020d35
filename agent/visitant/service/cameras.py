"""A thread for each camera, as the event loop sees them."""

import asyncio
import threading
from collections.abc import Iterable

from visitant.errors import VisitantError
from visitant.service.chore import from_any_thread
from visitant.sources.watcher import Watcher

STOP_SECONDS = 3.0


class CameraThread(threading.Thread):
    """A daemon, since a read from a frozen camera or a hung inference cannot be interrupted."""

    def __init__(self, watcher: Watcher) -> None:
        super().__init__(name=f"camera {watcher.camera.id}", daemon=True)
        self.watcher = watcher
        self.error: Exception | None = None
        self.ended = asyncio.Event()
        self._announce_end = from_any_thread(self.ended.set)

    def run(self) -> None:
        try:
            self.watcher.run()
        except Exception as error:
            self.error = error
        finally:
            self._announce_end()


class Cameras:
    def __init__(self, watchers: Iterable[Watcher]) -> None:
        self.threads = {watcher.camera.id: CameraThread(watcher) for watcher in watchers}

    async def run(self) -> None:
        """Returns only if all are files and have ended. Raises if a camera gives up."""
        for thread in self.threads.values():
            thread.start()
        await asyncio.gather(*map(self._outcome, self.threads.values()))
        if not self.threads:
            await asyncio.Event().wait()

    async def stop(self) -> None:
        for thread in self.threads.values():
            thread.watcher.stop()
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
