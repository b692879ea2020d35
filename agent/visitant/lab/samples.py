"""Folders of people, as embedded faces with their labels."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from visitant.cores import usable_cores
from visitant.errors import VisitantError
from visitant.lab import degrade
from visitant.vision.align import align
from visitant.vision.boxes import centre
from visitant.vision.detector import Face
from visitant.vision.frame import BgrPixels, Image, Region
from visitant.vision.vision import CANDIDATE, Vision

PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".bmp"}
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Shot:
    """One photo of a person, or the frames of one video of them."""

    name: str
    paths: tuple[Path, ...]
    video: bool

    def rng(self, *keys: object) -> np.random.Generator:
        return seeded(*keys, self.name, self.paths[0].parent.name, self.paths[0].name)


@dataclass(frozen=True, eq=False)
class Sample:
    shot: Shot
    embedding: NDArray[np.float32]
    score: float
    """The detector's."""
    sharpness: float
    """The variance of the crop's Laplacian: an image score that needs no reference and knows no faces."""
    degraded: bool = False


def seeded(*keys: object) -> np.random.Generator:
    """The same numbers for the same keys, whatever else is drawn and in whichever thread."""
    return np.random.default_rng(list(hashlib.sha256(repr(keys).encode()).digest()))


def name_hash(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:4], "little")


def half_of(name: str) -> int:
    """Splits people in two by name alone, so that a person is on the same side in every set."""
    return name_hash(name) % 2


def with_progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    return track(items, doing, total, console=Console(stderr=True))


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], doing: str) -> list[Result]:
    pool = ThreadPoolExecutor(usable_cores())
    try:
        return list(with_progress(pool.map(work, items), doing, len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


def find_shots(folder: Path) -> list[Shot]:
    """FOLDER/<name>/<photo> and FOLDER/<name>/<video>/<frame>."""
    if not folder.is_dir():
        raise VisitantError(f"{folder} is not a folder")
    shots = []
    for person in sorted(path for path in folder.iterdir() if path.is_dir()):
        shots += [Shot(person.name, (photo,), False) for photo in _pictures(person.iterdir())]
        videos = (_pictures(video.iterdir()) for video in sorted(person.iterdir()) if video.is_dir())
        shots += [Shot(person.name, frames, True) for frames in videos if frames]
    return shots


def _pictures(paths: Iterable[Path]) -> tuple[Path, ...]:
    return tuple(sorted(path for path in paths if path.suffix.lower() in PICTURES and path.name[0] != "."))


def read_picture(path: Path) -> Image:
    image = cv2.imread(str(path))
    if image is None:
        raise VisitantError(f"{path} is not a readable picture")
    return image


def central_face(vision: Vision, image: Image) -> Face | None:
    """In a labelled picture, the label belongs to the face in the middle."""
    height, width = image.shape[:2]
    pixels = BgrPixels(image)
    spots = vision.search(pixels, Region(0, 0, width, height), 160 / max(width, height))
    faces = [spot for spot in spots if spot.score >= CANDIDATE]
    away = {
        face: abs(complex(*centre(face.box)) - complex(width, height) / 2) / face.box[3] for face in faces
    }
    face = min(faces, key=away.__getitem__, default=None)
    return vision.study(pixels, face) if face and away[face] < 1 else None


def _sample(vision: Vision, shot: Shot, image: Image, face: Face, degraded: bool) -> Sample:
    crop = align(BgrPixels(image), face)
    sharpness = float(cv2.Laplacian(crop[..., 1], cv2.CV_32F).var())
    embed = vision.embed if shot.video else vision.embed_both_ways  # as the agent does
    return Sample(shot, embed([crop])[0], face.score, sharpness, degraded)


def describe(vision: Vision, shot: Shot, change: Callable[[Image], Image] | None = None) -> list[Sample]:
    """A sample from each picture in which the face is found."""
    samples = []
    for path in shot.paths:
        image = change(read_picture(path)) if change else read_picture(path)
        if face := central_face(vision, image):
            samples.append(_sample(vision, shot, image, face, degraded=False))
    return samples


def describe_degraded(vision: Vision, shot: Shot, seed: int) -> list[Sample]:
    """A copy spoilt in one or two ways, the same in every frame, or else badly aligned."""
    rng = shot.rng(seed)
    ways = [
        (degrade.ALL[way], rng.random()) for way in rng.choice(len(degrade.ALL), rng.integers(1, 3), False)
    ]
    misaligned = rng.random() < 0.12
    samples = []
    for path in shot.paths:
        image = read_picture(path)
        for way, severity in () if misaligned else ways:
            image = way(image, severity, rng)
        if face := central_face(vision, image):
            if misaligned:
                error = rng.normal(0, face.box[3] * rng.uniform(0.03, 0.2), (5, 2)).astype(np.float32)
                face = replace(face, landmarks=face.landmarks + error)
            samples.append(_sample(vision, shot, image, face, degraded=True))
    return samples


def mixed_samples(vision: Vision, shots: Sequence[Shot], seed: int) -> list[Sample]:
    """Every picture, and a degraded copy of it for everyone who has a second shot to compare it with."""
    counts = Counter(shot.name for shot in shots)

    def both(shot: Shot) -> list[Sample]:
        return describe(vision, shot) + (
            describe_degraded(vision, shot, seed) if counts[shot.name] > 1 else []
        )

    return [sample for samples in in_parallel(both, shots, "Embedding faces") for sample in samples]
