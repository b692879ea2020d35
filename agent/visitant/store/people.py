"""Who is enrolled."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, or_, select, tuple_

from visitant.events import Person
from visitant.store import revision
from visitant.store.database import Database
from visitant.store.tables import aliases, audit, corrections, now, people, photos, visits


@dataclass(frozen=True)
class PersonRecord:
    id: str
    name: str
    ignored: bool
    created: datetime
    photos: int


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, underscores or Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(folded.replace("_", " ").split())


_PHOTO_COUNT = select(func.count()).where(photos.c.person_id == people.c.id).scalar_subquery()
_RECORDS = select(people.c.id, people.c.name, people.c.ignored, people.c.created, _PHOTO_COUNT)


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, person_id: str) -> PersonRecord | None:
        return next(iter(self._where(people.c.id == person_id)), None)

    def named(self, name: str) -> list[PersonRecord]:
        return self._where(people.c.name_key == name_key(name))

    def page(
        self, search: str = "", after: PersonRecord | Person | None = None, limit: int | None = None
    ) -> list[PersonRecord]:
        """In order of name. `search` is part of a name or an id; `after` ended the page before."""
        conditions = []
        if search:
            in_name = people.c.name_key.contains(name_key(search), autoescape=True)
            conditions.append(or_(in_name, people.c.id.contains(search, autoescape=True)))
        if after:
            conditions.append(tuple_(people.c.name_key, people.c.id) > (name_key(after.name), after.id))
        return self._where(*conditions, limit=limit)

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.execute(select(func.count()).select_from(people)).scalar_one()

    def current_ids(self, person_ids: Collection[str]) -> dict[str, str]:
        """The id that each goes by after any merges. Ids of nobody are left out."""
        own = select(people.c.id, people.c.id.label("current")).where(people.c.id.in_(person_ids))
        merged = select(aliases.c.id, aliases.c.person_id).where(aliases.c.id.in_(person_ids))
        with self._database.read() as connection:
            return {row.id: row.current for row in connection.execute(own.union_all(merged))}

    def add(self, person_id: str, name: str, ignored: bool = False, created: datetime | None = None) -> None:
        row = {"id": person_id, "name": name, "name_key": name_key(name), "ignored": ignored}
        with self._database.write() as connection:
            connection.execute(aliases.delete().where(aliases.c.id == person_id))
            connection.execute(people.insert(), {**row, "created": created or now()})
            revision.bump(connection)

    def rename(self, person_id: str, name: str) -> None:
        self._update(person_id, name=name, name_key=name_key(name))

    def set_ignored(self, person_id: str, ignored: bool) -> None:
        self._update(person_id, ignored=ignored)

    def merge(self, person_id: str, into: str) -> None:
        """Everything of the first person's becomes the second's, and so will their late events."""
        with self._database.write() as connection:
            self._database.be_patient(connection)
            for table in (photos, visits, aliases, corrections, audit):
                connection.execute(table.update().where(table.c.person_id == person_id), {"person_id": into})
            connection.execute(people.delete().where(people.c.id == person_id))
            connection.execute(aliases.insert(), {"id": person_id, "person_id": into})
            revision.bump(connection)

    def _update(self, person_id: str, **values: Any) -> None:
        with self._database.write() as connection:
            connection.execute(people.update().where(people.c.id == person_id), values)
            revision.bump(connection)

    def _where(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[PersonRecord]:
        query = _RECORDS.where(*conditions).order_by(people.c.name_key, people.c.id).limit(limit)
        with self._database.read() as connection:
            return [PersonRecord(*row) for row in connection.execute(query)]
