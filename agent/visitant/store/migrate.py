"""Brings a database's tables up to date.

Each database has a folder of Alembic scripts in `migrations/`. A script is named `NNNN_what.py` and
its revision is that number, so the newest revision is known without importing Alembic.
"""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from visitant.store.database import Database
from visitant.store.faults import StoreError

MIGRATIONS = Path(__file__).parent / "migrations"


def migrate(database: Database, scripts: Path) -> None:
    """Runs the missing scripts in one transaction. If that fails, the database is closed."""
    try:
        with database.read() as connection:
            if _is_current(database, connection, scripts):
                return
        with database.write() as connection:
            if not _is_current(database, connection, scripts):
                database.be_patient(connection)
                _upgrade(connection, scripts)
    except BaseException:
        database.close()
        raise


def revision_of(database: Database, connection: Connection, scripts: Path) -> str | None:
    """None while it has no tables. Raises if no script here leads to it."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
    if revision not in _revisions(scripts):
        raise StoreError(database.place, "a newer Visitant, or another program, wrote it. Upgrade Visitant")
    return revision


def _revisions(scripts: Path) -> list[str]:
    return [script.name.partition("_")[0] for script in scripts.glob("[0-9]*.py")]


def _is_current(database: Database, connection: Connection, scripts: Path) -> bool:
    return revision_of(database, connection, scripts) == max(_revisions(scripts))


def _upgrade(connection: Connection, scripts: Path) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    options = {"script_location": MIGRATIONS, "version_locations": scripts, "path_separator": "newline"}
    for name, value in options.items():
        config.set_main_option(name, str(value).replace("%", "%%"))
    command.upgrade(config, "head")
