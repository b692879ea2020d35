"""The ways in which real cameras spoil a picture, each from mild (0) to severe (1)."""

from collections.abc import Callable

import cv2
import numpy as np

from visitant.vision.frame import Image

Degradation = Callable[[Image, float, np.random.Generator], Image]


def small(image: Image, severity: float, rng: np.random.Generator) -> Image:
    """The picture is about two faces high, so its face ends up 48 to 14 pixels high."""
    scale = min(1.0, (96 - 68 * severity) / image.shape[0])
    return compressed(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 0, rng)


def blurred(image: Image, severity: float, rng: np.random.Generator) -> Image:
    across = image.shape[0] * (0.008 + 0.025 * severity)
    return cv2.GaussianBlur(image, (0, 0), across, sigmaY=across * rng.uniform(0.4, 1))


def dark(image: Image, severity: float, rng: np.random.Generator) -> Image:
    return noisy(image * (0.35 - 0.3 * severity), 0.02, rng)


def noisy(image: Image, severity: float, rng: np.random.Generator) -> Image:
    return _pixels(image + rng.normal(0, 2 + 40 * severity, image.shape))


def grey(image: Image, severity: float, rng: np.random.Generator) -> Image:
    """Like a night camera: no colour, and skin paler than by day."""
    level = 255 * (image @ np.array([0.1, 0.3, 0.6]) / 255) ** (1 - 0.5 * severity)
    return cv2.cvtColor(noisy(level, 0.15 * severity, rng), cv2.COLOR_GRAY2BGR)


def occluded(image: Image, severity: float, rng: np.random.Generator) -> Image:
    size = np.array(image.shape[1::-1])
    middle, reach = (
        size * rng.uniform(0.35, 0.65, 2),
        size * (0.1 + 0.15 * severity) * rng.uniform(0.6, 1.2, 2),
    )
    corners = [corner.astype(int).tolist() for corner in (middle - reach, middle + reach)]
    return cv2.rectangle(image.copy(), corners[0], corners[1], rng.integers(0, 256, 3).tolist(), cv2.FILLED)


def compressed(image: Image, severity: float, rng: np.random.Generator) -> Image:
    _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, round(70 * 0.06**severity)])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def uniform_noise(image: Image, most: int, rng: np.random.Generator) -> Image:
    """The second paper's experiment: each pixel moves by up to `most`."""
    return _pixels(image + rng.uniform(-most, most, image.shape))


def _pixels(values: Image) -> Image:
    return np.asarray(values.round().clip(0, 255), np.uint8)


ALL: tuple[Degradation, ...] = (small, blurred, dark, noisy, grey, occluded, compressed)
