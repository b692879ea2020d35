"""The operator's corrections of visits, each with what it takes to undo it."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, select

from visitant.store.database import Database
from visitant.store.tables import corrections, now, pictures, visits

GRACE = timedelta(hours=1)
"""How long a picture lasts once a correction has made it nobody's: time to undo that, or to name it."""


class Added(NamedTuple):
    """What a correction put in the gallery, as far as it is still there."""

    photo_id: int | None = None
    new_person_id: str | None = None


class Corrections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def apply(self, visit_id: str, person_id: str | None, added: Added) -> None:
        """Makes a visit that has no correction yet that person's or, with None, a stranger's."""
        visit = visits.c.id == visit_id
        said = select(visits.c.verdict, visits.c.person_id, visits.c.confidence).where(visit)
        verdict = "known" if person_id else "stranger"
        with self._database.write() as connection:
            before = connection.execute(said).mappings().one()
            connection.execute(corrections.insert(), {"visit_id": visit_id, **before, **added._asdict()})
            connection.execute(
                visits.update().where(visit).values(verdict=verdict, person_id=person_id, confidence=None)
            )
            _set_expiry(connection, visit_id, known=person_id is not None)

    def revert(self, visit_id: str) -> Added | None:
        """Puts the agent's own verdict back. None when the visit had no correction."""
        deletion = corrections.delete().where(corrections.c.visit_id == visit_id).returning(corrections)
        with self._database.write() as connection:
            if (row := connection.execute(deletion).one_or_none()) is None:
                return None
            before = {"verdict": row.verdict, "person_id": row.person_id, "confidence": row.confidence}
            if row.verdict == "known" and row.person_id is None:  # they have been forgotten since
                before.update(verdict="uncertain", confidence=None)
            connection.execute(visits.update().where(visits.c.id == visit_id), before)
            _set_expiry(connection, visit_id, known=row.person_id is not None)
            return Added(row.photo_id, row.new_person_id)


def _set_expiry(connection: Connection, visit_id: str, known: bool) -> None:
    """Only a known person's picture lasts as long as its visit. One that has expired stays so."""
    picture = pictures.update().where(pictures.c.visit_id == visit_id)
    if known:
        connection.execute(picture.where(pictures.c.expires > now()).values(expires=None))
    else:
        connection.execute(picture.where(pictures.c.expires.is_(None)).values(expires=now() + GRACE))
