"""Keeps glibc from holding on to freed memory, which would make a long-lived process grow."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before any thread starts. glibc cannot be made to return the end of a thread's own heap."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def return_free_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
