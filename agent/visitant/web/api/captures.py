"""Enrolment from a camera: begin with a visit, take looks at it, then enrol what was kept."""

from fastapi import APIRouter
from pydantic import Field

from visitant.errors import VisitantError
from visitant.events import Person
from visitant.live.captures import Advice
from visitant.live.jpeg import jpeg
from visitant.people import crops, lookup
from visitant.people.enrolment import Examined
from visitant.people.selection import KEEP
from visitant.web.api.cameras import TheCamera
from visitant.web.api.common import ID, Caller, Model, PathId, TheSite, change, data_url, with_models
from visitant.web.api.photos import Enrolled, Whom, enrol_examined

router = APIRouter()


class Choice(Model):
    visit: str = Field(pattern=ID)


class Begun(Model):
    id: str


class Kept(Model):
    iconicity: float
    picture: str


class Progress(Model):
    advice: Advice
    iconicity: float | None
    """Of this look."""
    resembles: Person | None
    """Whom the gallery already takes this face for."""
    kept: list[Kept]
    wanted: int


@router.post("/cameras/{camera_id}/captures", status_code=201)
async def begin_capture(site: TheSite, camera: TheCamera, choice: Choice) -> Begun:
    """Nothing is stored until it is enrolled. It is dropped after five minutes without a request."""
    if not any(event.visit == choice.visit and event.type != "ended" for event in camera.traces.recent()):
        raise lookup.NotFound("That face has left the picture. Pick one that is in view.")
    return Begun(id=site.captures.begin(camera.settings.id, choice.visit).id)


@router.post("/captures/{capture_id}/look")
async def take_look(site: TheSite, capture_id: PathId) -> Progress:
    """Looks at the face in the latest frame. Call it a few times a second."""
    capture = site.captures.get(capture_id)
    sight = await site.cameras[capture.camera].tap.next_sight(capture.latest_sight, 1.0)

    def look() -> Progress:
        advice = capture.look(site.engine, sight)
        kept = [
            Kept(iconicity=each.descriptor.iconicity, picture=data_url(jpeg(crops.decode(each.crop.png))))
            for each in capture.kept
        ]
        return Progress(
            advice=advice, iconicity=capture.iconicity, resembles=capture.resembles, kept=kept, wanted=KEEP
        )

    return await with_models(site, look)


@router.post("/captures/{capture_id}/enroll")
async def enroll_capture(site: TheSite, caller: Caller, capture_id: PathId, whom: Whom) -> Enrolled:
    if not (kept := site.captures.get(capture_id).kept):
        raise VisitantError("No frame has been good enough yet.")
    enrolled = await change(site, lambda: enrol_examined(site, caller, whom, Examined("camera", kept)))
    site.captures.end(capture_id)
    return enrolled


@router.delete("/captures/{capture_id}", status_code=204)
async def drop_capture(site: TheSite, capture_id: PathId) -> None:
    site.captures.end(capture_id)
