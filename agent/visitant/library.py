"""Visitant as a library: your own frames in, events out. It stores and publishes nothing."""

import math
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from visitant.config.recognition import View
from visitant.config.settings import load_settings
from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.events import Event
from visitant.people.gallery import load_gallery
from visitant.store.records import Records
from visitant.vision.frame import BgrPixels, Frame, Image
from visitant.visits.pipeline import Pipeline


class Recognizer:
    """The models and the enrolled people. Make one, and share it between threads."""

    def __init__(self, config: Path | str | None = None) -> None:
        """Settings come from VISITANT_* variables and then the YAML file, as for the commands."""
        self._settings = load_settings(Path(config) if config else None)
        self._engine = Engine.load(self._settings)
        self.refresh()

    def refresh(self) -> None:
        """Takes up whoever was enrolled, renamed or forgotten since."""
        if records := Records.open_if_present(self._settings.state, self._settings.database):
            with records:
                self._engine.gallery = load_gallery(records, self._engine)

    def stream(self, camera: str = "camera", view: View | None = None) -> "Stream":
        return Stream(self._engine.pipeline(camera, view))


class Stream:
    """One camera's frames. Use it from one thread at a time."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._seconds = -math.inf

    def process(self, image: Image, seconds: float, at: datetime | None = None) -> list[Event]:
        """`image` is BGR, as from OpenCV. `seconds` is its time in the stream, and `at` the events' (now)."""
        if (
            not isinstance(image, np.ndarray)
            or image.dtype != np.uint8
            or image.shape[2:] != (3,)
            or not image.size
        ):
            raise VisitantError("a frame must be a NumPy array of uint8, height x width x 3 (BGR)")
        if not (math.isfinite(seconds) and seconds >= self._seconds):
            raise VisitantError(f"a stream's time must run forwards, but {seconds} follows {self._seconds}")
        self._seconds = seconds
        return self._pipeline.process(
            Frame(BgrPixels(image), seconds, (at or datetime.now(UTC)).astimezone(UTC))
        )

    def close(self) -> list[Event]:
        """Ends the open visits. The next frame, if any, begins a new stream."""
        self._seconds = -math.inf
        return self._pipeline.close("left")
