"""How many cores this process may use, which in a container is often fewer than the machine has."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """Of its control group (version 2) and of those above it."""
    with suppress(OSError):
        group = Path((root / "proc/self/cgroup").read_text().rpartition("0::/")[2].strip())
        for each in (group, *group.parents):
            with suppress(OSError, ValueError):  # with no limit, the file is absent or says "max"
                quota, period = map(int, (root / "sys/fs/cgroup" / each / "cpu.max").read_text().split())
                yield quota / period
