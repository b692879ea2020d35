"""The history, and corrections that teach the gallery."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime, Field

from visitant.events import Verdict
from visitant.people import lookup, teaching
from visitant.store.visits import VisitFilter, VisitRecord
from visitant.web.api.common import ID, Caller, Model, PathId, TheSite, change, download
from visitant.web.api.spreadsheet import visits_as_csv

router = APIRouter()


class Visits(Model):
    visits: list[VisitRecord]
    next: str | None
    """The `cursor` of the following page."""


class ThisIs(Model):
    lesson: Literal["this_is"]
    person: str = Field(pattern=ID)


class SomeoneNew(Model):
    lesson: Literal["someone_new"]
    name: str


class NotThem(Model):
    lesson: Literal["not_them"]


async def _filter(
    person: Annotated[str | None, Query(pattern=ID)] = None,
    camera: Annotated[str | None, Query(pattern=ID)] = None,
    verdict: Verdict | None = None,
    start: Annotated[AwareDatetime | None, Query(description="Began at this time or later.")] = None,
    end: Annotated[AwareDatetime | None, Query(description="Began before this time.")] = None,
) -> VisitFilter:
    return VisitFilter(person_id=person, camera=camera, verdict=verdict, start=start, end=end)


Wanted = Annotated[VisitFilter, Depends(_filter)]


@router.get("/visits")
def list_visits(
    site: TheSite, wanted: Wanted, cursor: str | None = None, limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> Visits:
    """Newest first."""
    return Visits.model_validate(site.records.visits.page(wanted, cursor, limit))


@router.get("/visits.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_visits(site: TheSite, caller: Caller, wanted: Wanted) -> Response:
    """Every visit that matches."""
    person = wanted.person_id and lookup.require(site.records, wanted.person_id).id
    site.records.audit.log(caller.id, "export_visits", person)
    rows = visits_as_csv(site.records.visits.each(wanted))
    return StreamingResponse(rows, media_type="text/csv", headers=download("visits.csv"))


@router.get("/visits/{visit_id}")
def get_visit(site: TheSite, visit_id: PathId) -> VisitRecord:
    return lookup.require_visit(site.records, visit_id)


@router.get(
    "/visits/{visit_id}/picture", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
def get_visit_picture(site: TheSite, visit_id: PathId) -> Response:
    if (picture := site.records.visits.picture(visit_id)) is None:
        raise lookup.NotFound("That visit has no picture.")
    return Response(picture, media_type="image/png")


@router.put("/visits/{visit_id}/correction")
async def correct_visit(
    site: TheSite,
    caller: Caller,
    visit_id: PathId,
    correction: Annotated[ThisIs | SomeoneNew | NotThem, Body(discriminator="lesson")],
) -> VisitRecord:
    """Replaces any correction before it. The first two lessons enrol the visit's picture."""

    def teach() -> VisitRecord:
        match correction:
            case ThisIs(person=person):
                teaching.this_is(site.records, site.engine, visit_id, person, caller.id)
            case SomeoneNew(name=name):
                teaching.this_is_someone_new(site.records, site.engine, visit_id, name, caller.id)
            case NotThem():
                teaching.this_is_not_them(site.records, visit_id, caller.id)
        return lookup.require_visit(site.records, visit_id)

    return await change(site, teach)


@router.delete("/visits/{visit_id}/correction", status_code=204)
async def undo_correction(site: TheSite, caller: Caller, visit_id: PathId) -> None:
    """Puts back the agent's verdict, and takes what was taught out of the gallery."""
    await change(site, lambda: teaching.undo(site.records, visit_id, caller.id))
