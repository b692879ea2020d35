"""The API as one application, with its description and its errors."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from visitant.errors import VisitantError
from visitant.people.lookup import NotFound
from visitant.store.faults import StoreError
from visitant.web.api import access, archive, cameras, captures, events, identify, people, photos, visits
from visitant.web.api.limits import BodyLimit
from visitant.web.guard import refusal
from visitant.web.server import NO_TELEMETRY
from visitant.web.site import Site


class Problem(BaseModel):
    detail: str


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        message = "; ".join(problems)
    else:
        message = str(error)
    status = 404 if isinstance(error, NotFound) else 503 if isinstance(error, StoreError) else 422
    return refusal(status, message.encode(errors="replace").decode())


def create_api(site: Site) -> FastAPI:
    api = FastAPI(
        title="Visitant",
        version=version("visitant"),
        docs_url=None,  # both pages load their scripts from a CDN
        redoc_url=None,
        telemetry=NO_TELEMETRY,
        dependencies=[
            Depends(HTTPBearer(auto_error=False))
        ],  # for the description; the guard does the checking
        responses={"4XX": {"model": Problem, "description": "Refused; `detail` says why."}},
        exception_handlers={VisitantError: _explain, RequestValidationError: _explain},
        generate_unique_id_function=lambda route: route.name,
    )
    api.state.site = site
    api.add_middleware(BodyLimit)
    for module in (cameras, captures, people, photos, visits, identify, events, archive, access):
        api.include_router(module.router, tags=[module.__name__.rpartition(".")[2]])
    return api
