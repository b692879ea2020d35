"""Enrolled photos: adding, showing and removing them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Response
from pydantic import Field

from visitant.errors import VisitantError
from visitant.events import Person
from visitant.people import editing, lookup
from visitant.people.enrolment import Examined, admit, examine
from visitant.people.files import File
from visitant.people.names import clean_id, clean_name
from visitant.store.tokens import Token
from visitant.web.api.common import MAX_NUMBER, Caller, Model, TheSite, change
from visitant.web.api.uploads import UPLOAD, PhotoUpload
from visitant.web.site import Site

router = APIRouter(prefix="/photos")

PhotoId = Annotated[int, Path(ge=1, le=MAX_NUMBER)]


class Whom(Model):
    name: str | None = None
    """As for `visitant enroll --name`: the person of that name, who is added if there is none."""
    id: str | None = None
    """Alone, someone who is enrolled. With `name`, as for `--id`."""
    new: bool = False
    """With `name` alone: add a person even if someone has that name."""


class PhotoOf(Whom):
    face: int | None = Field(default=None, ge=1)
    """Which face of a group, from 1 at the left, as /identify lists them."""


class Enrolled(Model):
    person: Person
    status: Literal["enrolled", "already enrolled"]
    photos: list[int]


def enrol_examined(site: Site, caller: Token, whom: Whom, examined: Examined) -> Enrolled:
    records, person_id = site.records, whom.id
    with records.transaction():
        if whom.name is not None:
            name = clean_name(whom.name)
            person_id = person_id or (lookup.unused_id(records, name) if whom.new else None)
        elif person_id:
            name = lookup.require(records, clean_id(person_id)).name
        else:
            raise VisitantError("Say who it is, with a name or an id.")
        enrolment = admit(records, site.engine.model, name, person_id, [examined], caller.id)
        (outcome,) = enrolment.outcomes
        if outcome.status == "left out" or enrolment.person_id is None:
            raise VisitantError(f"Left out: {outcome.reason}.")
        person = lookup.require(records, enrolment.person_id)
    return Enrolled(
        person=Person(id=person.id, name=person.name), status=outcome.status, photos=list(outcome.photo_ids)
    )


@router.post("", openapi_extra=UPLOAD)
async def enroll(
    site: TheSite, caller: Caller, whom: Annotated[PhotoOf, Query()], body: PhotoUpload
) -> Enrolled:
    """Enrols one photo or short video."""
    file = File("upload", body, whom.face)
    return await change(
        site, lambda: enrol_examined(site, caller, whom, examine(site.records, site.engine, file))
    )


@router.get("/{photo_id}", response_class=Response, responses={200: {"content": {"image/png": {}}}})
def get_photo(site: TheSite, photo_id: PhotoId) -> Response:
    """The aligned face, which is all that is kept of a photo."""
    if (crop := site.records.photos.crops([photo_id]).get(photo_id)) is None:
        raise lookup.NotFound(f"There is no photo number {photo_id}.")
    return Response(crop.png, media_type="image/png")


@router.delete("/{photo_id}", status_code=204)
async def remove_photo(site: TheSite, caller: Caller, photo_id: PhotoId) -> None:
    await change(site, lambda: editing.remove_photo(site.records, photo_id, caller.id))
