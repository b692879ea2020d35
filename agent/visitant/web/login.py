"""Spends a login link on a cookie."""

from datetime import timedelta

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from visitant.store.faults import StoreError
from visitant.store.tokens import Tokens
from visitant.web.guard import CONSOLE_HEADER, cookie_name, refusal

SESSION_LIFETIME = timedelta(days=30)


async def log_in(request: Request, tokens: Tokens) -> Response:
    """The link's secret comes in the console's own header, so no other site can log a browser in."""
    try:
        session = await run_in_threadpool(
            tokens.redeem, request.headers.get(CONSOLE_HEADER, ""), SESSION_LIFETIME
        )
    except StoreError:
        return refusal(503, "The database cannot be used now. The agent's log says why.")
    if session is None:
        return refusal(401, "That link has been used, or has expired.")
    response = Response(status_code=204)
    response.set_cookie(
        cookie_name(request),
        session[1],
        max_age=int(SESSION_LIFETIME.total_seconds()),
        path="/api",
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="strict",
    )
    return response
