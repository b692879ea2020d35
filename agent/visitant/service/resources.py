"""What the agent needs before it can start, taken in the order that finds mistakes soonest."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from visitant.config.settings import Settings
from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.sources.opening import check_usable
from visitant.store.faults import explained
from visitant.store.journal import Journal
from visitant.store.records import Records
from visitant.web.server import listen_on


@dataclass(frozen=True)
class Resources:
    settings: Settings
    listener: socket.socket
    journal: Journal
    records: Records
    engine: Engine


def _sole_agent_of(state: Path) -> FileLock:
    """The system releases the lock however the process ends."""
    lock = FileLock(state / "agent.lock", mode=0o600, thread_local=False)
    with explained(str(state)):
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise VisitantError(
                f"another agent is running on {state}; stop it, or give this one its own VISITANT_STATE"
            ) from None
    return lock


@contextmanager
def open_resources(settings: Settings) -> Iterator[Resources]:
    for camera in settings.cameras:
        check_usable(camera)
    with ExitStack() as stack:
        stack.callback(_sole_agent_of(settings.state).release)
        listener = stack.enter_context(listen_on(settings.listen))
        journal = Journal(settings.state, settings.outbox.max_events, settings.history.enabled)
        stack.enter_context(closing(journal))
        records = stack.enter_context(Records.open(settings.state, settings.database))
        yield Resources(settings, listener, journal, records, Engine.load(settings))
