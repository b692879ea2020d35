"""A PostgreSQL database that several agents share."""

from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, exc, func, make_url, select
from sqlalchemy.dialects import postgresql

from visitant.store.database import Database
from visitant.store.faults import StoreError

_WRITER_LOCK = int.from_bytes(b"visitant")
# Short, so that a lost server or a stalled agent holds nobody up for long. The URL can override each.
_TIMEOUTS = {
    "connect_timeout": "3",
    "tcp_user_timeout": "5000",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "options": "-c statement_timeout=10s -c idle_in_transaction_session_timeout=20s",
}
_LONGEST_STATEMENT = 600.0
_UNNAMED = "in the `database` setting"


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        parsed = _parse(url)
        parsed = parsed.set(drivername="postgresql+psycopg", query={**_TIMEOUTS, **parsed.query})
        place = f"{parsed.database or parsed.username} on {parsed.host or 'this machine'}"
        try:
            from visitant.store.postgres_connection import WaryConnection
        except ImportError:
            raise StoreError(place, "its driver is missing. Install `visitant[postgres]`") from None
        engine = create_engine(parsed, pool_pre_ping=True, pool_timeout=10, hide_parameters=True)
        event.listen(
            engine, "do_connect", lambda _, __, given, named: WaryConnection.connect(*given, **named)
        )
        event.listen(engine, "checkin", lambda connection, _: _wait_longer(connection, 0))
        super().__init__(engine, place)

    def _become_writer(self, connection: Connection) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(_WRITER_LOCK)))

    def insert(self, table: Table) -> postgresql.Insert:
        return postgresql.insert(table)

    def be_patient(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
        _wait_longer(connection.connection.dbapi_connection, _LONGEST_STATEMENT)

    def scrub(self) -> None:
        """The server's files and logs are its own; its autovacuum reclaims deleted rows."""


def _wait_longer(connection: Any, seconds: float) -> None:
    if connection is not None:  # as it is once it has been lost
        connection.extra_patience = seconds


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        parsed = None
    # After a second @, part of the password would be read as the host, and appear in messages.
    if parsed is None or parsed.get_backend_name() not in ("postgresql", "postgres") or url.count("@") > 1:
        raise StoreError(
            _UNNAMED, "write it as postgresql://user:password@host/name, with an @ in the password as %40"
        )
    return parsed
