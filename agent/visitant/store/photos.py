"""Enrolled face crops, and their embeddings under each model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, select

from visitant.store import revision
from visitant.store.database import Database
from visitant.store.tables import embeddings, now, people, photos


@dataclass(frozen=True)
class Crop:
    """An aligned face, kept losslessly so that any model can embed it."""

    png: bytes
    digest: str
    """Of the pixels."""
    source: str
    """The digest of the file that it came from."""


class Embedding(NamedTuple):
    vector: bytes
    """Raw, as little-endian float32."""
    iconicity: float


@dataclass(frozen=True)
class PhotoRecord:
    id: int
    person_id: str
    created: datetime
    iconicity: float | None
    """Under the model that was asked for; None until that model has embedded it."""


class GalleryRow(NamedTuple):
    person_id: str
    name: str
    ignored: bool
    photo_id: int
    vector: bytes | None


def _embedded_by(model: str | None) -> ColumnElement[bool]:
    """With no model named, the first in the alphabet that has embedded the photo."""
    other = embeddings.alias()
    first = select(other.c.model).where(other.c.photo_id == photos.c.id).order_by(other.c.model).limit(1)
    wanted = first.scalar_subquery() if model is None else model
    return and_(embeddings.c.photo_id == photos.c.id, embeddings.c.model == wanted)


class Photos:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, person_id: str, crop: Crop, created: datetime | None = None) -> int | None:
        """The new photo's id, or None when this crop is already enrolled."""
        row = {"person_id": person_id, "created": created or now(), **vars(crop)}
        with self._database.write() as connection:
            if self.owner_of(crop):
                return None
            revision.bump(connection)
            return int(connection.execute(photos.insert().returning(photos.c.id), row).scalar_one())

    def remove(self, photo_id: int) -> str | None:
        """Whose photo it was, or None when there is no such photo."""
        deletion = photos.delete().where(photos.c.id == photo_id).returning(photos.c.person_id)
        with self._database.write() as connection:
            owner: str | None = connection.scalar(deletion)
            if owner:
                revision.bump(connection)
            return owner

    def of(self, person_id: str, model: str | None = None) -> list[PhotoRecord]:
        return self.of_all([person_id], model)

    def of_all(self, person_ids: Collection[str], model: str | None = None) -> list[PhotoRecord]:
        query = (
            select(photos.c.id, photos.c.person_id, photos.c.created, embeddings.c.iconicity)
            .outerjoin_from(photos, embeddings, _embedded_by(model))
            .where(photos.c.person_id.in_(person_ids))
            .order_by(photos.c.id)
        )
        with self._database.read() as connection:
            return [PhotoRecord(*row) for row in connection.execute(query)]

    def crops(self, photo_ids: Collection[int]) -> dict[int, Crop]:
        query = select(photos.c.id, photos.c.png, photos.c.digest, photos.c.source)
        with self._database.read() as connection:
            rows = connection.execute(query.where(photos.c.id.in_(photo_ids)))
            return {row.id: Crop(row.png, row.digest, row.source) for row in rows}

    def owner_of(self, crop: Crop) -> str | None:
        return self._owner(photos.c.digest == crop.digest)

    def owner_of_source(self, source: str) -> str | None:
        return self._owner(photos.c.source == source)

    def set_embeddings(self, model: str, by_photo: Mapping[int, Embedding]) -> None:
        """Skips photos that were removed meanwhile. The revision stays: no other model's gallery changed."""
        with self._database.write() as connection:
            present = connection.scalars(select(photos.c.id).where(photos.c.id.in_(by_photo)))
            if rows := [{"photo_id": each, "model": model, **by_photo[each]._asdict()} for each in present]:
                connection.execute(self._database.insert(embeddings).on_conflict_do_nothing(), rows)

    def gallery(self, model: str) -> list[GalleryRow]:
        """Every photo with its owner, as of one moment. `vector` is None where this model has none yet."""
        query = (
            select(people.c.id, people.c.name, people.c.ignored, photos.c.id, embeddings.c.vector)
            .select_from(people.join(photos).outerjoin(embeddings, _embedded_by(model)))
            .order_by(people.c.id, photos.c.id)
        )
        with self._database.read() as connection:
            return [GalleryRow(*row) for row in connection.execute(query)]

    def _owner(self, condition: ColumnElement[bool]) -> str | None:
        with self._database.read() as connection:
            owner: str | None = connection.scalar(select(photos.c.person_id).where(condition).limit(1))
        return owner
