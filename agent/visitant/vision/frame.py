"""Frames that convert only the pixels that are asked for."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""8-bit pixels: height x width x BGR, or height x width for one plane."""

cv2.setNumThreads(1)


class Region(NamedTuple):
    """Pixel edges in a frame. It may reach past the frame's own."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, left: float, top: float, right: float, bottom: float) -> "Region":
        """Edges are even, so that they fall between the samples of half-size colour planes."""
        return cls(int(left // 2) * 2, int(top // 2) * 2, int(right // 2) * 2 + 2, int(bottom // 2) * 2 + 2)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


class Pixels(Protocol):
    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""

    @property
    def luma(self) -> Image:
        """One plane of brightness."""

    def bgr(self, region: Region, size: tuple[int, int]) -> Image:
        """The region scaled to `size`. Whatever lies outside the frame is black."""


@dataclass(frozen=True, slots=True)
class Frame:
    pixels: Pixels
    time: float
    """Seconds on the stream's own clock, which never runs backwards. Tracking uses only this."""
    at: datetime
    """When it happened, for events."""
    position: float | None = None
    """Seconds into the file, if it came from one."""


class BgrPixels:
    def __init__(self, image: Image) -> None:
        self._image = image
        self.size = image.shape[1], image.shape[0]

    @property
    def luma(self) -> Image:
        return self._image[..., 1]  # green is most of brightness, and needs no conversion

    def bgr(self, region: Region, size: tuple[int, int]) -> Image:
        return sample(self._image, region, size)


class YuvPixels:
    """A decoder's own planes, with colour at half size."""

    def __init__(self, y: Image, u: Image, v: Image, to_bgr: NDArray[np.float32]) -> None:
        self.luma = y
        self.size = y.shape[1], y.shape[0]
        self._colour = u, v
        self._to_bgr = to_bgr

    def bgr(self, region: Region, size: tuple[int, int]) -> Image:
        half = Region(region.left // 2, region.top // 2, -(-region.right // 2), -(-region.bottom // 2))
        planes = [
            sample(self.luma, region, size),
            *(sample(plane, half, size, 128) for plane in self._colour),
        ]
        return cv2.transform(cv2.merge(planes), self._to_bgr)


def shrink(image: Image, size: tuple[int, int]) -> Image:
    """Resize with little aliasing, several times faster than an area filter at an odd ratio."""
    if image.shape[1] >= 4 * size[0]:
        image = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def sample(plane: Image, region: Region, size: tuple[int, int], fill: int = 0) -> Image:
    height, width = plane.shape[:2]
    left, top = max(region.left, 0), max(region.top, 0)
    right, bottom = min(region.right, width), min(region.bottom, height)
    if right <= left or bottom <= top:
        return np.full((size[1], size[0], *plane.shape[2:]), fill, np.uint8)
    inside = plane[top:bottom, left:right]
    margins = top - region.top, region.bottom - bottom, left - region.left, region.right - right
    if any(margins):
        inside = cv2.copyMakeBorder(inside, *margins, cv2.BORDER_CONSTANT, value=(fill,) * 3)
    return shrink(inside, size)
