"""Finds a frame's faces cheaply: small windows on those it knows, and a coarse search where things moved."""

import math

from visitant.vision.boxes import covered, distinct, largest
from visitant.vision.detector import Box, Face
from visitant.vision.frame import Frame, Region
from visitant.vision.motion import Motion
from visitant.vision.vision import Vision
from visitant.visits.observer import Observer

SEARCH_EVERY = 0.31
"""Seconds. It leaves a face that shows for half a second enough frames to count."""
SWEEP_EVERY = 5.0
"""Seconds between searches of the whole frame, moving or not."""
SEARCH_FACE = 13.0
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
        self._searched = self._swept = -math.inf

    def find(self, frame: Frame, expected: list[Box], wanted: list[Box]) -> list[Face]:
        """New faces, and those `wanted` of the `expected`. Others of them may turn up too."""
        regions = self._to_search(frame, expected)
        if not wanted and not regions:
            return []
        with self._observer.stage("detect"):
            spots = [face for region in regions for face in self._vision.search(frame.pixels, *region)]
            spots = [spot for spot in largest(distinct(spots)) if spot.box[3] >= 0.7 * self.min_face]
            plain = [spot for spot in spots if self._is_plain(spot)]
            faces = plain + self._vision.follow(
                frame.pixels, _apart(wanted, [face.box for face in plain], 0.7)
            )
            seen = [face.box for face in faces] + [box for box in expected if box not in wanted]
            faces += self._vision.follow(frame.pixels, _apart([spot.box for spot in spots], seen, 0.5))
            return largest(distinct(faces))

    def _is_plain(self, spot: Face) -> bool:
        """Whether the search saw it well enough to need no closer look."""
        return spot.score >= 0.85 and spot.box[3] * self._scale >= 20

    def next_search(self, time: float) -> float:
        """When the search may run again, if it is resting now."""
        due = self._searched + SEARCH_EVERY
        return due if due > time else math.inf

    def _to_search(self, frame: Frame, expected: list[Box]) -> list[tuple[Region, float]]:
        if frame.time < self._searched + SEARCH_EVERY:
            return []
        with self._observer.stage("motion"):
            moved = self._motion.take(frame.pixels, expected)
        if moved:
            self._searched = frame.time
        if frame.time - self._swept < SWEEP_EVERY:
            return [(moved, self._scale)] if moved else []
        self._swept = frame.time
        whole = Region(0, 0, *self._size)
        close_ups = [(whole, 128 / min(self._size))] if min(self._size) * self._scale > CLOSE_UP else []
        return [(whole, self._scale), *close_ups]


def _apart(boxes: list[Box], others: list[Box], share: float) -> list[Box]:
    return [box for box in boxes if all(covered(box, other) < share for other in others)]
