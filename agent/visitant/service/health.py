"""Whether the agent works, and whether it could deliver an event now."""

import asyncio
import time
from collections.abc import Mapping

from visitant.errors import VisitantError
from visitant.outputs.condition import Condition
from visitant.service.recorder import Recorder
from visitant.sources.status import CameraStatus

STUCK_AFTER = 10.0
"""Seconds on one frame."""
GRACE = 20.0
"""Seconds that the agent may stay unhealthy before it exits, for its supervisor to restart it."""


class Health:
    def __init__(self, cameras: Mapping[str, CameraStatus], recorder: Recorder, broker: Condition) -> None:
        self._cameras = cameras
        self._recorder = recorder
        self._broker = broker

    def unhealthy(self) -> list[str]:
        now = time.monotonic()
        problems = [
            f"recognition is stuck on camera {name}"
            for name, status in self._cameras.items()
            if now - (status.busy_since or now) > STUCK_AFTER
        ]
        if self._recorder.overflowing:
            problems.append("too many events are waiting for the journal")
        return problems

    def unready(self) -> list[str]:
        problems = self.unhealthy()
        if not self._broker.up:
            problems.append("the broker is not connected")
        if not self._recorder.chore.condition.up:
            problems.append("the journal cannot be written")
        return problems

    async def watch(self) -> None:
        """Raises once the agent has been unhealthy for too long."""
        condition, healthy_at = Condition("the agent"), time.monotonic()
        while True:
            await asyncio.sleep(1)
            if problems := "; ".join(self.unhealthy()):
                condition.failed(problems)
                if time.monotonic() - healthy_at > GRACE:
                    raise VisitantError(f"giving up, because {problems}")
            else:
                condition.worked()
                healthy_at = time.monotonic()
