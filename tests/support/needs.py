"""What a test needs from the machine. Without it, CI fails and a user's run skips."""

import os
import random
import shutil
import socket
from contextlib import ExitStack, suppress
from itertools import cycle, product

import pytest

# Below the range from which the system gives ports to clients, and apart for each of pytest's workers.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) % 8
_OURS = range(12_000 + 2 * _WORKER, 32_000, 16)
_PORTS = cycle(random.sample(_OURS, len(_OURS)))


def lacking(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"needs {what}")


def program(name, *folders):
    """The path of an installed program."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, folders)])
    return shutil.which(name, path=path) or lacking(f"the program {name}")


def free_port():
    """Even, and free for TCP and UDP together with the next, as RTP needs."""
    while True:
        port = next(_PORTS)
        with suppress(OSError), ExitStack() as probes:
            for kind, number in product((socket.SOCK_STREAM, socket.SOCK_DGRAM), (port, port + 1)):
                probes.enter_context(socket.socket(type=kind)).bind(("127.0.0.1", number))
            return port
