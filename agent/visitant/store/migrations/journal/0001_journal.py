"""The outbox, the visits under way, last sightings and applied forget markers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _event() -> list[sa.Column[Any]]:
    return [
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("person_id", sa.Text),
        sa.Column("previous_id", sa.Text),
        sa.Column("payload", sa.Text, nullable=False),
    ]


def _required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def upgrade() -> None:
    op.create_table("cameras", sa.Column("id", sa.Text, primary_key=True), *_required(seq=sa.BigInteger))
    op.create_table(
        "outbox",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("visit", sa.Text, nullable=False, index=True),
        *_event(),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "visits",
        sa.Column("visit", sa.Text, primary_key=True),
        *_required(seq=sa.BigInteger, open=sa.Boolean, recorded=sa.Boolean),
        *_event(),
        sa.Index("ix_visits_open", "open", "visit"),
    )
    op.create_table(
        "last_seen",
        sa.Column("person_id", sa.Text, primary_key=True),
        *_required(camera=sa.Text, time=sa.BigInteger),
    )
    op.create_table(
        "markers",
        sa.Column("number", sa.BigInteger, primary_key=True),
        *_required(time=sa.BigInteger, salt=sa.LargeBinary, digest=sa.LargeBinary),
    )
