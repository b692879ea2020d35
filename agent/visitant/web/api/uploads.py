"""A file as a request's whole body. It is held in memory only, and two at a time."""

import asyncio
import io
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from visitant.heap import return_free_memory
from visitant.people.images import megapixels
from visitant.web.api.common import TheSite

MAX_MEGABYTES = 50
MAX_MEGAPIXELS = 52
"""Lower than the commands' limit, because here the memory to decode a photo is the running agent's."""
SECONDS = 120
UPLOAD = {
    "requestBody": {
        "description": f"The file itself, of at most {MAX_MEGABYTES} MB.",
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
"""For a route's `openapi_extra`."""


async def _upload(request: Request, site: TheSite) -> AsyncIterator[bytes]:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file as the whole body, as `curl --data-binary @FILE` does.")
    request.scope["limit"]["bytes"] = MAX_MEGABYTES * 1_000_000
    async with site.upload_slots:
        try:
            yield await _body(request)
        finally:
            await run_in_threadpool(return_free_memory)


async def _body(request: Request) -> bytes:
    try:
        async with asyncio.timeout(SECONDS):
            return await request.body()
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"The upload did not arrive within {SECONDS} s.") from None


Upload = Annotated[bytes, Depends(_upload)]


def _photo(body: Upload) -> bytes:
    if megapixels(io.BytesIO(body)) > MAX_MEGAPIXELS:
        raise HTTPException(
            413, f"The photo is over the limit of {MAX_MEGAPIXELS} megapixels. Save it smaller."
        )
    return body


PhotoUpload = Annotated[bytes, Depends(_photo)]
