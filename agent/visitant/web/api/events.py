"""Events as a server-sent stream, which can resume."""

import re
import time
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from visitant.delivery import event_schema, wire_form
from visitant.errors import VisitantError
from visitant.people.lookup import NotFound
from visitant.store.faults import StoreError
from visitant.web.api.common import ID, TheSite
from visitant.web.guard import token_of
from visitant.web.site import Site

router = APIRouter(prefix="/events")

RECHECK_SECONDS = 2.0
"""A stream ends this soon after its token is revoked."""


def _seqs(cursor: str, cameras: list[str]) -> dict[str, int]:
    if re.fullmatch(r"[0-9]{1,18}", cursor):
        if len(cameras) > 1 and int(cursor):
            raise VisitantError("Each camera has its own seq. Add `camera`, or write `after=door:12,yard:7`.")
        return dict.fromkeys(cameras, int(cursor))
    if not re.fullmatch(r"([\w-]+:[0-9]{1,18}(,|$))*", cursor):
        raise VisitantError("Write `after` as a seq, or as `door:12,yard:7`.")
    return {camera: int(seq) for camera, seq in re.findall(r"([\w-]+):([0-9]+)", cursor)}


def _still_allowed(request: Request, site: Site) -> bool:
    try:
        return token_of(request, site.records.tokens) is not None
    except StoreError:
        return False


async def _stream(
    request: Request, site: Site, cameras: list[str], after: dict[str, int]
) -> AsyncIterator[str]:
    feed, checked = site.feed, time.monotonic()
    seqs = {camera: after.get(camera, feed.seqs.get(camera, 0)) for camera in cameras}
    events, place = feed.after(after), feed.count

    def cursor() -> str:
        return ",".join(f"{camera}:{seq}" for camera, seq in seqs.items())

    while True:
        yield f"id: {cursor()}\n\n"  # to resume from before any event, and to keep proxies awake
        for event in events:
            if event.camera in seqs:
                seqs[event.camera] = event.seq
                yield f"id: {cursor()}\ndata: {wire_form(event)}\n\n"
        if feed.closed and place == feed.count:
            return
        await feed.wait(place, RECHECK_SECONDS)
        if time.monotonic() - checked >= RECHECK_SECONDS:
            if not await run_in_threadpool(_still_allowed, request, site):
                return
            checked = time.monotonic()
        events, place = feed.since(place), feed.count


@router.get("", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}})
async def stream_events(
    request: Request,
    site: TheSite,
    camera: Annotated[str | None, Query(pattern=ID)] = None,
    after: Annotated[str, Query(description="A seq, or one for each camera: `door:12,yard:7`.")] = "",
    last_event_id: Annotated[str, Header()] = "",
) -> Response:
    """The events that MQTT carries. The latest 2,000 since the agent started can be resumed among."""
    if camera and camera not in site.cameras:
        raise NotFound(f'This agent has no camera "{camera}".')
    cameras = [camera] if camera else list(site.cameras)
    stream = _stream(request, site, cameras, _seqs(last_event_id or after, cameras))
    return StreamingResponse(stream, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@router.get("/schema")
def get_event_schema() -> dict[str, Any]:
    """The JSON Schema of an event."""
    return event_schema()
