"""How FFmpeg opens each kind of source, and what its errors mean."""

import errno
import ssl
from pathlib import Path
from typing import Any

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer

from visitant.config.camera import Camera
from visitant.config.urls import Url
from visitant.sources.faults import SourceError
from visitant.sources.feed import FROZEN_AFTER, OPEN_TIMEOUT

_HLS_TIMEOUT = 20.0
"""A playlist is silent until its next segment is whole."""
_NONBLOCK = "+4"
"""AVFMT_FLAG_NONBLOCK, which has no name among the options. No timeout ends a read blocked in a driver."""
_NETWORK = "rtsp,rtsps,rtp,srtp,udp,tcp,tls,http,https,httpproxy,crypto"


def _network_arguments(camera: Camera, url: Url) -> dict[str, Any]:
    options = {
        "protocol_whitelist": _NETWORK,
        "fpsprobesize": "0",
        "analyzeduration": "500000",
        "tls_verify": str(int(camera.verify_tls)),
    }
    if ca_file := camera.ca_file or ssl.get_default_verify_paths().cafile:
        options["ca_file"] = str(ca_file)
    timeout = (OPEN_TIMEOUT, FROZEN_AFTER)
    if url.scheme.startswith("rtsp"):
        options |= {"rtsp_transport": camera.transport, "allowed_media_types": "video"}
        timeout = (OPEN_TIMEOUT, FROZEN_AFTER / 2)  # RTSP waits twice
    elif ".m3u8" in url.path.lower():
        options["live_start_index"] = "-2"
        timeout = (_HLS_TIMEOUT, _HLS_TIMEOUT)
        if url.scheme == "https":
            from visitant.sources.secure_hls import SecureHls  # httpx is slow to import

            options |= {"http_persistent": "0", "http_multiple": "0"}  # they need FFmpeg's own connections
            return {
                **SecureHls(camera, url, _HLS_TIMEOUT).arguments(),
                "options": options,
                "timeout": timeout,
            }
    return {"file": url.reveal(), "options": options, "timeout": timeout}


def _arguments(camera: Camera) -> dict[str, Any]:
    source = camera.source
    if isinstance(source, Url):
        return _network_arguments(camera, source)
    if camera.is_webcam:
        return {
            "file": str(source),
            "format": "v4l2",
            "options": {"fflags": _NONBLOCK},
            "timeout": (OPEN_TIMEOUT, None),
        }
    # A playlist or a colon in the name must not make a file reach for the network.
    return {"file": f"file:{source}", "options": {"protocol_whitelist": "file"}}


def _nvdec() -> HWAccel:
    accelerator = HWAccel("cuda", allow_software_fallback=False)
    try:
        accelerator.create(av.Codec("h264", "r"))
    except (av.FFmpegError, NotImplementedError, RuntimeError):
        message = "nvdec is on, but there is no NVIDIA GPU and driver to decode with; turn nvdec off"
        raise SourceError("unsupported", message) from None
    return accelerator


def check_usable(camera: Camera) -> None:
    """Raises for the mistakes that no reconnecting will put right."""
    if isinstance(camera.url, Path) and camera.is_file and not camera.url.is_file():
        raise SourceError(
            "not_found", f"there is no file {camera.url}; a stream's URL starts with rtsp:// or http://"
        )
    if camera.nvdec:
        _nvdec()


def _explain(error: av.FFmpegError, source: Url | Path) -> SourceError:
    """The error's own text quotes the URL with its password, so only `strerror` is passed on."""
    if isinstance(source, Path) and isinstance(error, OSError):
        return SourceError(
            "not_found",
            "cannot be opened; check the path, its permissions, and that nothing else is using it",
            detail=error.strerror,
        )
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return SourceError("login")
    if isinstance(error, av.HTTPClientError):
        return SourceError("not_found", detail=error.strerror)
    if isinstance(error, av.ExitError | TimeoutError):
        return SourceError("unreachable", detail="no answer in time")
    if isinstance(source, Path) or isinstance(error, av.InvalidDataError):
        return SourceError("unsupported")
    return SourceError("tls" if _tls_failed(error, source) else "unreachable", detail=error.strerror)


def _tls_failed(error: av.FFmpegError, url: Url) -> bool:
    """FFmpeg reports a failed handshake as a plain I/O error."""
    return url.scheme.endswith("s") and error.errno == errno.EIO


def open_container(camera: Camera) -> InputContainer:
    try:
        container: InputContainer = av.open(
            mode="r", hwaccel=_nvdec() if camera.nvdec else None, **_arguments(camera)
        )
    except av.FFmpegError as error:
        raise _explain(error, camera.url) from None
    return container
