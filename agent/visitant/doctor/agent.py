"""The HTTP port, and any agent that is running on the same state."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

import httpx

from visitant.config.settings import Settings
from visitant.errors import VisitantError
from visitant.service.lock import is_held
from visitant.web.server import listen_on


@dataclass
class Neighbour:
    running: bool
    """Whether an agent holds the state folder."""
    answers: bool = False
    """Whether it is at the configured address, and so is the agent that these settings describe."""
    problems: list[str] = field(default_factory=list)
    metrics: str = ""

    @classmethod
    def find(cls, settings: Settings) -> Self:
        if not is_held(settings.state):
            return cls(running=False)
        client = httpx.Client(base_url=f"http://{settings.listen}", timeout=10, trust_env=False)
        with client, suppress(httpx.HTTPError, ValueError, KeyError, TypeError):
            return cls(True, True, client.get("/readyz").json()["problems"], client.get("/metrics").text)
        return cls(running=True)

    def has_video_from(self, camera: str) -> bool:
        return f'visitant_camera_up{{camera="{camera}"}} 1' in self.metrics


def check_agent(settings: Settings, neighbour: Neighbour) -> str:
    if not neighbour.running:
        return f"none is running on {settings.state}"
    if not neighbour.answers:
        raise VisitantError(
            f"another agent is running on {settings.state}, and does not answer at {settings.listen}; "
            "stop it, give a second one its own VISITANT_STATE, or check that one with its --listen"
        )
    if neighbour.problems:
        raise VisitantError(f"it is running, but {' and '.join(neighbour.problems)}; its log says why")
    return f"it is running on {settings.state}, and is ready; a second one needs its own VISITANT_STATE"


def check_port(settings: Settings, neighbour: Neighbour) -> str:
    if neighbour.answers:
        return f"the running agent is at http://{settings.listen}"
    listen_on(settings.listen).close()
    return f"{settings.listen} is free"
