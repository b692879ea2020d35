"""Where each visit stands: open or ended, in the history or not yet, and who was last seen where."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Executable, bindparam, func, select

from visitant.events import Event
from visitant.store.database import Database
from visitant.store.journal.tables import event_row, last_seen, visits

_SET = visits.insert().prefix_with("OR REPLACE")
_SET_SEEN = last_seen.insert().prefix_with("OR REPLACE")
_COUNT = select(func.count()).select_from(visits)
_OPEN = select(visits.c.payload).where(visits.c.open).order_by(visits.c.visit)
_UNRECORDED = (
    select(visits.c.payload).where(~visits.c.recorded).order_by(visits.c.visit).limit(bindparam("limit"))
)
_MARK = (
    visits.update()
    .where(visits.c.visit == bindparam("id"), visits.c.seq == bindparam("at"))
    .values(recorded=True)
)
_REMOVE = visits.delete().where(visits.c.visit == bindparam("id"), ~visits.c.open, visits.c.recorded)
_SEEN = select(last_seen)
_SEEN_OF = _SEEN.where(last_seen.c.person_id.in_(bindparam("people")))


class Sighting(NamedTuple):
    time: datetime
    camera: str


class VisitStates:
    def __init__(self, database: Database, keep_history: bool, max_unrecorded: int) -> None:
        self._database = database
        self._keep_history = keep_history
        self._max_unrecorded = max_unrecorded
        self.dropped = 0
        """Visits that the history will never get, because the records stayed away too long."""

    def update(self, events: Sequence[Event]) -> None:
        rows = [
            {**event_row(e), "seq": e.seq, "open": e.type != "ended", "recorded": not self._keep_history}
            for e in events
        ]
        sightings = [
            {"person_id": e.person.id, "camera": e.camera, "time": e.time}
            for e in events
            if e.person and e.type == "ended" and self._keep_history
        ]
        with self._database.write() as connection:
            connection.execute(_SET, rows)
            if sightings:
                connection.execute(_SET_SEEN, sightings)
            self._remove(connection, events)
            if (excess := connection.execute(_COUNT).scalar_one() - self._max_unrecorded) > 0:
                oldest = select(visits.c.visit).where(~visits.c.open).order_by(visits.c.visit).limit(excess)
                self.dropped += connection.execute(visits.delete().where(visits.c.visit.in_(oldest))).rowcount

    def open(self) -> list[Event]:
        """The newest event of each visit that has not ended."""
        return self._events(_OPEN)

    def unrecorded(self, limit: int) -> list[Event]:
        return self._events(_UNRECORDED, limit=limit)

    def mark_recorded(self, events: Sequence[Event]) -> None:
        """A visit that has moved on since its event stays unrecorded."""
        with self._database.write() as connection:
            connection.execute(_MARK, [{"id": e.visit, "at": e.seq} for e in events])
            self._remove(connection, events)

    def last_seen(self, people: Collection[str] | None = None) -> dict[str, Sighting]:
        """By person id, of those people or of everyone. Nothing while the history is off."""
        if not self._keep_history or (people is not None and not people):
            return {}
        found: dict[str, Sighting] = {}
        # Open visits first: one that ends between the two queries is then found twice, not missed.
        sightings = [(e.person.id, e.time, e.camera) for e in self.open() if e.person]
        with self._database.read() as connection:
            rows = (
                connection.execute(_SEEN)
                if people is None
                else connection.execute(_SEEN_OF, {"people": [*people]})
            )
            sightings += [(row.person_id, row.time, row.camera) for row in rows]
        for person_id, time, camera in sorted(sightings):
            if people is None or person_id in people:
                found[person_id] = Sighting(time, camera)
        return found

    def expire(self, before: datetime) -> None:
        with self._database.write() as connection:
            connection.execute(last_seen.delete().where(last_seen.c.time < before))

    def _remove(self, connection: Connection, events: Sequence[Event]) -> None:
        """Those of their visits that nothing needs any more."""
        if ended := [{"id": event.visit} for event in events if event.type == "ended"]:
            connection.execute(_REMOVE, ended)

    def _events(self, query: Executable, **parameters: int) -> list[Event]:
        with self._database.read() as connection:
            return [Event.model_validate_json(payload) for payload in connection.scalars(query, parameters)]
