"""Events that the broker has yet to acknowledge."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, exists, func, select

from visitant.events import Event
from visitant.store.database import Database
from visitant.store.journal.tables import event_row, outbox

_ADD = outbox.insert()
_COUNT = select(func.count()).select_from(outbox)
_OLDEST = (
    select(outbox.c.number, outbox.c.payload)
    .where(outbox.c.number > bindparam("after"))
    .order_by(outbox.c.number)
    .limit(bindparam("limit"))
)
_REMOVE = outbox.delete().where(outbox.c.number <= bindparam("last"))


class Outbox:
    def __init__(self, database: Database, max_events: int) -> None:
        self._database = database
        self._max_events = max_events
        self._handed_out = 0
        self._acknowledged = 0
        with database.read() as connection:
            self.depth = self._count(connection)
        self.dropped_visits = 0

    def add(self, events: Sequence[Event]) -> None:
        with self._database.write() as connection:
            connection.execute(_ADD, [event_row(event) for event in events])
            depth = self._count(connection)
            while depth > self._max_events and (dropped := self._drop_oldest_visit(connection)):
                depth -= dropped
                self.dropped_visits += 1
            self.depth = depth

    def oldest(self, limit: int) -> dict[int, Event]:
        """By their numbers, in the order in which they were added."""
        with self._database.read() as connection:
            rows = connection.execute(_OLDEST, {"after": self._acknowledged, "limit": limit}).all()
        self._handed_out = rows[-1].number if rows else self._handed_out
        return {row.number: Event.model_validate_json(row.payload) for row in rows}

    def acknowledge(self, number: int) -> None:
        """Removes events up to that one. Even if that fails, this process does not hand them out again."""
        self._acknowledged = number
        with self._database.write() as connection:
            connection.execute(_REMOVE, {"last": number})
            self.depth = self._count(connection)

    def _count(self, connection: Connection) -> int:
        return connection.execute(_COUNT).scalar_one()

    def _drop_oldest_visit(self, connection: Connection) -> int:
        """Only one that has ended, and of which no subscriber can have heard. Counts its events."""
        end = outbox.alias()
        oldest = (
            select(outbox.c.visit)
            .where(outbox.c.type == "started", outbox.c.number > self._handed_out)
            .where(exists().where(end.c.visit == outbox.c.visit, end.c.type == "ended"))
            .order_by(outbox.c.number)
            .limit(1)
        )
        visit = connection.scalar(oldest)
        return connection.execute(outbox.delete().where(outbox.c.visit == visit)).rowcount if visit else 0
