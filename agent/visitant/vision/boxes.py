"""Geometry on boxes, each x, y, width and height."""

from visitant.vision.detector import Box, Face

MAX_FACES = 64
"""In one frame or photo; beyond it, the largest are taken."""


def centre(box: Box) -> tuple[float, float]:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def _shared(a: Box, b: Box) -> float:
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return width * height if width > 0 and height > 0 else 0.0


def overlap(a: Box, b: Box) -> float:
    """Intersection over union."""
    shared = _shared(a, b)
    return shared and shared / (a[2] * a[3] + b[2] * b[3] - shared)


def covered(a: Box, b: Box) -> float:
    """How much of the smaller box lies in the other."""
    shared = _shared(a, b)
    return shared and shared / min(a[2] * a[3], b[2] * b[3])


def distinct(faces: list[Face]) -> list[Face]:
    """One for each real face, where several looks found the same one or a part of it."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.score):
        if all(covered(face.box, other.box) < 0.6 for other in kept):
            kept.append(face)
    return kept


def largest(faces: list[Face]) -> list[Face]:
    return sorted(faces, key=lambda face: -face.box[2] * face.box[3])[:MAX_FACES]


def whole_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The part of the box inside a frame of that size."""
    left, top = (min(max(round(box[axis]), 0), size[axis] - 1) for axis in (0, 1))
    right, bottom = (min(round(box[axis] + box[axis + 2]), size[axis]) for axis in (0, 1))
    return left, top, max(1, right - left), max(1, bottom - top)
