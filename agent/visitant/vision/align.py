"""From five landmarks to the 112 x 112 crop that embedders of the ArcFace kind expect."""

import math

import cv2
import numpy as np

from visitant.vision.detector import Face
from visitant.vision.frame import Image, Pixels, Region

CROP = 112
_TEMPLATE = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)
_CORNERS = np.array([0, CROP, CROP * 1j, CROP + CROP * 1j])

DARK = 100
"""Crops whose face is dimmer than this, of 255, are brightened to it."""


def _similarity(face: Face) -> tuple[complex, complex]:
    """The least-squares a and b of crop = a frame + b, with points as complex numbers."""
    points = face.landmarks[:, 0] + 1j * face.landmarks[:, 1].astype(float)
    centred = points - points.mean()
    a = np.vdot(centred, _TEMPLATE) / max(np.vdot(centred, centred).real, 1e-6)
    return complex(a), complex(_TEMPLATE.mean() - a * points.mean())


def align(pixels: Pixels, face: Face) -> Image:
    """Converts only the pixels under the crop, from the full-resolution frame."""
    a, b = _similarity(face)
    corners = (_CORNERS - b) / a
    region = Region.around(
        corners.real.min() - 1, corners.imag.min() - 1, corners.real.max(), corners.imag.max()
    )
    scale = min(1.0, 1.5 * abs(a))  # warping alone would alias a large face
    size = max(1, round(region.width * scale)), max(1, round(region.height * scale))
    step_x, step_y = region.width / size[0], region.height / size[1]
    origin = a * complex(region.left + (step_x - 1) / 2, region.top + (step_y - 1) / 2) + b
    matrix = np.array(
        [[a.real * step_x, -a.imag * step_y, origin.real], [a.imag * step_x, a.real * step_y, origin.imag]]
    )
    return cv2.warpAffine(pixels.bgr(region, size), matrix, (CROP, CROP))


def turn(face: Face) -> float:
    """How far the nose is to one side, in eye-to-mouth heights: 0 from the front, about 0.6 in profile."""
    left_eye, right_eye, nose, left_lip, right_lip = (complex(x, y) for x, y in face.landmarks.tolist())
    eyes, mouth = (left_eye + right_eye) / 2, (left_lip + right_lip) / 2
    return abs(((nose - eyes) / (mouth - eyes)).imag) if mouth != eyes else math.inf


def brighten(crop: Image) -> Image:
    level = sum(cv2.mean(crop[36:100, 28:84])[:3]) / 3
    return crop if level >= DARK else cv2.convertScaleAbs(crop, alpha=DARK / max(level, 8))
