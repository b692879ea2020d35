"""The records' tables. A change here needs a script in `migrations/records/`."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Instant(TypeDecorator[datetime]):
    """Milliseconds since 1970, which both databases store and compare alike."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else milliseconds(value)

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else instant(value)


def milliseconds(time: datetime) -> int:
    return (time - _EPOCH) // _MILLISECOND


def instant(count: int) -> datetime:
    return _EPOCH + count * _MILLISECOND


def now() -> datetime:
    return datetime.now(UTC)


metadata = MetaData()

counters = Table(
    "counters",
    metadata,
    Column("revision", BigInteger, nullable=False),
    Column("scrubbed", BigInteger, nullable=False),  # the last forget marker whose scrub finished
)

people = Table(
    "people",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, index=True),
    Column("ignored", Boolean, nullable=False),
    Column("created", Instant, nullable=False),
)

# The ids of people who were merged into someone else.
aliases = Table(
    "aliases",
    metadata,
    Column("id", Text, primary_key=True),
    Column("person_id", ForeignKey(people.c.id, ondelete="CASCADE"), nullable=False, index=True),
)

photos = Table(
    "photos",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person_id", ForeignKey(people.c.id, ondelete="CASCADE"), nullable=False, index=True),
    Column("digest", Text, nullable=False, unique=True),  # of the crop's pixels
    Column("source", Text, nullable=False, index=True),  # the digest of the file that it came from
    Column("created", Instant, nullable=False),
    Column("png", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

embeddings = Table(
    "embeddings",
    metadata,
    Column("photo_id", ForeignKey(photos.c.id, ondelete="CASCADE"), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("iconicity", Double, nullable=False),
    Column("vector", LargeBinary, nullable=False),
)

markers = Table(
    "markers",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("time", Instant, nullable=False, index=True),
    Column("salt", LargeBinary, nullable=False),
    Column("digest", LargeBinary, nullable=False),
)

visits = Table(
    "visits",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("agent", Text, nullable=False),
    Column("camera", Text, nullable=False),
    Column("since", Instant, nullable=False),
    Column("until", Instant, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("person_id", ForeignKey(people.c.id, ondelete="CASCADE")),
    Column("confidence", Double),
    Column("reason", Text),
    Column("zones", JSON, nullable=False),
    Column("frames_seen", Integer, nullable=False),
    Column("frames_used", Integer, nullable=False),
    # One for each combination of filters, so that no page reads more rows than it shows.
    Index("ix_visits_time", "since", "id"),
    Index("ix_visits_camera", "camera", "since", "id"),
    Index("ix_visits_verdict", "verdict", "since", "id"),
    Index("ix_visits_camera_verdict", "camera", "verdict", "since", "id"),
    Index("ix_visits_person", "person_id", "since", "id"),
    Index("ix_visits_person_camera", "person_id", "camera", "since", "id"),
)

pictures = Table(
    "pictures",
    metadata,
    Column("visit_id", ForeignKey(visits.c.id, ondelete="CASCADE"), primary_key=True),
    Column("expires", Instant, index=True),
    Column("image", LargeBinary, nullable=False),
)

# What a visit said before the operator corrected it, and what the correction added.
corrections = Table(
    "corrections",
    metadata,
    Column("visit_id", ForeignKey(visits.c.id, ondelete="CASCADE"), primary_key=True),
    Column("verdict", Text, nullable=False),
    Column("person_id", ForeignKey(people.c.id, ondelete="SET NULL"), index=True),
    Column("confidence", Double),
    Column("photo_id", ForeignKey(photos.c.id, ondelete="SET NULL"), index=True),
    Column("new_person_id", ForeignKey(people.c.id, ondelete="SET NULL"), index=True),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("created", Instant, nullable=False),
    Column("expires", Instant),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Instant, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("person_id", ForeignKey(people.c.id, ondelete="SET NULL"), index=True),
    Column("photos", Integer, nullable=False),
    sqlite_autoincrement=True,
)
