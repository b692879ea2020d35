"""Keeps one large upload from leaving the agent larger for good."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before any thread starts. glibc cannot be made to return the end of a thread's own heap."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
