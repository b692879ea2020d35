"""The gallery's revision: one number that agents poll, and that every change to people or photos raises."""

from sqlalchemy import Connection, select

from visitant.store.tables import counters, milliseconds, now


def current(connection: Connection) -> int:
    return int(connection.execute(select(counters.c.revision)).scalar_one())


def bump(connection: Connection) -> int:
    # Following the clock keeps it rising when the records are replaced under an agent's journal.
    revision = max(current(connection) + 1, milliseconds(now()))
    connection.execute(counters.update().values(revision=revision))
    return revision
