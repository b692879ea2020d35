"""From the records to the gallery that the pipeline compares faces with."""

import logging
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from visitant.engine import Engine
from visitant.identity.gallery import Gallery, Member
from visitant.people.crops import decode, pack, unpack
from visitant.store.records import Records

log = logging.getLogger(__name__)

_BATCH = 32


class Enrolled(NamedTuple):
    """Everyone who has a photo. The last three have one entry for each photo."""

    members: list[Member]
    embeddings: NDArray[np.float32]
    owners: NDArray[np.intp]
    photo_ids: list[int]

    def rows(self, photo_ids: Collection[int]) -> NDArray[np.intp]:
        return np.flatnonzero(np.isin(self.photo_ids, list(photo_ids)))

    def gallery(self, engine: Engine) -> Gallery:
        return engine.build_gallery(self.members, self.embeddings, self.owners)


def load_gallery(records: Records, engine: Engine) -> Gallery:
    """Read `records.revision()` before this, so that a change made meanwhile is noticed afterwards."""
    return load_enrolled(records, engine).gallery(engine)


def load_enrolled(records: Records, engine: Engine) -> Enrolled:
    """Crops that this engine's model has not seen are embedded first, once."""
    rows = records.photos.gallery(engine.model)
    fresh = _embed(records, engine, [row.photo_id for row in rows if row.vector is None])
    members: list[Member] = []
    vectors, owners, photo_ids = [], [], []
    for person_id, name, ignored, photo_id, stored in rows:
        if vector := stored or fresh.get(photo_id):
            if not members or members[-1].id != person_id:
                members.append(Member(person_id, name, ignored))
            vectors.append(vector)
            owners.append(len(members) - 1)
            photo_ids.append(photo_id)
    return Enrolled(members, unpack(vectors), np.array(owners, np.intp), photo_ids)


def _embed(records: Records, engine: Engine, photo_ids: list[int]) -> dict[int, bytes]:
    if photo_ids:
        log.info("Embedding %d enrolled photos with %s", len(photo_ids), engine.model)
    vectors: dict[int, bytes] = {}
    for start in range(0, len(photo_ids), _BATCH):
        if crops := records.photos.crops(photo_ids[start : start + _BATCH]):
            descriptors = engine.describe([decode(crop.png) for crop in crops.values()])
            embeddings = dict(zip(crops, map(pack, descriptors), strict=True))
            records.photos.set_embeddings(engine.model, embeddings)
            vectors |= {photo_id: embedding.vector for photo_id, embedding in embeddings.items()}
    return vectors
