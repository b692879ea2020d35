"""Whether something that the agent depends on works, for the log, the metrics and /readyz."""

import logging
from collections import Counter

log = logging.getLogger(__name__)


class Condition:
    """Logs each change once, however often the same attempt fails."""

    def __init__(self, name: str, *, up: bool = True) -> None:
        self.name = name
        self.up = up
        self.faults: Counter[str] = Counter()
        self._problem = ""

    def worked(self) -> None:
        if not self.up:
            log.info("%s: working", self.name)
        self.up, self._problem = True, ""

    def failed(self, problem: str, cause: str = "error") -> None:
        if problem != self._problem:
            log.warning("%s: %s", self.name, problem)
        self.up, self._problem = False, problem
        self.faults[cause] += 1
