"""The faces in a photo, and which of them it is a photo of."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

from visitant.engine import Engine
from visitant.people.files import Unusable
from visitant.people.images import decode_photo
from visitant.vision.boxes import overlap
from visitant.vision.frame import Image
from visitant.vision.vision import Portrait

SEARCH_SIDE = 1500
"""A photo is first decoded with at least this many pixels on its longer side; fewer is hardly quicker."""
SHARP_FACE = 96
"""A face less high than this, in pixels, is cut again from a finer decoding."""
DOMINANT = 2.5
"""A face with this many times the area of any other is the photo's subject."""
PORTRAIT = 0.3
"""So is a face at the centre whose height is this share of the photo's longer side, unless..."""
RIVAL, CUT_RIVAL = 0.5, 1.2
"""...another has this many times its area: the first for a whole face, the second for one at the edge."""


def faces_in(engine: Engine, stream: BinaryIO) -> tuple[list[Portrait], tuple[int, int]]:
    """The faces from left to right, and the upright photo's size, in whose pixels their boxes are."""
    pixels, size = decode_photo(stream, SEARCH_SIDE)
    return [_scaled(face, size[0] / pixels.shape[1]) for face in _from_the_left(engine, pixels)], size


def face_of(engine: Engine, stream: BinaryIO, number: int | None) -> Image:
    """The aligned crop of the photo's subject, or of that face from the left."""
    pixels, size = decode_photo(stream, SEARCH_SIDE)
    height, width = pixels.shape[:2]
    faces = _from_the_left(engine, pixels)
    if number is None or not faces:
        face = subject(faces, (width, height))
    elif 1 <= number <= len(faces):
        face = faces[number - 1]
    else:
        raise Unusable(f"no face number {number}; it has {len(faces)}")
    if face.box[3] >= SHARP_FACE or width == size[0]:
        return face.crop
    finer = decode_photo(stream, max(width, height) * SHARP_FACE / face.box[3]).pixels
    return _again(engine, finer, _scaled(face, finer.shape[1] / width))


def subject(faces: Sequence[Portrait], size: tuple[int, int]) -> Portrait:
    """The only face, or one that the others are plainly bystanders to."""
    if not faces:
        raise Unusable("no face")
    largest, *others = sorted(faces, key=_area, reverse=True)
    central = [face for face in faces if _is_portrait(face, size)]
    if len(central) == 1:
        if not any(_rivals(face, central[0], size) for face in faces if face is not central[0]):
            return central[0]
    elif not others or _area(largest) >= DOMINANT * _area(others[0]):
        return largest
    raise Unusable(f"several faces and none dominant; crop it, or pick one of the {len(faces)} (--face)")


def _from_the_left(engine: Engine, pixels: Image) -> list[Portrait]:
    return sorted(engine.portraits(pixels), key=lambda face: face.box)


def _area(face: Portrait) -> int:
    return face.box[2] * face.box[3]


def _is_portrait(face: Portrait, size: tuple[int, int]) -> bool:
    x, y, width, height = face.box
    off_centre = math.hypot((x + width / 2 - size[0] / 2) / width, (y + height / 2 - size[1] / 2) / height)
    return off_centre < 0.3 and height >= PORTRAIT * max(size)


def _rivals(face: Portrait, central: Portrait, size: tuple[int, int]) -> bool:
    x, y, width, height = face.box
    at_edge = min(x, y, size[0] - x - width, size[1] - y - height) < 0.1 * width
    return _area(face) >= (CUT_RIVAL if at_edge else RIVAL) * _area(central)


def _scaled(face: Portrait, scale: float) -> Portrait:
    x, y, width, height = (round(value * scale) for value in face.box)
    return replace(face, box=(x, y, width, height))


def _again(engine: Engine, pixels: Image, face: Portrait) -> Image:
    x, y, width, height = face.box
    left, top = max(0, x - height), max(0, y - height)
    near = engine.portraits(pixels[top : y + 2 * height, left : x + width + height])
    expected = (x - left, y - top, width, height)
    return next((other for other in near if overlap(other.box, expected) > 0.4), face).crop
