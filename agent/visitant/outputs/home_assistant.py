"""What to publish for Home Assistant, and what to do about what it publishes."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime

from visitant.config.pictures import allows
from visitant.config.settings import Settings
from visitant.delivery import is_late
from visitant.events import Event, iso
from visitant.identity.gallery import Member
from visitant.live.jpeg import jpeg
from visitant.outputs.discovery import Discovery
from visitant.outputs.topics import Topics, id_in
from visitant.store.journal.forgetting import Forgetting
from visitant.vision.frame import Image

_EVER = datetime.min.replace(tzinfo=UTC)


class HomeAssistant:
    """It works when turned off too: then it wants no entities, and so removes those left from before."""

    def __init__(
        self,
        settings: Settings,
        forgetting: Forgetting,
        people: Callable[[], Sequence[Member]],
        picture: Callable[[Event], Image | None],
        pause: Callable[[str, bool], None],
    ) -> None:
        self._settings = settings.home_assistant
        self._forgetting = forgetting
        self._people = people
        self._picture = picture
        self._pause = pause
        self._cameras = [camera.id for camera in settings.cameras]
        self._topics = Topics(settings.mqtt.prefix)
        self._discovery = Discovery(settings)
        self.birth = f"{self._settings.discovery_prefix}/status"
        switched = self._cameras if self._settings.enabled and self._settings.pause_switch else []
        self._switches = {self._topics.pause(camera): camera for camera in switched}
        self._described: Sequence[Member] | None = None
        self._wanted: dict[str, str] = {}
        self._sent: dict[str, str] = {}
        self._held: dict[str, bool] = {}
        """The discovery topics on the broker, and whether this agent wrote them."""

    @property
    def subscriptions(self) -> list[str]:
        return [self._discovery.topic("+"), *self._switches, *[self.birth] * self._settings.enabled]

    def connected(self) -> None:
        """A broker that restarts may hold anything or nothing."""
        self._sent, self._held = {}, {}

    def heard(self, topic: str, payload: bytes, retained: bool) -> bool:
        """On the loop. Whether the message was one for it."""
        if topic in self._switches:
            if not retained and payload in (b"ON", b"OFF"):  # a retained command is an old one
                self._pause(self._switches[topic], payload == b"ON")
        elif topic == self.birth:
            if payload == b"online" and not retained:
                self._sent = {}
        elif topic != self._discovery.topic(id_in(topic)):
            return False
        elif payload:
            self._held[topic] = json.dumps(self._discovery.agent_status).encode() in payload
        else:
            self._held.pop(topic, None)
        return True

    def describe(self) -> None:
        """Works out the entities, if the people have changed. It blocks when they are many."""
        if self._settings.enabled and (people := self._people()) is not self._described:
            configs = [self._discovery.camera(camera) for camera in self._cameras]
            configs += [self._discovery.person(each.id, each.name) for each in people if not each.ignored]
            self._wanted = {topic: payload for config in configs for topic, payload in config.items()}
            self._described = people

    def changes(self) -> dict[str, str]:
        """On the loop. Retained payloads by topic; an empty one removes its entities."""
        changes = {topic: config for topic, config in self._wanted.items() if self._sent.get(topic) != config}
        for topic in (self._held.keys() | self._sent.keys()) - self._wanted.keys():
            kind, _, name = id_in(topic).partition("_")
            if self._held.get(topic, True) or (kind == "person" and self._forgetting.covers(name, _EVER)):
                changes[topic] = ""
                self._held.pop(topic, None)
        self._sent = self._wanted
        return changes

    def verdicts(self, events: Iterable[Event]) -> Iterator[tuple[str, str | bytes]]:
        """Messages that fire the event entities, each after its picture. Never retain or repeat them."""
        for event in filter(_is_news, events if self._settings.enabled else ()):
            if allows(self._settings.pictures, event.verdict) and (crop := self._picture(event)) is not None:
                yield self._topics.picture(event.camera), jpeg(crop)
            message = {
                "event_type": event.verdict,
                "person_id": event.person and event.person.id,
                "name": event.person and event.person.name,
                "confidence": event.confidence,
                "zones": event.zones,
                "visit": event.visit,
                "time": iso(event.time),
            }
            yield self._topics.verdict(event.camera), json.dumps(message)


def _is_news(event: Event) -> bool:
    left_unrecognised = event.reason == "left" and event.verdict == "uncertain"
    return (event.type in ("decided", "revised") or left_unrecognised) and not is_late(event)
