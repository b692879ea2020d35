"""Packets to frames, and frames to pixels, with as little work as the pipeline's needs allow."""

from functools import cache, cached_property
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from visitant.vision.frame import Image, Pixels, Region, YuvPixels

_BT709 = 1
_SPARE_FRAMES_RATE = 20
"""From this many frames a second, those that no other frame depends on are not decoded."""


class Decoder:
    def __init__(self, stream: av.VideoStream) -> None:
        self._codec = stream.codec_context
        self._codec.thread_count = 1
        self._has_spare = (stream.average_rate or 0) >= _SPARE_FRAMES_RATE

    def decode(self, packet: "av.Packet[Any]", thin: bool) -> list[av.VideoFrame]:
        self._codec.skip_frame = "NONREF" if thin and self._has_spare else "DEFAULT"
        return self._codec.decode(packet)


def pixels_of(frame: av.VideoFrame, rotation: int = 0) -> Pixels:
    """The frame, upright by its own metadata and then turned clockwise by `rotation` degrees."""
    return _LazyPixels(frame, round((frame.rotation - rotation) / 90) % 4)


class _LazyPixels:
    """Most frames are never looked at, so even finding the planes waits until one is."""

    def __init__(self, frame: av.VideoFrame, turns: int) -> None:
        self._frame = frame
        self._turns = turns
        self.size = (frame.height, frame.width) if turns % 2 else (frame.width, frame.height)

    @cached_property
    def _planes(self) -> YuvPixels:
        frame = self._frame
        if frame.format.name not in ("yuv420p", "yuvj420p"):
            frame = frame.reformat(format="yuv420p", dst_color_range=ColorRange.JPEG, threads=1)
        y, u, v = (
            np.rot90(
                np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1)),
                self._turns,
            )
            for plane in frame.planes
        )
        full = frame.color_range == ColorRange.JPEG or frame.format.name == "yuvj420p"
        return YuvPixels(y, u, v, _to_bgr(frame.colorspace == _BT709, full))

    @property
    def luma(self) -> Image:
        return self._planes.luma

    def bgr(self, region: Region, size: tuple[int, int]) -> Image:
        return self._planes.bgr(region, size)


@cache
def _to_bgr(bt709: bool, full_range: bool) -> NDArray[np.float32]:
    red, blue = (0.2126, 0.0722) if bt709 else (0.299, 0.114)
    green = 1 - red - blue
    from_u, from_v = 2 * (1 - blue), 2 * (1 - red)
    matrix = np.array([[1, from_u, 0], [1, -from_u * blue / green, -from_v * red / green], [1, 0, from_v]])
    if not full_range:
        matrix *= (255 / 219, 255 / 224, 255 / 224)
    return np.column_stack([matrix, -matrix @ (0 if full_range else 16, 128, 128)]).astype(np.float32)
