"""What the retained topics should hold, against what the broker is known to hold."""

from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from visitant.config.settings import Settings
from visitant.events import Timestamp
from visitant.outputs.topics import Topics, id_in
from visitant.sources.status import CameraStatus
from visitant.store.journal import Journal

_VISIT_FIELDS = {"visit", "since", "verdict", "person", "confidence", "box", "zones"}


class CameraState(BaseModel):
    agent: str
    time: Timestamp
    status: Literal["online", "offline", "paused"]
    visits: list[dict[str, Any]]


class LastSeen(BaseModel):
    camera: str
    time: Timestamp


class Retained:
    """Lasts for one connection, since a broker that restarts may hold anything or nothing.

    The methods give payloads by topic, to be published; an empty one clears its topic. They block.
    """

    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        cameras: Mapping[str, CameraStatus],
        paused: Container[str],
    ) -> None:
        self._agent = settings.agent
        self._topics = Topics(settings.mqtt.prefix)
        self._lifetime = timedelta(days=settings.history.days)
        self._journal = journal
        self._cameras = cameras
        self._paused = paused
        self._states: dict[str, object] = {}
        self._held: dict[str, LastSeen] = {}

    @property
    def subscriptions(self) -> list[str]:
        """A forgotten person's id is stored nowhere, so only the broker can say which topics to clear."""
        return [self._topics.last_seen("+"), self._topics.state("+")]

    def heard(self, messages: Mapping[str, bytes]) -> dict[str, str]:
        """Notes what the broker holds, and clears the state of cameras that this agent no longer has."""
        leftovers = {}
        for topic, payload in messages.items():
            name = id_in(topic)
            with suppress(ValidationError):  # it was cleared, or another program wrote it
                if topic == self._topics.last_seen(name):
                    self._held.pop(name, None)
                    self._held[name] = LastSeen.model_validate_json(payload)
                elif (
                    name not in self._cameras
                    and CameraState.model_validate_json(payload).agent == self._agent
                ):
                    leftovers[topic] = ""
        return leftovers

    def camera_states(self) -> dict[str, str]:
        in_view: dict[str, list[dict[str, Any]]] = {}
        for event in self._journal.visits.open():
            in_view.setdefault(event.camera, []).append(event.model_dump(mode="json", include=_VISIT_FIELDS))
        changes = {}
        for name, camera in self._cameras.items():
            state = CameraState(
                agent=self._agent,
                time=datetime.now(UTC),
                status="paused" if name in self._paused else "online" if camera.online else "offline",
                visits=in_view.get(name, []),
            )
            if self._states.get(name) != (content := (state.status, state.visits)):
                self._states[name] = content
                changes[self._topics.state(name)] = state.model_dump_json()
        return changes

    def last_seen(self, people: Collection[str] | None) -> dict[str, str]:
        """For those people, or for everyone. The newest sighting wins, whichever agent made it."""
        ours = {
            person: LastSeen(camera=sighting.camera, time=sighting.time)
            for person, sighting in self._journal.visits.last_seen(people).items()
        }
        changes = {}
        for person in ours.keys() | self._held.keys() if people is None else people:
            held = self._held.get(person)
            # For this agent's own cameras the journal has the last word, which takes back a revised name.
            theirs = held if held and held.camera not in self._cameras else None
            valid = [seen for seen in (theirs, ours.get(person)) if seen and self._is_valid(person, seen)]
            newest = max(valid, key=lambda seen: seen.time, default=None)
            if newest != held:
                changes[self._topics.last_seen(person)] = newest.model_dump_json() if newest else ""
        self.heard({topic: payload.encode() for topic, payload in changes.items()})
        return changes

    def _is_valid(self, person: str, seen: LastSeen) -> bool:
        expired = seen.time < datetime.now(UTC) - self._lifetime
        return not expired and not self._journal.forgetting.covers(person, seen.time)
