"""Waiting for conditions, with deadlines that only a real failure reaches."""

import socket
import time

DEADLINE = 60


def until(condition, what="the condition"):
    """The first true value of `condition`. `what` may be a function, which is called on failure."""
    end = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < end, f"gave up waiting for {what() if callable(what) else what}"
        time.sleep(0.03)
    return value


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
