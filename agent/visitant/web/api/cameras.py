"""Cameras: their state, what they see now, and why a visit got its verdict."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from fastapi.concurrency import run_in_threadpool

from visitant.events import Event, Person
from visitant.live.camera import LiveCamera
from visitant.live.jpeg import frame_jpeg, jpeg
from visitant.people.lookup import NotFound
from visitant.visits.observer import InView
from visitant.web.api.common import Model, PathId, TheSite, data_url
from visitant.web.site import Site

router = APIRouter(prefix="/cameras")

_FRAME_WAIT = 1.0


class Camera(Model):
    id: str
    source: str
    """With no login and no path."""
    status: Literal["online", "offline", "paused"]
    fault: str | None
    """Why it is offline, in plain words."""


class Pause(Model):
    paused: bool


class Frame(Model):
    number: int
    size: tuple[int, int]
    """Of the source, in whose pixels the boxes are."""
    picture: str
    """A JPEG, as a data URL."""
    faces: list[InView]


class Live(Model):
    camera: Camera
    frame: Frame | None
    """Null when none came within a second."""
    visits: list[Event]
    """The newest event of each visit that is going on or has just ended."""


class Candidate(Model):
    person: Person
    probability: float


class Look(Model):
    number: int
    seconds: float
    """Since the first look."""
    iconicity: float
    kept: bool
    """Whether the gate let it count."""
    candidates: list[Candidate]
    stranger: float
    picture: str


async def _camera(camera_id: PathId, site: TheSite) -> LiveCamera:
    if camera_id not in site.cameras:
        raise NotFound(f'This agent has no camera "{camera_id}".')
    return site.cameras[camera_id]


TheCamera = Annotated[LiveCamera, Depends(_camera)]


def _described(site: Site, camera: LiveCamera) -> Camera:
    settings, status = camera.settings, camera.status
    paused, fault = settings.id in site.paused, status.fault
    return Camera(
        id=settings.id,
        source=str(settings.url),
        status="paused" if paused else "online" if status.online else "offline",
        fault=str(fault) if fault and not paused else None,
    )


@router.get("")
async def list_cameras(site: TheSite) -> list[Camera]:
    return [_described(site, camera) for camera in site.cameras.values()]


@router.patch("/{camera_id}")
async def pause_camera(site: TheSite, camera: TheCamera, wanted: Pause) -> Camera:
    """A paused camera's stream is closed, also after a restart."""
    site.pause(camera.settings.id, wanted.paused)
    return _described(site, camera)


@router.get("/{camera_id}/live")
async def watch_camera(
    site: TheSite,
    camera: TheCamera,
    after: Annotated[int | None, Query(description="Wait for another frame than this number.")] = None,
    size: Annotated[int, Query(ge=64, le=1920, description="Most pixels on the longer side.")] = 960,
) -> Live:
    """The latest frame with its faces. Ask again for the next: nothing is queued for a slow viewer."""
    frame = None
    if camera.status.online and (sight := await camera.tap.next_sight(after, _FRAME_WAIT)):
        async with site.frames_turn:
            picture = await run_in_threadpool(partial(frame_jpeg, sight.pixels, size))
        frame = Frame(
            number=sight.number, size=sight.pixels.size, picture=data_url(picture), faces=sight.faces
        )
    return Live(camera=_described(site, camera), frame=frame, visits=camera.traces.recent())


@router.get("/{camera_id}/visits/{visit_id}/looks")
def list_looks(camera: TheCamera, visit_id: PathId, after: int = -1) -> list[Look]:
    """Each face that was embedded, and what was believed afterwards. Held for two minutes past the visit."""
    if (looks := camera.traces.looks(visit_id)) is None:
        raise NotFound("That visit's frames are no longer held.")
    start = min((look.time for look in looks.values()), default=0)
    return [
        Look(
            number=number,
            seconds=look.time - start,
            iconicity=look.iconicity,
            kept=look.kept,
            candidates=[Candidate(person=person, probability=chance) for person, chance in look.leaders],
            stranger=look.stranger,
            picture=data_url(jpeg(look.crop)),
        )
        for number, look in looks.items()
        if number > after
    ]
