"""Transactions on SQLite and PostgreSQL that behave alike: many readers, and one writer at a time."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, Table

from visitant.store.faults import explained

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite


class Database(ABC):
    """Safe to share between threads. Every call blocks, so keep them off the event loop.

    A `read` or `write` inside a `write` on the same thread joins it, so that small operations
    compose into one atomic change. Faults of the disk or the server are raised as `StoreError`.
    """

    def __init__(self, engine: Engine, place: str) -> None:
        self.place = place
        """Where the database is, with no password."""
        self._engine = engine
        self._thread = threading.local()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement sees what was committed when it began."""
        if joined := getattr(self._thread, "connection", None):
            yield joined
            return
        with explained(self.place), self._engine.connect() as connection:
            yield connection

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction that commits at the end of the block, or changes nothing."""
        return self.read() if getattr(self._thread, "connection", None) else self._transaction()

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self.read() as connection, connection.begin():
            self._become_writer(connection)
            self._thread.connection = connection
            try:
                yield connection
            finally:
                self._thread.connection = None

    def close(self) -> None:
        self._engine.dispose()

    @abstractmethod
    def _become_writer(self, connection: Connection) -> None: ...

    @abstractmethod
    def insert(self, table: Table) -> "sqlite.Insert | postgresql.Insert":
        """An INSERT that can take an ON CONFLICT clause."""

    @abstractmethod
    def be_patient(self, connection: Connection) -> None:
        """Lets this transaction's statements take minutes."""

    @abstractmethod
    def scrub(self) -> None:
        """Removes what is left of deleted rows from the files that are ours. Call it outside `write`."""
