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
COARSE, THOROUGH, FINE = 13.0, 20.0, 26.0
"""Heights in pixels to which a search scales the smallest face. The detector finds about two in three
such faces at the first, and all but a few at the second."""
REGION_PIXELS = 200 * 200
"""A moving region is searched as finely as this allows: a lone small face finely, and a crowd coarsely."""
SWEEP_EVERY = 5.0
"""Seconds between thorough searches of the whole frame, moving or not."""
THOROUGH_EVERY = 2.0
"""Seconds between thorough searches of a crowd."""


class Finder:
    def __init__(
        self, vision: Vision, size: tuple[int, int], min_face: int | None, observer: Observer
    ) -> None:
        self.min_face = min_face or max(20, min(size) / 27)
        self._size = size
        self._vision = vision
        self._observer = observer
        self._motion = Motion(size, self.min_face)
        self._searched = self._thorough = self._swept = -math.inf

    def find(self, frame: Frame, expected: list[Box], wanted: list[Box]) -> list[Face]:
        """New faces, and those `wanted` of the `expected`. Others of them may turn up too."""
        regions = self._to_search(frame, expected)
        if not wanted and not regions:
            return []
        with self._observer.stage("detect"):
            scales = {
                spot: scale
                for region, scale in regions
                for spot in self._vision.search(frame.pixels, region, scale)
            }
            spots = largest(distinct([spot for spot in scales if spot.box[3] >= 0.6 * self.min_face]))
            plain = [spot for spot in spots if spot.score >= 0.85 and spot.box[3] * scales[spot] >= THOROUGH]
            faces = plain + self._vision.follow(
                frame.pixels, _apart(wanted, [face.box for face in plain], 0.7)
            )
            seen = [face.box for face in faces] + [box for box in expected if box not in wanted]
            faces += self._vision.follow(frame.pixels, _apart([spot.box for spot in spots], seen, 0.5))
            return largest(distinct(faces))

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
        if frame.time - self._swept >= SWEEP_EVERY:
            self._swept = self._thorough = frame.time
            return self._passes(Region(0, 0, *self._size), THOROUGH)
        least = COARSE
        if moved and frame.time - self._thorough >= THOROUGH_EVERY:
            self._thorough, least = frame.time, THOROUGH
        return [each for region in moved for each in self._passes(region, least)]

    def _passes(self, region: Region, least: float) -> list[tuple[Region, float]]:
        affordable = math.sqrt(REGION_PIXELS / (region.width * region.height))
        scale = min(max(affordable, least / self.min_face), FINE / self.min_face)
        # A face that fills the region may be too large for the detector at that scale.
        side = min(region.width, region.height)
        return [(region, scale), (region, 96 / side)] if side * scale > 300 else [(region, scale)]


def _apart(boxes: list[Box], others: list[Box], share: float) -> list[Box]:
    return [box for box in boxes if all(covered(box, other) < share for other in others)]
