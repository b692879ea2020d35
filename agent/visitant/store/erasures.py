"""Forgetting a person, and the nameless markers that tell every agent to do the same."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, select

from visitant.store import revision
from visitant.store.database import Database
from visitant.store.tables import aliases, counters, markers, now, people


@dataclass(frozen=True)
class Marker:
    """Says that someone was forgotten at `time`. It confirms an id that you hold, but does not tell it.

    The same id can be enrolled again, so a marker speaks only of visits that began before its time.
    """

    number: int
    """Rises with each marker, with gaps. Remember the last one applied."""
    time: datetime
    salt: bytes
    digest: bytes

    def matches(self, person_id: str) -> bool:
        return _digest(self.salt, person_id) == self.digest


def _digest(salt: bytes, person_id: str) -> bytes:
    return hashlib.blake2b(person_id.encode(), key=salt, digest_size=16).digest()


class Erasures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def erase(self, person_id: str) -> None:
        """Deletes the person and all that refers to them. Call `scrub` once that has been committed."""
        with self._database.write() as connection:
            self._database.be_patient(connection)
            merged = connection.scalars(select(aliases.c.id).where(aliases.c.person_id == person_id)).all()
            connection.execute(people.delete().where(people.c.id == person_id))
            for each in (person_id, *merged):
                salt = secrets.token_bytes(16)
                marker = Marker(revision.bump(connection), now(), salt, _digest(salt, each))
                connection.execute(markers.insert(), vars(marker))

    def scrub(self) -> None:
        """Clears the files of erased people, unless that was done already."""
        pending = select(func.max(markers.c.number)).where(
            markers.c.number > select(counters.c.scrubbed).scalar_subquery()
        )
        with self._database.read() as connection:
            latest = connection.scalar(pending)
        if latest is not None:
            self._database.scrub()
            with self._database.write() as connection:
                connection.execute(counters.update().values(scrubbed=latest))

    def after(self, number: int) -> list[Marker]:
        """The markers newer than that one, oldest first; 0 gives all. Each raised the gallery's revision."""
        return self._where(markers.c.number > number)

    def since(self, time: datetime) -> list[Marker]:
        return self._where(markers.c.time >= time)

    def _where(self, condition: ColumnElement[bool]) -> list[Marker]:
        with self._database.read() as connection:
            rows = connection.execute(markers.select().where(condition).order_by(markers.c.number))
            return [Marker(*row) for row in rows]
