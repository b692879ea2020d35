"""No test machine has a webcam, so a file stands in for the driver behind the real feed and watcher."""

import errno

import av

from tests.support.mediamtx import pattern
from tests.support.waiting import until
from visitant.sources import container


class FreezingDriver:
    """Has a frame ready at every other read, and after ten frames never again."""

    duration = None

    def __init__(self, video):
        self._file = av.open(video)
        self._packets = list(self._file.demux())[:10]

    def __getattr__(self, name):
        return getattr(self._file, name)

    def demux(self):
        if self._packets:
            yield self._packets.pop(0)
        raise av.BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")


def test_a_webcam_that_freezes_is_opened_again(tmp_path, watching, notebook, monkeypatch):
    video = pattern(tmp_path / "a.avi", "-c:v", "mjpeg")
    monkeypatch.setattr(container, "open_container", lambda camera: FreezingDriver(video))
    monkeypatch.setattr(container, "FROZEN_AFTER", 0.5)
    with watching("/dev/video0") as status:
        until(lambda: status.read > 10, lambda: status)
    assert set(status.faults) == {"frozen"}
    assert notebook.frames
    assert notebook.reasons[0] == "camera_lost"
