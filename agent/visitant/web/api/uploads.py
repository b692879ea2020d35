"""A file as a request's whole body. It is held in memory only, and two at a time."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect

from visitant.web.api.common import TheSite

MAX_MEGABYTES = 50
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
        yield await _body(request)


async def _body(request: Request) -> bytes:
    try:
        async with asyncio.timeout(SECONDS):
            return await request.body()
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"The upload did not arrive within {SECONDS} s.") from None


Upload = Annotated[bytes, Depends(_upload)]
