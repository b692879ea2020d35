"""The contract's topics. Pass `+` as an id to subscribe to all."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topics:
    prefix: str

    def event(self, camera: str) -> str:
        return f"{self.prefix}/camera/{camera}/event"

    def state(self, camera: str) -> str:
        return f"{self.prefix}/camera/{camera}/state"

    def status(self, agent: str) -> str:
        return f"{self.prefix}/agent/{agent}/status"

    def last_seen(self, person: str) -> str:
        return f"{self.prefix}/person/{person}/last_seen"


def id_in(topic: str) -> str:
    return topic.split("/")[-2]
