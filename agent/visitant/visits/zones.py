"""Named parts of a camera's picture."""

import cv2
import numpy as np

from visitant.config.recognition import Zone
from visitant.vision.boxes import centre
from visitant.vision.detector import Box


class Zones:
    def __init__(self, zones: dict[str, Zone], size: tuple[int, int]) -> None:
        self.size = size
        self._polygons = {
            name: (np.array(zone.points) * size).astype(np.float32) for name, zone in zones.items()
        }
        self._ignored = {name for name, zone in zones.items() if zone.ignore}

    def around(self, box: Box) -> tuple[str, ...]:
        """The zones that hold the face's centre."""
        point = centre(box)
        return tuple(
            name for name, shape in self._polygons.items() if cv2.pointPolygonTest(shape, point, False) >= 0
        )

    def watched(self, box: Box) -> bool:
        inside = self.around(box)
        if self._ignored.intersection(inside):
            return False
        return bool(inside) or len(self._ignored) == len(self._polygons)
