"""A connection that gives up on a frozen server. Its system still answers, so no TCP timeout notices."""

import time
from collections.abc import Generator
from typing import Any, TypeVar

import psycopg

PATIENCE = 15.0
"""Seconds. A server that works has cancelled the statement by then."""

Result = TypeVar("Result")
Steps = Generator[Any, Any, Result]


class WaryConnection(psycopg.Connection[Any]):
    extra_patience = 0.0

    def wait(self, gen: Steps[Result], *arguments: Any, **options: Any) -> Result:
        return super().wait(self._in_time(gen), *arguments, **options)

    def _in_time(self, steps: Steps[Result]) -> Steps[Result]:
        """psycopg resumes it several times a second, with nothing if the socket is not ready."""
        heard = time.monotonic()
        try:
            awaited = next(steps)
            while time.monotonic() - heard < PATIENCE + self.extra_patience:
                if ready := (yield awaited):
                    heard = time.monotonic()
                awaited = steps.send(ready)
        except StopIteration as done:
            result: Result = done.value
            return result
        self.close()
        raise psycopg.OperationalError("the server stopped answering")
