"""Bounds every request's body, before it is read and while it is."""

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_JSON_BYTES = 16_384


class BodyLimit:
    """Counts against `limit` in the request's scope, which an upload raises before it reads."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared, size = int(dict(scope["headers"]).get(b"content-length", 0)), 0
        limit = scope["limit"] = {"bytes": MAX_JSON_BYTES}

        def check(count: int) -> None:
            if count > limit["bytes"]:
                raise HTTPException(413, f"The body is over the limit of {limit['bytes']:,} bytes.")

        async def receive_within_limit() -> Message:
            nonlocal size
            check(declared)
            message = await receive()
            check(size := size + len(message.get("body", b"")))
            return message

        await self._app(scope, receive_within_limit, send)
