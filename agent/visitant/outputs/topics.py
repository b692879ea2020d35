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

    def verdict(self, camera: str) -> str:
        """This and the next two are for Home Assistant."""
        return f"{self.prefix}/camera/{camera}/verdict"

    def picture(self, camera: str) -> str:
        return f"{self.prefix}/camera/{camera}/picture"

    def pause(self, camera: str) -> str:
        return f"{self.prefix}/camera/{camera}/pause"


def id_in(topic: str) -> str:
    return topic.rpartition("/")[0].rpartition("/")[2]
