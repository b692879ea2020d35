"""glibc keeps freed memory for each thread, so a process whose decoders come and go would slowly grow."""

import ctypes
import sys

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def return_free_memory() -> None:
    if _trim:
        _trim(0)
