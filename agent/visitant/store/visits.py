"""Reads the visit history."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, exists, false, or_, select, true, tuple_

from visitant.errors import VisitantError
from visitant.events import FrameCounts, Person, Reason, Timestamp, Verdict
from visitant.store.database import Database
from visitant.store.tables import corrections, instant, milliseconds, now, people, pictures, visits


@dataclass(frozen=True)
class VisitRecord:
    id: str
    agent: str
    camera: str
    since: Timestamp
    until: Timestamp
    """The time of its latest event."""
    verdict: Verdict
    person: Person | None
    """Under their present name."""
    confidence: float | None
    reason: Reason | None
    """None until it has ended."""
    zones: tuple[str, ...]
    frames: FrameCounts
    has_picture: bool
    corrected: bool


@dataclass(frozen=True, kw_only=True)
class VisitFilter:
    person_id: str | None = None
    camera: str | None = None
    verdict: Verdict | None = None
    start: datetime | None = None
    """Visits that began at this time or later."""
    end: datetime | None = None
    """Visits that began before this time."""


class Page(NamedTuple):
    visits: list[VisitRecord]
    next: str | None
    """The cursor of the following page, if there is one."""


class LastSeen(NamedTuple):
    camera: str
    time: datetime


class Visits:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, visit_id: str) -> VisitRecord | None:
        return next(iter(self._newest([visits.c.id == visit_id], 1)), None)

    def page(self, wanted: VisitFilter | None = None, cursor: str | None = None, limit: int = 50) -> Page:
        """Newest first."""
        wanted = wanted or VisitFilter()
        found = self._newest([*_equalities(wanted), _older_than(cursor, wanted.end)], limit + 1)
        # With both ends of the range in the query, SQLite takes any index to be as good as the right one.
        found = [visit for visit in found if wanted.start is None or visit.since >= wanted.start]
        if len(found) <= limit:
            return Page(found, None)
        last = found[limit - 1]
        return Page(found[:limit], f"{milliseconds(last.since)}.{last.id}")

    def each(self, wanted: VisitFilter) -> Iterator[VisitRecord]:
        """All that match, holding neither them nor a transaction for long."""
        page = self.page(wanted, limit=1000)
        yield from page.visits
        while page.next:
            page = self.page(wanted, page.next, limit=1000)
            yield from page.visits

    def picture(self, visit_id: str) -> bytes | None:
        query = select(pictures.c.image).where(pictures.c.visit_id == visit_id, _unexpired())
        with self._database.read() as connection:
            image: bytes | None = connection.scalar(query)
        return image

    def last_seen(self, person_ids: Collection[str] | None = None) -> dict[str, LastSeen]:
        """Of those people, or of everyone. People with no visit in the history are left out."""
        theirs = visits.alias()
        latest = (
            select(theirs.c.id)
            .where(theirs.c.person_id == people.c.id)
            .order_by(theirs.c.since.desc(), theirs.c.id.desc())
            .limit(1)
        )
        asked = select(latest.scalar_subquery()).select_from(people)
        if person_ids is not None:
            asked = asked.where(people.c.id.in_(person_ids))
        query = select(visits.c.person_id, visits.c.camera, visits.c.until).where(visits.c.id.in_(asked))
        with self._database.read() as connection:
            return {row.person_id: LastSeen(row.camera, row.until) for row in connection.execute(query)}

    def _newest(self, conditions: list[ColumnElement[bool]], limit: int) -> list[VisitRecord]:
        name = select(people.c.name).where(people.c.id == visits.c.person_id).scalar_subquery()
        has_picture = exists().where(pictures.c.visit_id == visits.c.id, _unexpired())
        corrected = exists().where(corrections.c.visit_id == visits.c.id)
        query = (
            select(visits, name.label("name"), has_picture.label("has_picture"), corrected.label("corrected"))
            .where(*conditions)
            .order_by(visits.c.since.desc(), visits.c.id.desc())
            .limit(limit)
        )
        with self._database.read() as connection:
            return [_record(row) for row in connection.execute(query)]


def _unexpired() -> ColumnElement[bool]:
    return or_(pictures.c.expires.is_(None), pictures.c.expires > now())


def _equalities(wanted: VisitFilter) -> list[ColumnElement[bool]]:
    conditions = []
    if wanted.person_id is not None:
        # A person's visits are all `known`; saying so would tempt the planner to a worse index.
        conditions.append(visits.c.person_id == wanted.person_id)
        if wanted.verdict not in (None, "known"):
            conditions.append(false())
    elif wanted.verdict is not None:
        conditions.append(visits.c.verdict == wanted.verdict)
    if wanted.camera is not None:
        conditions.append(visits.c.camera == wanted.camera)
    return conditions


def _older_than(cursor: str | None, end: datetime | None) -> ColumnElement[bool]:
    bounds = [(end, "")] if end else []
    if cursor:
        if not (parts := re.fullmatch(r"(-?\d{1,13})\.([\w-]+)", cursor)):
            raise VisitantError("That page's cursor is not one of ours. Start again from the first page.")
        bounds.append((instant(int(parts[1])), parts[2]))
    return tuple_(visits.c.since, visits.c.id) < min(bounds) if bounds else true()


def _record(row: Row[Any]) -> VisitRecord:
    return VisitRecord(
        id=row.id,
        agent=row.agent,
        camera=row.camera,
        since=row.since,
        until=row.until,
        verdict=row.verdict,
        person=Person(id=row.person_id, name=row.name) if row.person_id else None,
        confidence=row.confidence,
        reason=row.reason,
        zones=tuple(row.zones),
        frames=FrameCounts(seen=row.frames_seen, used=row.frames_used),
        has_picture=row.has_picture,
        corrected=row.corrected,
    )
