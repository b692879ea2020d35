"""The records: people, photos and history, in the state folder or in a PostgreSQL that agents share."""

import logging
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from pydantic import SecretStr

from visitant.store import revision
from visitant.store.audit import Audit
from visitant.store.corrections import Corrections
from visitant.store.database import Database
from visitant.store.erasures import Erasures
from visitant.store.faults import StoreError
from visitant.store.history import History
from visitant.store.migrate import MIGRATIONS, migrate
from visitant.store.people import People
from visitant.store.photos import Photos
from visitant.store.sqlite import SqliteDatabase, is_present
from visitant.store.tokens import Tokens
from visitant.store.visits import Visits

log = logging.getLogger(__name__)

FILE = "records.db"


class Records:
    """Safe to share between threads. Calls block, and raise `StoreError` while the database is unusable."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.people = People(database)
        self.photos = Photos(database)
        self.erasures = Erasures(database)
        self.history = History(database, self.people, self.erasures)
        self.visits = Visits(database)
        self.corrections = Corrections(database)
        self.tokens = Tokens(database)
        self.audit = Audit(database)

    @classmethod
    def open(cls, state: Path, database_url: SecretStr | None = None) -> Self:
        """Creates or migrates the records, and finishes a `forget` that was interrupted."""
        database: Database
        if database_url:
            from visitant.store.postgres import PostgresDatabase

            database = PostgresDatabase(database_url.get_secret_value())
        else:
            database = SqliteDatabase(state / FILE)
        migrate(database, MIGRATIONS / "records")
        records = cls(database)
        try:
            records.erasures.scrub()
        except StoreError as error:
            log.warning("Traces of a forgotten person may remain until the next start. %s", error)
        return records

    @classmethod
    def open_if_present(cls, state: Path, database_url: SecretStr | None = None) -> Self | None:
        """For those who only read: where nobody was ever enrolled, no state folder is created."""
        return cls.open(state, database_url) if database_url or is_present(state / FILE) else None

    def revision(self) -> int:
        """Differs after any change to people or photos, and after each new forget marker. Cheap to poll."""
        with self.database.read() as connection:
            return revision.current(connection)

    def transaction(self) -> AbstractContextManager[object]:
        """What this thread does inside happens entirely or not at all, with no other writer in between."""
        return self.database.write()

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
