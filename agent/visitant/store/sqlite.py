"""A private, durable SQLite file."""

import os
import sqlite3
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Table, create_engine, event
from sqlalchemy.dialects import sqlite

from visitant.store.database import Database
from visitant.store.faults import LOCKED, StoreError, explained

BUSY_SECONDS = 10.0
LOG_SECONDS = 60.0
"""The write-ahead log keeps copies of deleted rows, so a write empties it if it is this old."""


class SqliteDatabase(Database):
    def __init__(self, path: Path, busy_seconds: float = BUSY_SECONDS, *, as_found: bool = False) -> None:
        """`as_found` leaves the permissions of a file that exists alone."""
        if not as_found:
            with explained(str(path)):
                _create_private(path)
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            # With no isolation level the driver leaves BEGIN to us, so that DDL is transactional too.
            connect_args={"isolation_level": None, "timeout": busy_seconds},
            hide_parameters=True,
        )
        event.listen(engine, "connect", lambda connection, _: _configure(connection, busy_seconds))
        super().__init__(engine, str(path))
        self._busy_seconds = busy_seconds
        self._log_emptied = time.monotonic()

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with super()._transaction() as connection:
            yield connection
        if time.monotonic() - self._log_emptied > LOG_SECONDS:
            with suppress(StoreError), self.read() as connection:  # the write itself has succeeded
                self._empty_log_unless_busy(connection)

    def _empty_log_unless_busy(self, connection: Connection) -> None:
        connection.exec_driver_sql("PRAGMA busy_timeout=0")
        try:
            self._empty_log(connection)
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={self._busy_seconds * 1000:.0f}")

    def _empty_log(self, connection: Connection) -> bool:
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
            return False
        self._log_emptied = time.monotonic()
        return True

    def _become_writer(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def insert(self, table: Table) -> sqlite.Insert:
        return sqlite.insert(table)

    def be_patient(self, connection: Connection) -> None:
        """SQLite puts no limit on a statement's time."""

    def scrub(self) -> None:
        with self.read() as connection:
            try:
                # secure_delete misses the copies that moving rows between pages leaves behind.
                connection.exec_driver_sql("VACUUM")
            finally:  # one that ran out of space leaves a log that fills the disk
                self._empty_log_when_free(connection)

    def _empty_log_when_free(self, connection: Connection) -> None:
        """While another process checkpoints, SQLite reports that it is busy without waiting."""
        deadline = time.monotonic() + self._busy_seconds
        while not self._empty_log(connection):
            if time.monotonic() > deadline:
                raise StoreError(self.place, LOCKED)
            time.sleep(0.01)


def is_present(path: Path) -> bool:
    """Raises if there is no telling, as in another user's folder."""
    with explained(str(path)):
        try:
            return path.stat().st_size > 0
        except (FileNotFoundError, NotADirectoryError):
            return False


def _create_private(path: Path) -> None:
    """SQLite gives the write-ahead log the database's own permissions."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Never open a file that exists: closing it would drop the locks that this process holds on it.
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    for each in (path.parent, path):
        status = each.stat()
        shared = status.st_mode & stat.S_ISVTX  # a folder such as /tmp is not ours to close
        if status.st_mode & 0o077 and status.st_uid == os.getuid() and not shared:
            each.chmod(status.st_mode & 0o700)


def _configure(connection: sqlite3.Connection, busy_seconds: float) -> None:
    for pragma in ("foreign_keys=ON", "secure_delete=ON", "synchronous=FULL", "journal_size_limit=16777216"):
        connection.execute(f"PRAGMA {pragma}")
    # When two processes switch a new file to WAL together, SQLite fails one without waiting.
    deadline = time.monotonic() + busy_seconds
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
