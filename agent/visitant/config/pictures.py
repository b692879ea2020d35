"""Whose visits may leave a picture behind."""

from typing import Literal

Pictures = Literal["none", "known", "all"]


def allows(pictures: Pictures, verdict: str) -> bool:
    return pictures == "all" or pictures == verdict
