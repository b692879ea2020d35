"""Fetches HLS over HTTPS, since FFmpeg applies a camera's TLS settings to its first request only."""

import io
from collections.abc import Mapping
from contextlib import closing
from typing import Any

import httpx

from visitant.config.camera import Camera
from visitant.config.urls import Url
from visitant.sources.faults import SourceError
from visitant.sources.http import check_status, client_for, explained

MAX_BYTES = 64 << 20


class _Download(io.BytesIO):
    name = ""
    """Its URL after redirects, against which FFmpeg resolves the URLs in it."""


class SecureHls:
    def __init__(self, camera: Camera, url: Url, timeout: float) -> None:
        self._url = url
        self._login: httpx.Auth = (
            httpx.BasicAuth(url.username, url.password) if url.username else httpx.Auth()
        )
        nothing_to_close = httpx.Limits(max_keepalive_connections=0)
        self._http = client_for(camera, timeout=timeout, follow_redirects=True, limits=nothing_to_close)

    def arguments(self) -> dict[str, Any]:
        """For `av.open`."""
        return {
            "file": self._fetch(self._url.reveal(login=False), {}),
            "format": "hls",
            "io_open": self._open,
        }

    def _open(self, url: str, flags: int, options: Mapping[str, str]) -> io.BytesIO:
        """FFmpeg skips an empty segment, and gives up on an empty playlist."""
        part = "end_offset" in options
        headers = {"Range": f"bytes={options['offset']}-{int(options['end_offset']) - 1}"} if part else {}
        try:
            return self._fetch(url, headers)
        except SourceError:
            return io.BytesIO()

    def _fetch(self, url: str, headers: Mapping[str, str]) -> _Download:
        download = _Download()
        with (
            explained(),
            closing(self._ask(self._http.build_request("GET", url, headers=headers))) as response,
        ):
            check_status(response)
            for piece in response.iter_bytes():
                if download.tell() + download.write(piece) > MAX_BYTES:
                    raise SourceError("unsupported", "a playlist or segment is over the limit of 64 MiB")
        download.name = str(response.url)
        download.seek(0)
        return download

    def _ask(self, request: httpx.Request) -> httpx.Response:
        """The login goes to the camera, and not to wherever its playlist points."""
        home = httpx.URL(self._url.reveal(login=False))
        if (request.url.scheme, request.url.netloc) != (home.scheme, home.netloc):
            return self._http.send(request, stream=True)
        response = self._http.send(request, stream=True, auth=self._login)
        wants_digest = response.headers.get("WWW-Authenticate", "").lower().startswith("digest")
        if response.status_code != 401 or not wants_digest:
            return response
        response.close()
        self._login = httpx.DigestAuth(self._url.username, self._url.password)
        return self._http.send(request, stream=True, auth=self._login)
