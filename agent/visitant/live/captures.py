"""Enrolment from a camera: looks at one chosen visit, of which the best varied are kept."""

import secrets
import time
from datetime import UTC, datetime
from typing import Literal

import numpy as np

from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.events import Person
from visitant.identity.vectors import unit
from visitant.live.tap import Sight
from visitant.live.traces import WasForgotten
from visitant.people.crops import Sample, sample_of
from visitant.people.lookup import NotFound
from visitant.people.selection import best_varied
from visitant.vision.boxes import overlap
from visitant.vision.frame import Image, Pixels, Region

Advice = Literal["good", "not_in_view", "too_small", "turned_away", "too_poor", "someone_else"]

MIN_HEIGHT = 48
"""Pixels. A smaller face can be recognised, but makes a poor photo to recognise others by."""
MAX_SAMPLES = 40
MAX_CAPTURES = 8
IDLE_SECONDS = 300
_WINDOW = 384


class Capture:
    def __init__(self, camera: str, visit: str) -> None:
        self.id = secrets.token_hex(8)
        self.camera = camera
        self.visit = visit
        self.began = datetime.now(UTC)
        self.touched = time.monotonic()
        self.latest_sight: int | None = None
        self.iconicity: float | None = None
        """Of the latest look."""
        self.resembles: Person | None = None
        """Whom the gallery already takes this face for."""
        self.kept: list[Sample] = []
        self._samples: list[Sample] = []

    def look(self, engine: Engine, sight: Sight | None) -> Advice:
        """Blocks."""
        self.iconicity = None
        face = next((each for each in sight.faces if each.visit == self.visit), None) if sight else None
        if sight is None or face is None:
            return "not_in_view"
        self.latest_sight = sight.number
        if face.box[3] < MIN_HEIGHT:
            return "too_small"
        if (crop := _crop(engine, sight.pixels, face.box)) is None:
            return "turned_away"
        sample = sample_of(engine, crop)
        self.iconicity = sample.descriptor.iconicity
        if engine.poor(sample.descriptor):
            return "too_poor"
        if not self._is_the_same_person(sample, engine.same_person):
            return "someone_else"
        self.resembles = engine.identify(sample.descriptor).person or self.resembles
        self._samples = best_varied([*self._samples, sample], MAX_SAMPLES)
        self.kept = best_varied(self._samples)
        return "good"

    def _is_the_same_person(self, sample: Sample, threshold: float) -> bool:
        """A visit's box can pass to a neighbour for a moment, so the face itself must match those before."""
        if not self._samples:
            return True
        mean = unit(np.stack([each.descriptor.embedding for each in self._samples])).mean(axis=0)
        return float(unit(mean) @ unit(sample.descriptor.embedding)) >= threshold


def _crop(engine: Engine, pixels: Pixels, box: tuple[int, int, int, int]) -> Image | None:
    x, y, width, height = box
    window = Region.around(x - height / 2, y - height / 2, x + width + height / 2, y + 1.5 * height)
    scale = min(1, _WINDOW / window.height)
    image = pixels.bgr(window, (round(window.width * scale), round(window.height * scale)))
    expected = (x - window.left) * scale, (y - window.top) * scale, width * scale, height * scale
    nearest = max(engine.portraits(image), key=lambda face: overlap(face.box, expected), default=None)
    return nearest.crop if nearest and overlap(nearest.box, expected) > 0.4 else None


class Captures:
    """Use it on the loop."""

    def __init__(self) -> None:
        self._captures: dict[str, Capture] = {}

    def begin(self, camera: str, visit: str) -> Capture:
        if len(self._captures) >= MAX_CAPTURES:
            raise VisitantError(f"{MAX_CAPTURES} enrolments are going on. Finish one, or wait five minutes.")
        capture = Capture(camera, visit)
        self._captures[capture.id] = capture
        return capture

    def get(self, capture_id: str) -> Capture:
        if (capture := self._captures.get(capture_id)) is None:
            raise NotFound("That enrolment has ended. Pick the face again.")
        capture.touched = time.monotonic()
        return capture

    def end(self, capture_id: str) -> None:
        self._captures.pop(capture_id, None)

    def tidy(self, was_forgotten: WasForgotten) -> None:
        for capture in list(self._captures.values()):
            forgotten = capture.resembles and was_forgotten(capture.resembles.id, capture.began)
            if forgotten or time.monotonic() - capture.touched > IDLE_SECONDS:
                self.end(capture.id)
