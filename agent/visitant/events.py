"""What the agent tells the world. The JSON form of `Event` is the public contract."""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, PlainSerializer, WithJsonSchema

Verdict = Literal["known", "stranger", "uncertain"]
EventType = Literal["started", "decided", "revised", "ended"]
Reason = Literal["left", "camera_lost", "agent_stopped"]

_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def new_id(at: datetime) -> str:
    """A ULID: unique, and sorted by time as text."""
    number = max(0, int(at.timestamp() * 1000)) << 80 | secrets.randbits(80)
    return "".join(_CROCKFORD[number >> shift & 31] for shift in range(125, -1, -5))


def iso(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


Timestamp = Annotated[
    AwareDatetime,
    PlainSerializer(iso, when_used="json"),
    WithJsonSchema({"type": "string", "format": "date-time"}),
]


def _absent(value: Any) -> bool:
    return value is None


class _Message(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        serialize_by_alias=True,
        validate_by_name=True,
        use_attribute_docstrings=True,
    )


class Person(_Message):
    id: str
    name: str


class Previous(_Message):
    verdict: Verdict
    person: Person | None


class FrameCounts(_Message):
    seen: int
    """Analysed frames in which the face was found."""
    used: int
    """Those that passed the iconicity gate and count as evidence."""


class Event(_Message):
    """One step in a visit: one face, followed from when it appears on a camera until it leaves."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    id: str
    """Unique. Delivery is at least once, so drop repeats by it."""
    seq: int
    """Counts a camera's events, across restarts."""
    type: EventType
    time: Timestamp
    late: bool = False
    """True when sent more than 10 s after it happened."""
    agent: str
    camera: str
    visit: str
    since: Timestamp
    """When the face first appeared."""
    verdict: Verdict
    person: Person | None
    """Null unless the verdict is `known`."""
    confidence: float | None
    """The verdict's probability; null for `uncertain`."""
    box: tuple[int, int, int, int]
    """x, y, width and height in the source's pixels."""
    frame_size: tuple[int, int]
    zones: tuple[str, ...]
    frames: FrameCounts
    position: float | None = Field(default=None, exclude_if=_absent)
    """Seconds into the file; only in events from files."""
    previous: Previous | None = Field(default=None, exclude_if=_absent)
    """What was overturned; only in `revised`."""
    reason: Reason | None = Field(default=None, exclude_if=_absent)
    """Only in `ended`."""
