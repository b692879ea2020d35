"""The benchmark's videos, made from a data folder and encoded as a camera would."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from visitant.errors import VisitantError
from visitant.vision.frame import Image

log = logging.getLogger(__name__)

RATE = 30
KEYFRAME_EVERY = 60
NOISE = 3.0
"""The sensor's, as a standard deviation in 8-bit levels."""


def frames_of(path: Path) -> Iterator[Image]:
    with av.open(path) as container:
        for frame in container.decode(video=0):
            yield frame.to_ndarray(format="bgr24")


def _doorway(data: Path) -> Iterator[Image]:
    return frames_of(data / "scenes" / "doorway.mp4")


def _empty(data: Path) -> Iterator[Image]:
    return islice(cycle(islice(_doorway(data), 100)), 20 * RATE)


def _sitting(data: Path) -> Iterator[Image]:
    """A talking head, played to and fro in a corner of the empty doorway."""
    clip = list(islice(frames_of(min((data / "clips").glob("*/*.mp4"))), 60))
    for room, person in zip(_empty(data), cycle(clip + clip[::-1]), strict=False):
        picture = cv2.resize(room, (960, 540))
        picture[280:520, 560:880] = cv2.resize(person, (320, 240))
        yield picture


def _swaying(data: Path) -> Iterator[Image]:
    """Everything moves and there is no face, as with a camera in the wind."""
    for count, room in enumerate(_empty(data)):
        left, top = round(40 + 40 * np.sin(count / 17)), round(20 + 20 * np.sin(count / 11))
        yield room[top : top - 41, left : left - 81]


@dataclass(frozen=True)
class Scene:
    pictures: Callable[[Path], Iterable[Image]]
    size: tuple[int, int] = (1920, 1080)
    bit_rate: int = 4_000_000
    codec: str = "libx264"
    b_frames: int = 0


SCENES = {
    "busy": Scene(_doorway),
    "quiet": Scene(_empty),
    "sitting": Scene(_sitting),
    "swaying": Scene(_swaying),
    "busy-b-frames": Scene(_doorway, b_frames=3),
    "quiet-b-frames": Scene(_empty, b_frames=3),
    "busy-h265": Scene(_doorway, codec="libx265"),
    "busy-4k": Scene(_doorway, (3840, 2160), 12_000_000),
    "busy-360p": Scene(_doorway, (640, 360), 800_000),
}


def make_scenes(names: list[str], data: Path, folder: Path) -> Iterator[Path]:
    if unknown := set(names) - {*SCENES, "all"}:
        raise VisitantError(f"there is no scene {', '.join(unknown)}, only {', '.join(SCENES)}")
    if not (data / "scenes" / "doorway.mp4").is_file():
        raise VisitantError(f"the scenes are made from {data / 'scenes' / 'doorway.mp4'}, which is missing")
    folder.mkdir(parents=True, exist_ok=True)
    for name in SCENES if "all" in names else names:
        if not (path := folder / f"{name}.mp4").is_file():
            log.info("making the scene %s", name)
            encode(SCENES[name], data, folder / "partial.mp4")
            (folder / "partial.mp4").replace(path)
        yield path


def encode(scene: Scene, data: Path, path: Path) -> None:
    width, height = scene.size
    rng = np.random.default_rng(0)
    grain = (rng.standard_normal((height + 256, width + 256), np.float32) * NOISE).round().astype(np.int16)
    options = {"preset": "veryfast", "maxrate": str(scene.bit_rate), "bufsize": str(2 * scene.bit_rate)}
    if scene.codec == "libx265":
        options["x265-params"] = f"log-level=none:bframes={scene.b_frames}"
    with av.open(path, "w") as container:
        stream = container.add_stream(scene.codec, RATE, options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.bit_rate = width, height, scene.bit_rate
        stream.codec_context.gop_size, stream.codec_context.max_b_frames = KEYFRAME_EVERY, scene.b_frames
        stream.codec_context.thread_type = "FRAME"  # the alternative cuts each frame into slices
        for picture in scene.pictures(data):
            planes: Image = cv2.cvtColor(cv2.resize(picture, scene.size), cv2.COLOR_BGR2YUV_I420)
            top, left = rng.integers(0, 256, 2)
            planes[:height] = (planes[:height] + grain[top : top + height, left : left + width]).clip(0, 255)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())
