"""What the agent needs before it can start, taken in the order that finds mistakes soonest."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from visitant.config.settings import Settings
from visitant.engine import Engine
from visitant.service.lock import sole_agent_of
from visitant.sources.opening import check_usable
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


@contextmanager
def open_resources(settings: Settings) -> Iterator[Resources]:
    for camera in settings.cameras:
        check_usable(camera)
    with ExitStack() as stack:
        stack.callback(sole_agent_of(settings.state).release)
        listener = stack.enter_context(listen_on(settings.listen))
        journal = Journal(settings.state, settings.outbox.max_events, settings.history.enabled)
        stack.enter_context(closing(journal))
        records = stack.enter_context(Records.open(settings.state, settings.database))
        yield Resources(settings, listener, journal, records, Engine.load(settings))
