"""What the API works on. The service fills it in."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Mapping
from dataclasses import dataclass, field

from visitant.config.settings import Settings
from visitant.engine import Engine
from visitant.live.camera import LiveCamera
from visitant.live.captures import Captures
from visitant.live.feed import Feed
from visitant.people.gallery import Enrolled
from visitant.store.records import Records


@dataclass(frozen=True, kw_only=True)
class Site:
    settings: Settings
    records: Records
    engine: Engine
    cameras: Mapping[str, LiveCamera]
    feed: Feed
    captures: Captures
    paused: Container[str]
    pause: Callable[[str, bool], None]
    enrolled: Callable[[], Enrolled]
    """What the engine's gallery was built from."""
    refresh: Callable[[], Awaitable[object]]
    """Returns once the running agent has taken up every change to the records."""
    problems: Callable[[], list[str]]
    models_turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Requests use the models one at a time, so that all of them together take one core at most."""
    frames_turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Likewise for turning frames into JPEGs, however many are watching."""
    upload_slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))
