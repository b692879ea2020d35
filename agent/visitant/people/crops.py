"""Aligned faces and their embeddings, to and from the form in which the records keep them."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from visitant.engine import Descriptor, Engine
from visitant.errors import VisitantError
from visitant.store.photos import Crop, Embedding
from visitant.store.records import Records
from visitant.vision.align import CROP
from visitant.vision.frame import Image


@dataclass(frozen=True)
class Sample:
    """A face that is ready to be enrolled."""

    crop: Crop
    descriptor: Descriptor


def encode(pixels: Image, source: str | None = None) -> Crop:
    digest = hashlib.sha256(pixels.tobytes()).hexdigest()
    return Crop(cv2.imencode(".png", pixels)[1].tobytes(), digest, source or digest)


def decode(image: bytes) -> Image:
    try:
        with PIL.Image.open(io.BytesIO(image), formats=["PNG", "JPEG"]) as opened:
            if opened.size == (CROP, CROP):
                return cv2.cvtColor(np.asarray(opened.convert("RGB")), cv2.COLOR_RGB2BGR)
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
        pass
    raise VisitantError(f"A face crop is damaged, or is not a picture of {CROP} x {CROP} pixels.")


def pack(descriptor: Descriptor) -> Embedding:
    return Embedding(descriptor.embedding.astype("<f4").tobytes(), float(descriptor.iconicity))


def unpack(vectors: Sequence[bytes]) -> NDArray[np.float32]:
    """One row for each."""
    return np.frombuffer(b"".join(vectors), "<f4").reshape(len(vectors), -1 if vectors else 0)


def keep(
    records: Records, model: str, person_id: str, sample: Sample, created: datetime | None = None
) -> int | None:
    """The id of the person's new photo, or None when the crop is already enrolled."""
    with records.transaction():
        photo_id = records.photos.add(person_id, sample.crop, created)
        if photo_id is not None:
            records.photos.set_embeddings(model, {photo_id: pack(sample.descriptor)})
        return photo_id


def sample_of(engine: Engine, pixels: Image, source: str | None = None) -> Sample:
    return Sample(encode(pixels, source), engine.describe([pixels])[0])
