"""Work that is done again and again, and tried again when it fails."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from visitant.errors import VisitantError
from visitant.outputs.condition import Condition

RETRY_SECONDS = 1.0


def from_any_thread(callback: Callable[[], object]) -> Callable[[], None]:
    """A function that has the running loop call `callback`. Once the loop has closed, it does nothing."""
    loop = asyncio.get_running_loop()

    def call() -> None:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(callback)

    return call


class Chore:
    """Runs `step` at the start, when woken, and at least every `interval` seconds."""

    def __init__(self, name: str, step: Callable[[], Awaitable[None]], interval: float | None = None) -> None:
        self.condition = Condition(name)
        self._step = step
        self._interval = interval
        self._woken = asyncio.Event()
        self._turn = asyncio.Lock()

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            if await self.once():
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._interval):
                        await self._woken.wait()
            else:
                await asyncio.sleep(RETRY_SECONDS)

    async def once(self) -> bool:
        """Whether it worked. Two steps never overlap."""
        async with self._turn:
            try:
                await self._step()
            except VisitantError as error:
                self.condition.failed(str(error))
            else:
                self.condition.worked()
            return self.condition.up
