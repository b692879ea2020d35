"""How the outside sees into a pipeline: metrics, the console and history all listen here."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal

from visitant.events import Person, Verdict
from visitant.vision.frame import Image

Stage = Literal["motion", "detect", "embed", "posterior"]
Outcome = Literal["kept", "low_iconicity", "too_small", "too_turned", "someone_else"]


@dataclass(frozen=True, slots=True)
class Look:
    """One embedded face of one frame, and what its visit believed afterwards."""

    visit: str
    """The visit's id. It may not have been announced yet, and may never be."""
    time: float
    crop: Image
    """The aligned face, 112 x 112."""
    iconicity: float
    kept: bool
    """Whether the gate let it count."""
    leaders: tuple[tuple[Person, float], ...]
    """The few likeliest people, with their probabilities."""
    stranger: float
    """The probability that it is nobody who is enrolled."""


@dataclass(frozen=True, slots=True)
class InView:
    """An announced visit whose face is in view now."""

    visit: str
    verdict: Verdict
    person: Person | None
    confidence: float | None
    box: tuple[int, int, int, int]
    zones: tuple[str, ...]


class Observer:
    """Ignores everything; override what you need. Called on the pipeline's thread, so be quick."""

    def stage(self, stage: Stage) -> AbstractContextManager[object]:
        return nullcontext()

    def gated(self, outcome: Outcome) -> None:
        """A face that the pipeline wanted to use was kept, or was left out for this reason."""

    def looked(self, look: Look) -> None:
        """A face was embedded."""
