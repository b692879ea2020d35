"""The HTTP application."""

from functools import partial
from pathlib import Path
from typing import Protocol

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from visitant.web.guard import Guard
from visitant.web.headers import SafeHeaders
from visitant.web.login import log_in
from visitant.web.server import NO_TELEMETRY
from visitant.web.site import Site

_CONSOLE = Path(__file__).with_name("console")


class Probes(Protocol):
    """Each gives what is wrong, in words that anyone may read."""

    def unhealthy(self) -> list[str]: ...

    def unready(self) -> list[str]: ...


def _answer(problems: list[str]) -> Response:
    return JSONResponse({"ok": not problems, "problems": problems}, status_code=503 if problems else 200)


def _api(site: Site) -> FastAPI:
    from visitant.web.api.app import create_api

    return create_api(site)


def create_app(probes: Probes, registry: CollectorRegistry, site: Site) -> FastAPI:
    app = FastAPI(
        title="Visitant",
        openapi_url=None,  # and with it the documentation pages, which load their scripts from a CDN
        telemetry=NO_TELEMETRY,
    )
    app.add_middleware(SafeHeaders)
    app.mount("/api", Guard(site.records.tokens, partial(_api, site)))
    app.mount("/console", StaticFiles(directory=_CONSOLE))
    app.add_route("/", lambda request: FileResponse(_CONSOLE / "index.html"))
    app.add_route("/login", partial(log_in, tokens=site.records.tokens), ["POST"])

    @app.get("/healthz")
    async def healthz() -> Response:
        return _answer(probes.unhealthy())

    @app.get("/readyz")
    async def readyz() -> Response:
        return _answer(probes.unready())

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return app
