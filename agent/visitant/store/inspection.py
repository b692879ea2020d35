"""Whether a database could be used, found out without creating, migrating or changing it."""

from contextlib import closing
from pathlib import Path

from pydantic import SecretStr

from visitant.store.database import Database
from visitant.store.faults import CORRUPT, StoreError
from visitant.store.journal.journal import FILE as JOURNAL_FILE
from visitant.store.migrate import MIGRATIONS, revision_of
from visitant.store.records import FILE as RECORDS_FILE
from visitant.store.sqlite import SqliteDatabase, is_present

_BUSY_SECONDS = 3.0


def inspect_records(state: Path, database_url: SecretStr | None) -> str:
    """Like `inspect_journal`, it says how things stand, or raises StoreError."""
    if not database_url:
        return _inspect_file(state / RECORDS_FILE, "records")
    from visitant.store.postgres import PostgresDatabase

    with closing(PostgresDatabase(database_url.get_secret_value())) as database:
        return _inspect(database, "records")


def inspect_journal(state: Path) -> str:
    return _inspect_file(state / JOURNAL_FILE, "journal")


def _inspect_file(path: Path, scripts: str) -> str:
    if not is_present(path):
        return f"{path} will be created at the first start"
    with closing(SqliteDatabase(path, _BUSY_SECONDS, as_found=True)) as database:
        with database.read() as connection:
            if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise StoreError(database.place, CORRUPT)
        return _inspect(database, scripts)


def _inspect(database: Database, scripts: str) -> str:
    with database.write() as connection:
        if revision_of(database, connection, MIGRATIONS / scripts) is None:
            return f"{database.place} is empty, and gets its tables at the first start"
        connection.exec_driver_sql("DELETE FROM alembic_version WHERE 1 = 0")  # needs the right to write
    return f"{database.place} can be read and written"
