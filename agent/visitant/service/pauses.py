"""Which cameras are paused. A pause outlasts a restart, so that no camera comes back on unasked."""

import logging
from pathlib import Path

log = logging.getLogger(__name__)


class Pauses:
    """An empty file for each."""

    def __init__(self, state: Path) -> None:
        self._folder = state / "paused"
        self._paused = {file.name for file in self._folder.glob("*")}

    def __contains__(self, camera: object) -> bool:
        return camera in self._paused

    def set(self, camera: str, paused: bool) -> None:
        """A full disk does not keep a camera on."""
        try:
            if paused:
                self._paused.add(camera)
                self._folder.mkdir(mode=0o700, exist_ok=True)
                (self._folder / camera).touch(mode=0o600)
            else:
                self._paused.discard(camera)
                (self._folder / camera).unlink(missing_ok=True)
        except OSError as error:
            log.warning("camera %s: this will not outlast a restart (%s)", camera, error)
