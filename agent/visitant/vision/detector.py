"""YuNet: images to boxes and five landmarks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from visitant.vision.frame import Image
from visitant.vision.network import Network

STRIDES = (8, 16, 32)
SUPPRESS_OVERLAP = 0.3

Box = tuple[float, float, float, float]
"""x, y, width and height."""


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    box: Box
    landmarks: NDArray[np.float32]
    """The eyes, the nose's tip and the mouth's corners, each as x and y."""
    score: float

    def placed(self, left: float, top: float, scale_x: float, scale_y: float) -> "Face":
        """The same face in the frame that its image was cut from."""
        x, y, width, height = self.box
        box = left + x * scale_x, top + y * scale_y, width * scale_x, height * scale_y
        points = (self.landmarks + 0.5) * (scale_x, scale_y) + (left - 0.5, top - 0.5)
        return Face(box, points.astype(np.float32), self.score)


class Detector:
    def __init__(self, network: Network) -> None:
        self._network = network

    def detect(self, images: Sequence[Image], threshold: float) -> list[list[Face]]:
        """The faces in each of several images of one size, best first."""
        height, width = images[0].shape[:2]
        batch = np.zeros((len(images), self._network.side(height), self._network.side(width), 3), np.uint8)
        for slot, image in zip(batch, images, strict=True):
            slot[:height, :width] = image
        anchors = _anchors(*batch.shape[1:3])
        squared_scores, offsets = self._network.run(batch)
        return [
            _decode(anchors, *found, threshold) for found in zip(squared_scores[..., 0], offsets, strict=True)
        ]


@lru_cache(maxsize=64)
def _anchors(height: int, width: int) -> NDArray[np.float32]:
    """Each anchor's column, row and stride."""
    levels = []
    for stride in STRIDES:
        rows, columns = np.indices((height // stride, width // stride)).reshape(2, -1)
        levels.append(np.column_stack([columns, rows, np.full_like(rows, stride)]))
    return np.concatenate(levels).astype(np.float32)


def _decode(
    anchors: NDArray[np.float32], squared: NDArray[np.float32], offsets: NDArray[np.float32], threshold: float
) -> list[Face]:
    (kept,) = (squared >= threshold**2).nonzero()
    if not len(kept):
        return []
    anchors, offsets, scores = anchors[kept], offsets[kept].reshape(-1, 7, 2), np.sqrt(squared[kept])
    strides = anchors[:, 2:]
    points = (offsets + anchors[:, None, :2]) * strides[:, None]
    sizes = np.exp(offsets[:, 1]) * strides
    boxes = np.concatenate([points[:, 0] - sizes / 2, sizes], axis=1).tolist()
    best = cv2.dnn.NMSBoxes(boxes, scores.tolist(), 0, SUPPRESS_OVERLAP)
    return [Face(tuple(boxes[index]), points[index, 2:], float(scores[index])) for index in best]
