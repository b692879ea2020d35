import threading
import time
from contextlib import contextmanager

import pytest

from visitant.config.camera import Camera
from visitant.sources.status import CameraStatus
from visitant.sources.watcher import Watcher


class Notebook:
    """Stands where the pipeline does, and notes what it is given."""

    can_skip = False

    def __init__(self):
        self.frames = []
        self.reasons = []
        self.delay = 0

    @property
    def analysed(self):
        return len(self.frames)

    def process(self, frame):
        self.frames.append(frame)
        time.sleep(self.delay)
        return []

    def close(self, reason):
        self.reasons.append(reason)
        return []


@pytest.fixture
def notebook():
    return Notebook()


@pytest.fixture
def watching(notebook):
    """Watches a camera with these settings for the length of a `with` block, and gives its status."""

    @contextmanager
    def watch(url, **settings):
        status = CameraStatus()
        watcher = Watcher(Camera(url=url, id="door", **settings), notebook, status, print, lambda: None)
        thread = threading.Thread(target=watcher.run)
        thread.start()
        try:
            yield status
        finally:
            watcher.stop()
            thread.join()

    return watch
