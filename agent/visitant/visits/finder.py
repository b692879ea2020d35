"""Finds a frame's faces cheaply: small windows on those it knows, and a coarse search where things moved."""

import math

from visitant.vision.boxes import covered, distinct, largest
from visitant.vision.detector import Box, Face
from visitant.vision.frame import Frame, Region
from visitant.vision.motion import Motion
from visitant.vision.vision import Vision
from visitant.visits.observer import Observer
from visitant.visits.track import Track

SEARCH_EVERY = 0.3
"""Seconds. It leaves a face that shows for half a second enough frames to count."""
SWEEP_EVERY = 5.0
"""Seconds between searches of the whole frame, moving or not."""
SEARCH_FACE = 13.3
"""The height in pixels to which the search scales the smallest face."""
CLOSE_UP = 280
"""Where the frame at that scale is higher than this, sweeps look again for faces too large for it."""


class Finder:
    def __init__(
        self, vision: Vision, size: tuple[int, int], min_face: int | None, observer: Observer
    ) -> None:
        self.min_face = min_face or max(20, min(size) / 27)
        self._size = size
        self._vision = vision
        self._observer = observer
        self._motion = Motion(size, self.min_face)
        self._scale = min(1.0, SEARCH_FACE / self.min_face)
        self.last_motion = self._searched = self._swept = -math.inf

    def find(self, frame: Frame, tracks: list[Track]) -> list[Face]:
        """Every face in it has been seen from close up."""
        expected = [track.expected(frame.time) for track in tracks]
        regions = self._to_search(frame, expected)
        if not expected and not regions:
            return []
        with self._observer.stage("detect"):
            faces = self._vision.follow(frame.pixels, expected)
            spots = [face for region in regions for face in self._vision.search(frame.pixels, *region)]
            new = [
                spot.box
                for spot in largest(distinct(spots))
                if spot.box[3] >= 0.7 * self.min_face
                and all(covered(spot.box, face.box) < 0.5 for face in faces)
            ]
            return largest(distinct(faces + self._vision.follow(frame.pixels, new)))

    def _to_search(self, frame: Frame, expected: list[Box]) -> list[tuple[Region, float]]:
        if frame.time - self._searched < SEARCH_EVERY - 1e-3:
            return []
        with self._observer.stage("motion"):
            moved = self._motion.take(frame.pixels, expected)
        if moved:
            self.last_motion = self._searched = frame.time
        if frame.time - self._swept < SWEEP_EVERY:
            return [(moved, self._scale)] if moved else []
        self._swept = frame.time
        whole = Region(0, 0, *self._size)
        close_ups = [(whole, 128 / min(self._size))] if min(self._size) * self._scale > CLOSE_UP else []
        return [(whole, self._scale), *close_ups]
