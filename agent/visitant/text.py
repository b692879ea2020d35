"""Text that others chose, made safe to show."""

import json

_PART_OF_NAMES = "\u00a0\u200c\u200d"
"""The no-break space, and the joiners that Persian, Indic scripts and emoji are spelled with."""


def printable(text: str) -> str:
    """It cannot steer a terminal. The escapes are JSON's, so a line of JSON keeps its meaning."""
    return "".join(c if c.isprintable() or c in _PART_OF_NAMES else json.dumps(c)[1:-1] for c in text)
