"""Who is in one picture."""

from fastapi import APIRouter

from visitant.errors import VisitantError
from visitant.events import Person, Verdict
from visitant.live.jpeg import jpeg
from visitant.people.files import File, Unusable
from visitant.people.identifying import Identified, identify
from visitant.web.api.common import Model, TheSite, data_url, with_models
from visitant.web.api.uploads import UPLOAD, PhotoUpload

router = APIRouter()


class Face(Model):
    box: tuple[int, int, int, int]
    """x, y, width and height in the upright picture."""
    verdict: Verdict
    person: Person | None
    confidence: float | None
    iconicity: float
    picture: str | None
    """The aligned face as a data URL, if `pictures` was asked for."""


class Faces(Model):
    size: tuple[int, int]
    faces: list[Face]
    """From left to right."""


def _face(face: Identified, with_picture: bool) -> Face:
    return Face(
        box=face.portrait.box,
        verdict=face.judgement.verdict,
        person=face.judgement.person,
        confidence=face.judgement.confidence,
        iconicity=face.iconicity,
        picture=data_url(jpeg(face.portrait.crop)) if with_picture else None,
    )


@router.post("/identify", openapi_extra=UPLOAD)
async def identify_picture(site: TheSite, body: PhotoUpload, pictures: bool = False) -> Faces:
    """Nothing is stored or published. A read-only token will do."""
    try:
        faces, size = await with_models(site, lambda: identify(site.engine, File("upload", body)))
    except Unusable as error:
        raise VisitantError(f"The upload is {error}.") from None
    return Faces(size=size, faces=[_face(face, pictures) for face in faces])
