"""What the pipeline and enrolment ask of the two networks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from visitant.vision.align import align, brighten
from visitant.vision.boxes import centre, distinct, largest, overlap, whole_pixels
from visitant.vision.detector import Box, Detector, Face
from visitant.vision.frame import BgrPixels, Image, Pixels, Region
from visitant.vision.network import Network

FOLLOW_SIDE, FOLLOW_FACE = 96, 40
"""A tracked face is looked for in a window of this many pixels, scaled so that it is this high."""
STUDY_SIDE, STUDY_FACE = 128, 80
"""The larger window that gives the landmarks for alignment."""
SPOT, CANDIDATE = 0.3, 0.5
"""The detector's score from which a spot is worth a closer look, and from which that shows a face."""
PHOTO_FACE = 0.75
"""The score, seen closely, from which a spot in a photo is a face."""
PHOTO_SIDES = (640, 192)
"""A photo is searched at these sizes: the second finds faces too close for the first."""


@dataclass(frozen=True, slots=True)
class Portrait:
    box: tuple[int, int, int, int]
    score: float
    crop: Image


class Vision:
    def __init__(self, detector: Network, embedder: Network, device: str) -> None:
        self.detector = Detector(detector)
        self.embedder = embedder
        self.device = device

    def search(self, pixels: Pixels, region: Region, scale: float) -> list[Face]:
        """Likely faces in a region, seen at that scale."""
        size = max(1, round(region.width * scale)), max(1, round(region.height * scale))
        return self._detect(pixels, [region], size, SPOT)[0]

    def follow(self, pixels: Pixels, boxes: Sequence[Box]) -> list[Face]:
        """The faces close to where some are expected. Neighbouring windows may each report the same one."""
        windows = [_window(box, FOLLOW_SIDE / FOLLOW_FACE) for box in boxes]
        found = self._detect(pixels, windows, (FOLLOW_SIDE, FOLLOW_SIDE))
        return [face for faces in found for face in faces]

    def study(self, pixels: Pixels, face: Face) -> Face:
        """The same face with better landmarks, from a closer look."""
        (found,) = self._detect(
            pixels, [_window(face.box, STUDY_SIDE / STUDY_FACE)], (STUDY_SIDE, STUDY_SIDE)
        )
        return next((other for other in found if overlap(other.box, face.box) > 0.4), face)

    def crop(self, pixels: Pixels, face: Face) -> Image:
        return align(pixels, self.study(pixels, face))

    def embed(self, crops: Sequence[Image]) -> NDArray[np.float32]:
        """One raw vector for each aligned crop. Its length says something about quality."""
        return self.embedder.run(np.stack([brighten(crop) for crop in crops]))[0].reshape(len(crops), -1)

    def embed_both_ways(self, crops: Sequence[Image]) -> NDArray[np.float32]:
        """The mean direction and length of each crop and its mirror image, which is a little more exact."""
        both = np.stack([self.embed(crops), self.embed([crop[:, ::-1] for crop in crops])])
        total = both.sum(axis=0)
        scale = np.linalg.norm(both, axis=2).mean(axis=0) / np.linalg.norm(total, axis=1)
        return np.asarray(total * scale[:, None])

    def portraits(self, image: Image) -> list[Portrait]:
        """Every face in a photo of any size, largest first."""
        pixels = BgrPixels(image)
        width, height = pixels.size
        longest = max(width, height)
        margin = longest // 6  # a tight crop has none, and the detector needs some
        found = self.search(pixels, Region(0, 0, width, height), min(1, PHOTO_SIDES[0] / longest))
        padded = Region(-margin, -margin, width + margin, height + margin)
        found += self.search(pixels, padded, PHOTO_SIDES[1] / (longest + 2 * margin))
        studied = [self.study(pixels, face) for face in largest(distinct(found))]
        faces = largest(distinct([face for face in studied if face.score >= PHOTO_FACE]))
        return [
            Portrait(whole_pixels(face.box, pixels.size), face.score, align(pixels, face)) for face in faces
        ]

    def _detect(
        self, pixels: Pixels, regions: Sequence[Region], size: tuple[int, int], threshold: float = CANDIDATE
    ) -> list[list[Face]]:
        if not regions:
            return []
        found = self.detector.detect([pixels.bgr(region, size) for region in regions], threshold)
        return [
            [face.placed(at.left, at.top, at.width / size[0], at.height / size[1]) for face in faces]
            for at, faces in zip(regions, found, strict=True)
        ]


def _window(box: Box, faces_wide: float) -> Region:
    (x, y), reach = centre(box), max(box[2:]) * faces_wide / 2
    return Region.around(x - reach, y - reach, x + reach, y + reach)
