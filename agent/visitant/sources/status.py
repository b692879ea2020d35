"""What a camera's threads tell the rest of the agent. They write plain fields, which cost next to nothing."""

from collections import Counter
from dataclasses import dataclass, field

from visitant.sources.faults import Cause, SourceError


@dataclass(slots=True)
class CameraStatus:
    online: bool = False
    fault: SourceError | None = None
    """Why it is offline."""
    faults: Counter[Cause] = field(default_factory=Counter)
    read: int = 0
    """Frames received."""
    analysed: int = 0
    unanalysed: int = 0
    """Frames that were decoded but kept from the pipeline, to catch up."""
    undecoded: int = 0
    """Frames skipped on the way to a keyframe, because decoding itself could not keep up."""
    corrupt: int = 0
    lag: float = 0.0
    """Seconds that the latest frame waited."""
    busy_since: float | None = None
    """When, on the monotonic clock, work on the present frame began."""
