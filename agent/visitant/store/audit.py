"""Who changed or exported whose data, and when. Entries hold no free text, so `forget` can empty them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from visitant.store.database import Database
from visitant.store.tables import audit, now

Action = Literal[
    "enroll",
    "import",
    "export",
    "export_visits",
    "rename",
    "merge",
    "ignore",
    "unignore",
    "remove_photo",
    "forget",
]


@dataclass(frozen=True)
class AuditEntry:
    id: int
    time: datetime
    actor: str
    """`cli`, or a token's id."""
    action: Action
    person_id: str | None
    """None for the whole gallery, and once the person has been forgotten."""
    photos: int


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    def log(self, actor: str, action: Action, person_id: str | None, photos: int = 0) -> None:
        row = {"time": now(), "actor": actor, "action": action, "person_id": person_id, "photos": photos}
        with self._database.write() as connection:
            connection.execute(audit.insert(), row)

    def page(self, before: int | None = None, limit: int | None = 50) -> list[AuditEntry]:
        """Newest first. `before` is the id that ended the page before."""
        query = audit.select().order_by(audit.c.id.desc()).limit(limit)
        if before is not None:
            query = query.where(audit.c.id < before)
        with self._database.read() as connection:
            return [AuditEntry(*row) for row in connection.execute(query)]
