"""The journal's parts, and the one transaction that keeps them in step."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from visitant.events import Event, new_id
from visitant.store.database import Database
from visitant.store.erasures import Erasures
from visitant.store.journal.forgetting import Forgetting
from visitant.store.journal.outbox import Outbox
from visitant.store.journal.tables import cameras
from visitant.store.journal.visits import VisitStates
from visitant.store.migrate import MIGRATIONS, migrate
from visitant.store.sqlite import SqliteDatabase

FILE = "journal.db"
# Here and in the journal's parts, statements are built once: building one costs more than running it.
_SEQS = select(cameras)
_SET_SEQ = cameras.insert().prefix_with("OR REPLACE")


def _open(state: Path) -> Database:
    database = SqliteDatabase(state / FILE)
    migrate(database, MIGRATIONS / "journal")
    return database


class Journal:
    """Safe to share between threads. Calls block, and raise `StoreError` while the disk is unusable."""

    def __init__(self, state: Path, max_events: int, keep_history: bool) -> None:
        self._database = _open(state)
        self.outbox = Outbox(self._database, max_events)
        self.visits = VisitStates(self._database, keep_history, max_unrecorded=max_events)
        self.forgetting = Forgetting(self._database)

    def commit(self, events: Sequence[Event]) -> list[Event]:
        """Stores events with their visits' state, and returns them as stored: with their lasting `seq`."""
        if not events:
            return []
        with self._database.write() as connection:
            seqs = {row.id: row.seq for row in connection.execute(_SEQS)}
            stored = []
            for event in events:
                seqs[event.camera] = seqs.get(event.camera, 0) + 1
                stored.append(self.forgetting.cleaned(event).model_copy(update={"seq": seqs[event.camera]}))
            connection.execute(_SET_SEQ, [{"id": e.camera, "seq": e.seq} for e in stored])
            self.visits.update(stored)
            self.outbox.add(stored)
        return stored

    def end_open_visits(self) -> list[Event]:
        """For visits that no pipeline will end. They end at the time of their newest event."""
        ending = {"type": "ended", "reason": "agent_stopped", "previous": None}
        return self.commit(
            [e.model_copy(update={**ending, "id": new_id(e.time)}) for e in self.visits.open()]
        )

    def close(self) -> None:
        self._database.close()


def forget_in_journal(state: Path, erasures: Erasures) -> None:
    """Erases forgotten people from the journal in `state`, if there is one, whether or not its agent runs."""
    if (state / FILE).exists():
        with closing(_open(state)) as database:
            forgetting = Forgetting(database)
            forgetting.apply(erasures.after(forgetting.latest))
