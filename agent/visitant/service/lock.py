"""One agent to a state folder. The system releases the lock however the process ends."""

import fcntl
from pathlib import Path

from filelock import FileLock, Timeout

from visitant.errors import VisitantError
from visitant.store.faults import explained

_FILE = "agent.lock"
_WAIT_SECONDS = 0.5
"""Outlasts a look by `is_held`."""


def sole_agent_of(state: Path) -> FileLock:
    lock = FileLock(state / _FILE, mode=0o600, thread_local=False)
    with explained(str(state)):
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=_WAIT_SECONDS)
        except Timeout:
            raise VisitantError(
                f"another agent is running on {state}; stop it, or give this one its own VISITANT_STATE"
            ) from None
    return lock


def is_held(state: Path) -> bool:
    """Creates nothing."""
    try:
        with (state / _FILE).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
