"""Pixels for a browser or a notification."""

import cv2

from visitant.vision.frame import Image, Pixels, Region


def jpeg(image: Image, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def frame_jpeg(pixels: Pixels, longest: int) -> bytes:
    """The whole frame, with at most that many pixels on its longer side."""
    width, height = pixels.size
    scale = min(1, longest / max(width, height))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return jpeg(pixels.bgr(Region(0, 0, width, height), size), 75)
