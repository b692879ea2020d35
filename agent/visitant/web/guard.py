"""Nothing under /api/ is routed, and no body is read, until the request has shown a token."""

from collections.abc import Callable
from functools import cached_property

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from visitant.store.faults import StoreError
from visitant.store.tokens import Token, Tokens

CONSOLE_HEADER = "X-Visitant-Console"
"""Another site's page cannot add it without a CORS permission, and none is ever given."""
_READING = {("POST", "/api/identify"), ("DELETE", "/api/session")}
"""What a read-only token may do, besides GET."""


def cookie_name(request: Request) -> str:
    """Browsers share cookies between a host's ports, and each port may be another agent."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"visitant-{port}" if port.isascii() and port.isdecimal() else "visitant"


def token_of(request: Request, tokens: Tokens) -> Token | None:
    """Blocks."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return tokens.check(secret.strip(), "api")
    # SameSite keeps the cookie from other hosts' pages, but not from a page on another port of this one.
    from_elsewhere = request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if from_elsewhere or (request.method != "GET" and CONSOLE_HEADER not in request.headers):
        return None
    cookie = request.cookies.get(cookie_name(request))
    return tokens.check(cookie, "session") if cookie else None


def refusal(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


class Guard:
    def __init__(self, tokens: Tokens, build: Callable[[], ASGIApp]) -> None:
        """`build` is put off until someone is let in, so an agent that nobody asks never loads the API."""
        self._tokens = tokens
        self._build = build

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = await run_in_threadpool(self._admit, Request(scope))
        await app(scope, receive, send)

    @cached_property
    def _api(self) -> ASGIApp:
        return self._build()

    def _admit(self, request: Request) -> ASGIApp:
        try:
            token = token_of(request, self._tokens)
        except StoreError:
            return refusal(503, "The database cannot be used now, so no token can be checked.")
        if token is None:
            return refusal(401, "Send `Authorization: Bearer TOKEN`. `visitant token create` makes one.")
        reading = request.method == "GET" or (request.method, request.scope["path"]) in _READING
        if token.role != "admin" and not reading:
            return refusal(403, "This token is read-only.")
        request.state.token = token
        return self._api
