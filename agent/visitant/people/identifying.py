"""Who is in one picture. Nothing is stored."""

from dataclasses import dataclass, replace

from visitant.engine import Engine
from visitant.identity.verdict import UNCERTAIN, Judgement
from visitant.people.faces import faces_in
from visitant.people.files import File
from visitant.vision.vision import Portrait


@dataclass(frozen=True)
class Identified:
    portrait: Portrait
    iconicity: float
    judgement: Judgement


def identify(engine: Engine, file: File) -> tuple[list[Identified], tuple[int, int]]:
    """The faces from left to right, and the upright picture's size. One name is never on two faces."""
    with file.open() as stream:
        portraits, size = faces_in(engine, stream)
    descriptors = engine.describe([portrait.crop for portrait in portraits])
    faces = [
        Identified(portrait, descriptor.iconicity, engine.identify(descriptor))
        for portrait, descriptor in zip(portraits, descriptors, strict=True)
    ]
    rising = sorted(faces, key=lambda face: (face.judgement.confidence or 0, face.iconicity))
    claims = {face.judgement.person: face for face in rising if face.judgement.person}
    return [
        replace(face, judgement=UNCERTAIN)
        if face.judgement.person and claims[face.judgement.person] is not face
        else face
        for face in faces
    ], size
