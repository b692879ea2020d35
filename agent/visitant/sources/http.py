"""HTTP requests to a camera that FFmpeg does not make for us."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from visitant.config.camera import Camera
from visitant.sources.faults import SourceError


def client_for(camera: Camera, **options: Any) -> httpx.Client:
    trust = camera.verify_tls and ssl.create_default_context(cafile=camera.ca_file)
    return httpx.Client(verify=trust, trust_env=False, **options)


@contextmanager
def explained() -> Iterator[None]:
    """The error's own text may quote the URL, so none of it is passed on."""
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise SourceError("tls" if "SSL" in str(error) else "unreachable") from None


def check_status(response: httpx.Response) -> None:
    if response.status_code in (401, 403):
        raise SourceError("login")
    if not response.is_success:
        raise SourceError("not_found", detail=f"HTTP {response.status_code}")
