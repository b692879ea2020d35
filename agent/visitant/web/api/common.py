"""What most routes need."""

import base64
from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Path, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict

from visitant.store.tokens import Token
from visitant.web.site import Site

T = TypeVar("T")


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _token(request: Request) -> Token:
    token: Token = request.state.token
    return token


async def _admin(request: Request) -> None:
    if request.state.token.role != "admin":
        raise HTTPException(403, "This takes an admin token.")


TheSite = Annotated[Site, Depends(_site)]
Caller = Annotated[Token, Depends(_token)]
ADMIN_ONLY = [Depends(_admin)]
"""For a GET that a read-only token may not make. The guard refuses it every other method."""

ID = r"^[\w-]{1,64}$"
TEXT = r"^[^\x00]*$"
"""PostgreSQL cannot even compare text that has a NUL."""
PathId = Annotated[str, Path(pattern=ID)]
MAX_NUMBER = 2**31 - 1


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, from_attributes=True)


async def with_models(site: Site, work: Callable[[], T]) -> T:
    async with site.models_turn:
        return await run_in_threadpool(work)


async def change(site: Site, work: Callable[[], T]) -> T:
    """Returns once the cameras recognise by the changed gallery."""
    try:
        return await with_models(site, work)
    finally:
        await site.refresh()


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
