"""Where a camera's video comes from."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PlainValidator

from visitant.config.ids import Id, id_from, short_hash
from visitant.config.login import Login
from visitant.config.recognition import View
from visitant.config.urls import Url

MAX_CAMERAS = 256
SCHEMES = ("rtsp", "rtsps", "http", "https", "whep", "wheps")


def is_url(text: str) -> bool:
    """True of mistyped URLs too, which would show their password if they were reported as missing files."""
    return bool(re.search(rf"://|^\s*({'|'.join(SCHEMES)}):|^[^/\\]{{2,}}:/?[^/\\]*@", text, re.IGNORECASE))


def _source(value: Any) -> Url | Path:
    if isinstance(value, Url | Path):
        return value
    if not isinstance(value, str) or not value.strip():
        raise ValueError("give a URL, a device or a file")
    return Url.parse(value, SCHEMES) if is_url(value) else Path(value).expanduser()


def _degrees(value: Any) -> Any:
    return int(value) if isinstance(value, str) and value.isdecimal() else value


class Camera(View, Login):
    url: Annotated[Url | Path, PlainValidator(_source)]
    """A stream's URL, a webcam's device or a video file."""
    id: Id = ""
    """Left empty, it is filled in by `with_ids`."""
    rotation: Annotated[Literal[0, 90, 180, 270], BeforeValidator(_degrees)] = 0
    """Degrees clockwise that turn the picture upright, on top of the stream's own rotation metadata."""
    transport: Literal["tcp", "udp"] = "tcp"
    """For RTSP."""
    verify_tls: bool = True
    nvdec: bool = False
    """Decode on an NVIDIA GPU."""
    loop: bool = False
    """Play a file again and again, as a stand-in for a camera."""

    @property
    def source(self) -> Url | Path:
        """`url`, with the login filled in."""
        return self._signed(self.url) if isinstance(self.url, Url) else self.url

    @property
    def is_webcam(self) -> bool:
        return isinstance(self.url, Path) and self.url.as_posix().startswith(("/dev/video", "/dev/v4l/"))

    @property
    def is_file(self) -> bool:
        return isinstance(self.url, Path) and not self.is_webcam


def _own_id(url: Url | Path) -> str:
    if isinstance(url, Path):
        return id_from(url.stem)
    public = re.sub(r"(?i)(pass\w*|pwd|token)=[^&]*", "", url.reveal(login=False))
    return f"{id_from(url.host)}-{short_hash(public)}"


def with_ids(cameras: tuple[Camera, ...]) -> tuple[Camera, ...]:
    """Give each camera an id of its own. Files with the same stem are told apart by a hash of their paths."""
    wanted = Counter(camera.id or _own_id(camera.url) for camera in cameras)
    named: dict[str, Camera] = {}
    for camera in cameras:
        name = camera.id or _own_id(camera.url)
        if wanted[name] > 1 and not camera.id and isinstance(camera.url, Path):
            name = f"{name}-{short_hash(str(camera.url))}"
        if name in named:
            raise ValueError(f"two have the id {name}; remove one, or give each an id of its own")
        named[name] = camera.model_copy(update={"id": name})
    return tuple(named.values())
