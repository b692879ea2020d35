"""Where the picture has changed, from a thumbnail of its brightness."""

import cv2
import numpy as np
from numpy.typing import NDArray

from visitant.vision.detector import Box
from visitant.vision.frame import Image, Pixels, Region, sample, shrink

CELLS_PER_FACE = 3.3
"""The thumbnail is scaled so that the smallest face is this many cells high."""
MIN_CELLS = 2
MAX_REGIONS = 6
_MARGIN = np.ones((9, 9), np.uint8)
"""Only a face's edge may have changed, and the detector needs its surroundings."""
_NOTICEABLE = (5 + 0.05 * np.arange(256)).astype(np.uint8)
"""By brightness, the change in a cell that is more than noise."""


class Motion:
    """Compares with the picture as it was last searched, so even the slowest change adds up."""

    def __init__(self, size: tuple[int, int], min_face: float) -> None:
        self._cell = min_face / CELLS_PER_FACE
        self._grid = max(1, round(size[0] / self._cell)), max(1, round(size[1] / self._cell))
        self._reference: Image | None = None

    def take(self, pixels: Pixels, known: list[Box]) -> list[Region]:
        """The regions that changed outside the `known` boxes. They then count as searched."""
        thumbnail = shrink(pixels.luma, self._grid)
        if self._reference is None:
            self._reference = thumbnail
        changed: Image = cv2.compare(
            cv2.absdiff(thumbnail, self._reference), cv2.LUT(self._reference, _NOTICEABLE), cv2.CMP_GT
        )
        for box in known:
            x, y, width, height = (round(value / self._cell) for value in box)
            cv2.rectangle(changed, (x, y, width, height), 0, cv2.FILLED)
        if cv2.countNonZero(changed) < MIN_CELLS:
            return []
        # Lone cells are noise; a face changes its neighbours too.
        changed *= cv2.boxFilter(changed // 255, -1, (3, 3), normalize=False) >= MIN_CELLS
        near = cv2.dilate(changed, _MARGIN)
        blobs = [
            cv2.boundingRect(blob)
            for blob in cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        ]
        if blobs:
            self._reference = thumbnail
        if len(blobs) > MAX_REGIONS:
            blobs = [cv2.boundingRect(near)]
        return [
            Region.around(*(self._cell * edge for edge in (x, y, x + width, y + height)))
            for x, y, width, height in blobs
        ]


def sketch(pixels: Pixels, box: Box) -> NDArray[np.float32]:
    """A face's light and shade as a unit vector: a nearly free way to notice that it has changed."""
    x, y, width, height = box
    patch = sample(pixels.luma, Region.around(x, y, x + width, y + height), (48, 48))
    shades = cv2.resize(patch, (12, 12), interpolation=cv2.INTER_AREA).ravel().astype(np.float32)
    shades -= shades.sum() / shades.size
    return np.asarray(shades / (np.sqrt(shades @ shades) + 1e-6))
