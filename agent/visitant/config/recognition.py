"""Settings that shape what the pipeline looks at and how it decides."""

from typing import Annotated, Literal

from pydantic import Field

from visitant.config.section import Section

Device = Literal["auto", "cpu", "cuda"]
RuleName = Literal["adaptive_map", "map", "product", "ml", "medoid"]
DistanceName = Literal["euclidean", "kl", "chi2", "js"]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Recognition(Section):
    embedder: str = "sface"
    """An embedder's name in the manifest."""
    wrong_name_rate: float = Field(default=0.005, ge=0.0001, le=0.1)
    """The share of strangers' visits that may get a name. Lower is more cautious."""
    every_frame: bool = False
    """Embed every tracked face of every frame, not only where that can change a verdict."""
    rule: RuleName = "adaptive_map"
    distance: DistanceName = "euclidean"
    sharpness: float = Field(default=100, gt=0)
    """The paper's n."""
    regulariser: float = Field(default=7, ge=0)
    """The paper's lambda."""
    candidates: int = Field(default=64, ge=1)
    """The paper's M."""
    gate: bool = True
    """Leave out frames of low iconicity."""
    weights: Literal["iconicity", "paper", "equal"] = "iconicity"
    """How a visit's frames are pooled; `paper` is the first paper's quality pooling."""


class Zone(Section):
    """A polygon whose corners are fractions of the upright frame's width and height."""

    points: Annotated[tuple[tuple[Fraction, Fraction], ...], Field(min_length=3)]
    ignore: bool = False


class View(Section):
    """What matters in one camera's picture."""

    min_face: int | None = Field(default=None, ge=16)
    """The smallest face to follow, as its height in pixels. By default 40 in 1080p, and in proportion."""
    zones: dict[str, Zone] = Field(default_factory=dict)
    """Faces in a zone to ignore start no visit. With any zone to watch, nor do faces outside those."""
