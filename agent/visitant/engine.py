"""The loaded models and the current gallery, shared by every camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from visitant.config.recognition import View
from visitant.config.settings import Settings
from visitant.errors import VisitantError
from visitant.identity.evidence import GATE, Evidence
from visitant.identity.fit import Fit
from visitant.identity.gallery import Gallery, Member
from visitant.identity.vectors import Floats, Indices, unit
from visitant.identity.verdict import Judgement, judge
from visitant.vision.frame import Image
from visitant.vision.loading import load_vision
from visitant.vision.manifest import SHIPPED, read_manifest
from visitant.vision.vision import Portrait, Vision
from visitant.visits.announcer import Announcer
from visitant.visits.observer import Observer
from visitant.visits.pipeline import Pipeline

CHUNK = 256
"""Faces per call to the twin, which bounds its memory."""


@dataclass(frozen=True, slots=True)
class Descriptor:
    embedding: Floats
    iconicity: float


class Engine:
    def __init__(self, vision: Vision, model: str, fit: Fit, settings: Settings) -> None:
        self.vision = vision
        self.device = vision.device
        self.model = model
        """Names the embedder's exact weights. Embeddings of different models must never meet."""
        self.fit = fit
        self.same_person = fit.thresholds.same_person
        self._settings = settings
        self.gallery = self.build_gallery([], np.empty(0), np.empty(0, np.intp))
        """Assign another at any time; each pipeline takes it up at its next frame."""

    @classmethod
    def load(cls, settings: Settings) -> "Engine":
        vision, model = load_models(settings)
        return cls(vision, model, read_fit(settings, model), settings)

    def with_recognition(self, **changes: object) -> "Engine":
        """The same models under other recognition settings, with nobody enrolled."""
        return Engine(self.vision, self.model, self.fit, with_recognition(self._settings, **changes))

    def pipeline(self, camera: str, view: View | None = None, observer: Observer | None = None) -> Pipeline:
        announcer = Announcer(self._settings.agent, camera)
        return Pipeline(
            self.vision,
            lambda: self.gallery,
            announcer,
            view or View(),
            Observer() if observer is None else observer,
        )

    def portraits(self, image: Image) -> list[Portrait]:
        return self.vision.portraits(image)

    def describe(self, crops: Sequence[Image]) -> list[Descriptor]:
        if not len(crops):
            return []
        embeddings = self.vision.embed_both_ways(crops)
        return [
            Descriptor(embeddings[at], float(score)) for at, score in enumerate(self.iconicity(embeddings))
        ]

    def iconicity(self, embeddings: Floats) -> Floats:
        chunks = [self.fit.twin(embeddings[at : at + CHUNK]) for at in range(0, len(embeddings), CHUNK)]
        return np.concatenate([np.empty(0, np.float32), *chunks])

    def poor(self, descriptor: Descriptor) -> bool:
        return descriptor.iconicity < GATE

    def build_gallery(self, members: Sequence[Member], embeddings: Floats, owners: Indices) -> Gallery:
        """`owners` holds each embedding's index in `members`."""
        embeddings = np.asarray(embeddings, np.float32).reshape(-1, self.fit.dimension)
        owners, settings = np.asarray(owners, np.intp), self._settings.recognition
        return Gallery(members, embeddings, self.iconicity(embeddings), owners, self.fit, settings)

    def identify(self, descriptor: Descriptor) -> Judgement:
        """The verdict on a single face."""
        evidence = Evidence(self.gallery)
        if not self.poor(descriptor):
            evidence.add(unit(descriptor.embedding), descriptor.iconicity)
        return judge(evidence)


def with_recognition(settings: Settings, **changes: object) -> Settings:
    return settings.model_copy(update={"recognition": settings.recognition.model_copy(update=changes)})


def load_models(settings: Settings) -> tuple[Vision, str]:
    manifest, name = read_manifest(settings.models), settings.recognition.embedder
    embedder = manifest.embedder(name)
    return load_vision(
        manifest.detector, embedder, settings.models, settings.device
    ), f"{name}-{embedder.sha256[:8]}"


def trained_folder(settings: Settings) -> Path:
    return settings.state / "models"


def read_fit(settings: Settings, model: str) -> Fit:
    """What was trained here, else what lies with the user's models, else what we ship."""
    for folder in filter(None, [trained_folder(settings), settings.models, SHIPPED]):
        path = folder / f"{model}.npz"
        try:
            with np.load(path) as arrays:
                return Fit.from_arrays(arrays)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise VisitantError(f"{path} cannot be read ({error}). Delete it, or train it again.") from None
    name = settings.recognition.embedder
    raise VisitantError(
        f"the embedder {name} has no iconicity twin or calibration, so its verdicts would mean nothing. "
        f"Fit them on folders of people: visitant train --embedder {name} FOLDER..."
    )
