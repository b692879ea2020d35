"""Turns what a database or a disk reports into one sentence that says what to do."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

from visitant.errors import VisitantError

_FULL = "its disk is full. Free some space"
_READ_ONLY = "it is read-only or not this user's. Check its permissions, and how its disk is mounted"
LOCKED = "it is locked or too busy. Close the other program that uses it, or try again"
CORRUPT = "it is damaged. Restore it from a backup, or move it away to start afresh"

_BY_ERRNO = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EROFS: _READ_ONLY,
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_CORRUPT: CORRUPT,
    sqlite3.SQLITE_NOTADB: CORRUPT,
    sqlite3.SQLITE_IOERR: "its disk reported an error. Check that the disk works and is not full",
}
_BY_SQLSTATE = {"53100": _FULL, "25006": _READ_ONLY, "42501": _READ_ONLY, "57014": LOCKED, "XX001": CORRUPT}


class StoreError(VisitantError):
    """The database cannot be used now. The transaction changed nothing, and can be tried again."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"Cannot use the database {place}: {cause}.")


@contextmanager
def explained(place: str) -> Iterator[None]:
    """Errors that only a bug can cause, such as a broken constraint, pass through unchanged."""
    try:
        yield
    except OSError as error:
        cause = _BY_ERRNO.get(error.errno or 0, f"{error.strerror}. Check the state folder's path")
        raise StoreError(place, cause) from None
    except exc.TimeoutError:
        raise StoreError(place, LOCKED) from None
    except exc.DBAPIError as error:
        if (known := _cause(error)) is None:
            raise
        raise StoreError(place, known) from None


def _cause(error: exc.DBAPIError) -> str | None:
    if isinstance(error.orig, sqlite3.Error):
        return _BY_SQLITE_CODE.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF)
    if cause := _BY_SQLSTATE.get(getattr(error.orig, "sqlstate", "")):
        return cause
    if isinstance(error, exc.OperationalError) or error.connection_invalidated:
        reason = str(error.orig).partition("\n")[0].rstrip(".")
        return f"{reason}. Check that the server is running, and the address and login in `database`"
    return None
