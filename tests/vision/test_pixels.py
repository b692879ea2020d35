import av
import cv2
import numpy as np
import pytest

from visitant.sources.decoding import pixels_of
from visitant.vision.frame import BgrPixels, Region

IMAGE = cv2.resize(np.random.default_rng(0).integers(30, 220, (6, 8, 3), np.uint8), (320, 240))


@pytest.mark.parametrize(
    "kind", ["yuv420p", "yuvj420p", "yuv444p", "nv12", "yuv420p10le", "bgr24", "yuyv422"]
)
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_region_looks_the_same_from_every_pixel_format(kind, rotation):
    frame = av.VideoFrame.from_ndarray(IMAGE, format="bgr24").reformat(format=kind)
    upright = BgrPixels(np.rot90(IMAGE, -rotation // 90))
    pixels, region = pixels_of(frame, rotation), Region(-20, 40, 140, 200)
    assert pixels.size == upright.size
    difference = pixels.bgr(region, (80, 80)).astype(int) - upright.bgr(region, (80, 80))
    assert np.abs(difference).mean() < 3
