"""Forget markers, applied to what the journal holds and to what it is given later."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, select, union

from visitant.events import Event, Previous
from visitant.store.database import Database
from visitant.store.erasures import Marker
from visitant.store.journal.tables import event_row, last_seen, markers, outbox, visits
from visitant.store.tables import now


def _nameless(event: Event, is_forgotten: Callable[[str], bool]) -> Event:
    if event.person and is_forgotten(event.person.id):
        event = event.model_copy(update={"verdict": "uncertain", "person": None, "confidence": None})
    if event.previous and event.previous.person and is_forgotten(event.previous.person.id):
        event = event.model_copy(update={"previous": Previous(verdict="uncertain", person=None)})
    return event


class Forgetting:
    def __init__(self, database: Database) -> None:
        self._database = database
        with database.read() as connection:
            self._markers = {row.number: Marker(*row) for row in connection.execute(markers.select())}
        self.latest = max(self._markers, default=0)
        """The number of the newest marker that has been applied in full."""

    def covers(self, person_id: str, time: datetime) -> bool:
        """Whether that person was forgotten after that time."""
        return any(time <= marker.time and marker.matches(person_id) for marker in self._markers.values())

    def cleaned(self, event: Event) -> Event:
        """A pipeline may name someone for a frame or two after they left the gallery."""
        return _nameless(event, lambda person_id: self.covers(person_id, event.since))

    def apply(self, new: Sequence[Marker]) -> None:
        """Call it once the gallery is without these people, and again if it raises."""
        if not new:
            return
        new = [replace(marker, time=now()) for marker in new]
        self._markers = self._markers | {marker.number: marker for marker in new}
        with self._database.write() as connection:
            self._erase(connection, new)
        self._database.scrub()
        # Stored last, so that after a crash before the files are clean the next start does it again.
        with self._database.write() as connection:
            connection.execute(markers.insert().prefix_with("OR REPLACE"), [vars(marker) for marker in new])
        self.latest = new[-1].number

    def _erase(self, connection: Connection, new: Sequence[Marker]) -> None:
        columns = [table.c[name] for table in (outbox, visits) for name in ("person_id", "previous_id")]
        named = connection.scalars(union(*map(select, [*columns, last_seen.c.person_id])))
        gone = {each for each in named if each and any(marker.matches(each) for marker in new)}
        connection.execute(last_seen.delete().where(last_seen.c.person_id.in_(gone)))
        for table, key in ((outbox, outbox.c.number), (visits, visits.c.visit)):
            theirs = select(key, table.c.payload).where(
                table.c.person_id.in_(gone) | table.c.previous_id.in_(gone)
            )
            for row_key, payload in connection.execute(theirs).all():
                event = _nameless(Event.model_validate_json(payload), gone.__contains__)
                connection.execute(table.update().where(key == row_key), event_row(event))
