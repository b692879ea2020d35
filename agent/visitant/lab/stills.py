"""A folder of labelled photos, enrolled in memory."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from visitant.identity.gallery import Member
from visitant.identity.vectors import Floats
from visitant.lab.samples import Sample, Shot, describe, in_parallel
from visitant.people.gallery import Enrolled
from visitant.vision.vision import Vision

PHOTOS_EACH = 3


class Stills:
    def __init__(self, samples: Iterable[Sample]) -> None:
        self.photos: dict[str, list[Floats]] = defaultdict(list)
        for sample in samples:
            if len(self.photos[sample.shot.name]) < PHOTOS_EACH:
                self.photos[sample.shot.name].append(sample.embedding)

    @classmethod
    def embed(cls, vision: Vision, shots: Sequence[Shot]) -> "Stills":
        described = in_parallel(lambda shot: describe(vision, shot), shots, "Embedding photos")
        return cls(sample for samples in described for sample in samples)

    def enrolled(self, names: Sequence[str]) -> Enrolled:
        owners = np.repeat(np.arange(len(names)), np.array([len(self.photos[name]) for name in names], int))
        embeddings = np.array([photo for name in names for photo in self.photos[name]], np.float32)
        return Enrolled([Member(name, name) for name in names], embeddings, owners, list(range(len(owners))))
