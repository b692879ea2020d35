"""The HTTP application."""

from typing import Protocol

from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest


class Probes(Protocol):
    """Each gives what is wrong, in words that anyone may read."""

    def unhealthy(self) -> list[str]: ...

    def unready(self) -> list[str]: ...


def _answer(problems: list[str]) -> Response:
    return JSONResponse({"ok": not problems, "problems": problems}, status_code=503 if problems else 200)


def create_app(probes: Probes, registry: CollectorRegistry) -> FastAPI:
    app = FastAPI(
        title="Visitant",
        openapi_url=None,  # and with it the documentation pages, which load their scripts from a CDN
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )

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
