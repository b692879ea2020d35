"""Writes the visit history from events, and expires it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, select

from visitant.events import Event
from visitant.store.database import Database
from visitant.store.erasures import Erasures
from visitant.store.people import People
from visitant.store.tables import pictures, visits

_BATCH = 1000


@dataclass(frozen=True)
class Picture:
    image: bytes
    """The visit's best aligned crop, as PNG or JPEG."""
    expires: datetime | None = None
    """With None it lasts as long as the visit."""


class History:
    def __init__(self, database: Database, people: People, erasures: Erasures) -> None:
        self._database = database
        self._people = people
        self._erasures = erasures

    def record(self, events: Iterable[Event], pictures: Mapping[str, Picture] | None = None) -> None:
        """Each visit becomes what its newest event says, so repeats and stragglers change nothing.

        `pictures` are by visit id, and are stored only with that visit's `ended`. An event that names
        someone who is no longer enrolled removes its visit.
        """
        newest = list({event.visit: event for event in sorted(events, key=lambda e: e.seq)}.values())
        for start in range(0, len(newest), _BATCH):
            with self._database.write() as connection:
                self._record(connection, newest[start : start + _BATCH], pictures or {})

    def expire(self, before: datetime, now: datetime) -> int:
        """Deletes the visits that began before then, and pictures past their expiry. Counts the visits."""
        self._delete(pictures.c.visit_id, pictures.c.expires <= now)
        return self._delete(visits.c.id, visits.c.since < before)

    def _record(self, connection: Connection, events: list[Event], offered: Mapping[str, Picture]) -> None:
        stored = select(visits.c.id, visits.c.seq).where(visits.c.id.in_([each.visit for each in events]))
        seqs = {row.id: row.seq for row in connection.execute(stored)}
        events = [event for event in events if event.seq > seqs.get(event.visit, -1)]
        owners = self._owners([event for event in events if event.person])
        if gone := [event.visit for event in events if event.person and event.visit not in owners]:
            connection.execute(visits.delete().where(visits.c.id.in_(gone)))
        events = [event for event in events if not event.person or event.visit in owners]
        if not events:
            return
        insert = self._database.insert(visits)
        changes = {column.name: column for column in insert.excluded if column.name != "id"}
        connection.execute(
            insert.on_conflict_do_update(index_elements=["id"], set_=changes),
            [_row(event, owners.get(event.visit)) for event in events],
        )
        ended = [event.visit for event in events if event.type == "ended"]
        if rows := [{"visit_id": visit, **vars(offered[visit])} for visit in ended if visit in offered]:
            connection.execute(self._database.insert(pictures).on_conflict_do_nothing(), rows)

    def _owners(self, events: list[Event]) -> dict[str, str]:
        """By visit, the present id of the person named, unless they were forgotten since it began."""
        if not events:
            return {}
        named = [(event, event.person.id) for event in events if event.person]
        current = self._people.current_ids({person_id for _, person_id in named})
        markers = self._erasures.since(min(event.since for event in events))
        return {
            event.visit: current[person_id]
            for event, person_id in named
            if person_id in current
            and not any(event.since <= marker.time and marker.matches(person_id) for marker in markers)
        }

    def _delete(self, key: Column[Any], condition: ColumnElement[bool]) -> int:
        """In short transactions, so that other writers get their turn."""
        deletion = key.table.delete().where(key.in_(select(key).where(condition).limit(_BATCH)))
        total = 0
        while True:
            with self._database.write() as connection:
                count = connection.execute(deletion).rowcount
            total += count
            if count < _BATCH:
                return total


def _row(event: Event, person_id: str | None) -> dict[str, Any]:
    return {
        "id": event.visit,
        "seq": event.seq,
        "agent": event.agent,
        "camera": event.camera,
        "since": event.since,
        "until": event.time,
        "verdict": event.verdict,
        "person_id": person_id,
        "confidence": event.confidence,
        "reason": event.reason,
        "zones": list(event.zones),
        "frames_seen": event.frames.seen,
        "frames_used": event.frames.used,
    }
