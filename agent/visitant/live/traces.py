"""The looks that one camera's pipeline took at each visit: for the console, and for the visit's picture."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from visitant.events import Event
from visitant.vision.frame import Image
from visitant.visits.observer import Look

FIRST_LOOKS, LATEST_LOOKS = 12, 20
"""A long visit keeps those that led to its verdict, and the newest."""
SHOWN_ENDED = 8
"""Visits that have ended and still have their looks. Older ones keep only their best picture."""
KEPT_ENDED = 200
"""Ended visits that keep even that picture."""
ENDED_SECONDS = 120
UNANNOUNCED_SECONDS = 10
THEIRS = 0.5
"""The probability from which a look is taken to show the leading person."""

WasForgotten = Callable[[str, datetime], bool]
"""Whether the person with that id was forgotten after that time."""


@dataclass(eq=False)
class Trace:
    began: datetime = field(default_factory=lambda: datetime.now(UTC))
    touched: float = field(default_factory=time.monotonic)
    event: Event | None = None
    """The newest. None until the visit is announced."""
    count: int = 0
    looks: dict[int, Look] = field(default_factory=dict)
    """By number, from 0."""
    best: dict[str | None, Look] = field(default_factory=dict)
    """By the id of the person whose evidence it was; under None, the best of all."""
    erased: bool = False

    @property
    def ended(self) -> bool:
        return self.event is not None and self.event.type == "ended"

    def add(self, look: Look) -> None:
        self.looks[self.count] = look
        if (middle := self.count - LATEST_LOOKS) >= FIRST_LOOKS:
            self.looks.pop(middle, None)
        self.count += 1
        leaders = [person.id for person, chance in look.leaders if look.kept and chance > THEIRS]
        for key in (None, *leaders):
            if key not in self.best or look.iconicity > self.best[key].iconicity:
                self.best[key] = look

    def forget(self, was_forgotten: WasForgotten) -> None:
        """A visit that showed them loses everything. Any other loses their name among its candidates."""
        looks = [*self.looks.values(), *self.best.values()]
        named = {person.id for look in looks for person, _ in look.leaders}
        if self.event and self.event.person:
            named.add(self.event.person.id)
        if not (gone := {each for each in named if was_forgotten(each, self.began)}):
            return
        if gone & self.best.keys() or (self.event and self.event.person and self.event.person.id in gone):
            self.looks, self.best, self.erased = {}, {}, True
            nameless = {"verdict": "uncertain", "person": None, "confidence": None}
            self.event = self.event and self.event.model_copy(update=nameless)
        self.looks = {number: _without(gone, look) for number, look in self.looks.items()}
        self.best = {key: _without(gone, look) for key, look in self.best.items()}


def _without(gone: set[str], look: Look) -> Look:
    return replace(look, leaders=tuple(each for each in look.leaders if each[0].id not in gone))


class Traces:
    """Safe to share between threads. Nothing here touches pixels, so the camera's thread never waits long."""

    def __init__(self) -> None:
        self._traces: dict[str, Trace] = {}
        self._lock = threading.Lock()

    def looked(self, look: Look) -> None:
        with self._lock:
            if not (trace := self._touch(look.visit)).erased:
                trace.add(look)

    def announced(self, event: Event) -> None:
        with self._lock:
            self._touch(event.visit).event = event.model_copy(update={"previous": None})

    def recent(self) -> list[Event]:
        """The newest event of each visit whose looks can be had, newest visit first."""
        with self._lock:
            shown = [each for each in self._traces.values() if not each.erased]
            going_on = [each for each in shown if not each.ended]
            events = [each.event for each in (*going_on, *_latest_ended(shown)[:SHOWN_ENDED]) if each.event]
        return sorted(events, key=lambda event: event.visit, reverse=True)

    def looks(self, visit: str) -> dict[int, Look] | None:
        with self._lock:
            trace = self._traces.get(visit)
            return dict(trace.looks) if trace else None

    def picture(self, event: Event, was_forgotten: WasForgotten) -> Image | None:
        """The visit's best face. With a name, only one that counted as evidence for that person."""
        with self._lock:
            if (trace := self._traces.get(event.visit)) is None:
                return None
            trace.forget(was_forgotten)  # or a forgotten face could pass as an uncertain one
            look = trace.best.get(event.person.id if event.person else None)
            return look.crop if look else None

    def tidy(self, was_forgotten: WasForgotten) -> None:
        now = time.monotonic()
        with self._lock:
            ended = _latest_ended(self._traces.values())
            for trace in ended[SHOWN_ENDED:]:
                trace.looks = {}
            surplus = set(ended[KEPT_ENDED:])
            for visit, trace in list(self._traces.items()):
                lifetime = ENDED_SECONDS if trace.ended else UNANNOUNCED_SECONDS
                expired = (trace.ended or trace.event is None) and now - trace.touched > lifetime
                if expired or trace in surplus:
                    del self._traces[visit]
                else:
                    trace.forget(was_forgotten)

    def _touch(self, visit: str) -> Trace:
        trace = self._traces.setdefault(visit, Trace())
        trace.touched = time.monotonic()
        return trace


def _latest_ended(traces: Iterable[Trace]) -> list[Trace]:
    return sorted((trace for trace in traces if trace.ended), key=lambda trace: -trace.touched)
