"""People, photos, forget markers, visit history, tokens and the audit log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _belongs_to(name: str, kind: Any, table: str, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def _mentions(name: str, kind: Any, table: str) -> sa.Column[Any]:
    return sa.Column(name, kind, sa.ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)


def upgrade() -> None:
    counters = op.create_table(
        "counters", _required("revision", sa.BigInteger), _required("scrubbed", sa.BigInteger)
    )
    op.bulk_insert(counters, [{"revision": 0, "scrubbed": 0}])
    op.create_table(
        "people",
        _required("id", sa.Text, primary_key=True),
        _required("name", sa.Text),
        _required("name_key", sa.Text, index=True),
        _required("ignored", sa.Boolean),
        _required("created", sa.BigInteger),
    )
    op.create_table(
        "aliases",
        _required("id", sa.Text, primary_key=True),
        _belongs_to("person_id", sa.Text, "people", nullable=False, index=True),
    )
    op.create_table(
        "photos",
        _required("id", sa.Integer, primary_key=True),
        _belongs_to("person_id", sa.Text, "people", nullable=False, index=True),
        _required("digest", sa.Text, unique=True),
        _required("source", sa.Text, index=True),
        _required("created", sa.BigInteger),
        _required("png", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "embeddings",
        _belongs_to("photo_id", sa.Integer, "photos", primary_key=True),
        _required("model", sa.Text, primary_key=True),
        _required("iconicity", sa.Double),
        _required("vector", sa.LargeBinary),
    )
    op.create_table(
        "markers",
        _required("number", sa.BigInteger, primary_key=True, autoincrement=False),
        _required("time", sa.BigInteger, index=True),
        _required("salt", sa.LargeBinary),
        _required("digest", sa.LargeBinary),
    )
    op.create_table(
        "visits",
        _required("id", sa.Text, primary_key=True),
        _required("seq", sa.BigInteger),
        _required("agent", sa.Text),
        _required("camera", sa.Text),
        _required("since", sa.BigInteger),
        _required("until", sa.BigInteger),
        _required("verdict", sa.Text),
        _belongs_to("person_id", sa.Text, "people"),
        sa.Column("confidence", sa.Double),
        sa.Column("reason", sa.Text),
        _required("zones", sa.JSON),
        _required("frames_seen", sa.Integer),
        _required("frames_used", sa.Integer),
    )
    for name, columns in {
        "time": [],
        "camera": ["camera"],
        "verdict": ["verdict"],
        "camera_verdict": ["camera", "verdict"],
        "person": ["person_id"],
        "person_camera": ["person_id", "camera"],
    }.items():
        op.create_index(f"ix_visits_{name}", "visits", [*columns, "since", "id"])
    op.create_table(
        "pictures",
        _belongs_to("visit_id", sa.Text, "visits", primary_key=True),
        sa.Column("expires", sa.BigInteger, index=True),
        _required("image", sa.LargeBinary),
    )
    op.create_table(
        "corrections",
        _belongs_to("visit_id", sa.Text, "visits", primary_key=True),
        _required("verdict", sa.Text),
        _mentions("person_id", sa.Text, "people"),
        sa.Column("confidence", sa.Double),
        _mentions("photo_id", sa.Integer, "photos"),
        _mentions("new_person_id", sa.Text, "people"),
    )
    op.create_table(
        "tokens",
        _required("id", sa.Text, primary_key=True),
        _required("digest", sa.Text, unique=True),
        _required("kind", sa.Text),
        _required("role", sa.Text),
        _required("label", sa.Text),
        _required("created", sa.BigInteger),
        sa.Column("expires", sa.BigInteger),
    )
    op.create_table(
        "audit",
        _required("id", sa.Integer, primary_key=True),
        _required("time", sa.BigInteger),
        _required("actor", sa.Text),
        _required("action", sa.Text),
        _mentions("person_id", sa.Text, "people"),
        _required("photos", sa.Integer),
        sqlite_autoincrement=True,
    )
