"""Where one face is and where it is heading."""

import math

import numpy as np
from numpy.typing import NDArray

from visitant.vision.boxes import centre
from visitant.vision.detector import Box, Face

COAST = 0.55
"""Seconds for which a missing face is still expected where it was heading."""
SLOW = 0.8
"""Face heights per second."""
APPROACHING = 0.1
"""The share by which the face of someone who is coming closer grows in a second."""
ABRUPT = 0.6
"""When a face's sketch correlates less than this with the one before, it may be another face."""


class Track:
    def __init__(self, face: Face, sketch: NDArray[np.float32], time: float) -> None:
        self.face = face
        self.sketch = sketch
        self.first_seen = self.last_seen = time
        self.seen = 1
        self.best_score = face.score
        self.smallest = self.largest = face.box[3]
        self.found = True
        """Whether the face was there when last looked for."""
        self.doubted = False
        """Whether it may have become someone else since it was last embedded."""
        self._growth = 0.0
        self._velocity = 0j
        self._abandoned = False

    @property
    def height(self) -> float:
        return self.face.box[3]

    def followed(self, time: float) -> bool:
        return self.found or (not self._abandoned and time - self.last_seen <= COAST)

    def abandon(self) -> None:
        self.found, self._abandoned = False, True

    @property
    def approaching(self) -> bool:
        return self._growth > APPROACHING

    @property
    def slow(self) -> bool:
        return abs(self._velocity) < SLOW * self.height

    def expected(self, time: float) -> Box:
        x, y, width, height = self.face.box
        shift = self._velocity * min(time - self.last_seen, COAST)
        return x + shift.real, y + shift.imag, width, height

    def distance(self, box: Box, time: float) -> float:
        """How far a box is from the expected one, in face heights, counting a change of size too."""
        offset = complex(*centre(box)) - complex(*centre(self.expected(time)))
        return abs(offset) / max(self.height, box[3]) + abs(math.log(box[3] / self.height))

    def move(self, face: Face, sketch: NDArray[np.float32], time: float) -> None:
        if (elapsed := time - self.last_seen) > 0:
            trust = elapsed / (elapsed + 0.12)
            velocity = (complex(*centre(face.box)) - complex(*centre(self.face.box))) / elapsed
            self._velocity += trust * (velocity - self._velocity)
            self._growth += (math.log(face.box[3] / self.height) - elapsed * self._growth) / (elapsed + 0.7)
        self.doubted |= not self.found or float(sketch @ self.sketch) < ABRUPT
        self.face, self.sketch, self.last_seen, self.found = face, sketch, time, True
        self.seen += 1
        self.smallest, self.largest = min(self.smallest, self.height), max(self.largest, self.height)
        self.best_score = max(self.best_score, face.score)
