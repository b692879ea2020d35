"""The journal's tables. A change here needs a script in `migrations/journal/`."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text

from visitant.events import Event
from visitant.store.tables import Instant

metadata = MetaData()


def _event_columns() -> list[Column[Any]]:
    names = Column("person_id", Text), Column("previous_id", Text)
    return [Column("type", Text, nullable=False), *names, Column("payload", Text, nullable=False)]


def event_row(event: Event) -> dict[str, Any]:
    previous = event.previous and event.previous.person
    return {
        "visit": event.visit,
        "type": event.type,
        "person_id": event.person and event.person.id,
        "previous_id": previous and previous.id,
        "payload": event.model_dump_json(),
    }


cameras = Table(
    "cameras", metadata, Column("id", Text, primary_key=True), Column("seq", BigInteger, nullable=False)
)

outbox = Table(
    "outbox",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("visit", Text, nullable=False, index=True),
    *_event_columns(),
    sqlite_autoincrement=True,
)

# The newest event of each visit that is still open, or that the history has yet to record.
visits = Table(
    "visits",
    metadata,
    Column("visit", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("open", Boolean, nullable=False),
    Column("recorded", Boolean, nullable=False),
    *_event_columns(),
    Index("ix_visits_open", "open", "visit"),
)

# From ended visits only, since an open one may yet be revised.
last_seen = Table(
    "last_seen",
    metadata,
    Column("person_id", Text, primary_key=True),
    Column("camera", Text, nullable=False),
    Column("time", Instant, nullable=False),
)

# Copies of the records' markers, each with the time at which it took effect here.
markers = Table(
    "markers",
    metadata,
    Column("number", BigInteger, primary_key=True),
    Column("time", Instant, nullable=False),
    Column("salt", LargeBinary, nullable=False),
    Column("digest", LargeBinary, nullable=False),
)
