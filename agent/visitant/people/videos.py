"""The best frames of a short video of one person."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import av

from visitant.engine import Engine
from visitant.people.crops import Sample, sample_of
from visitant.people.faces import subject
from visitant.people.files import MAX_VIDEO_SECONDS, Unusable, check_pixels
from visitant.people.selection import best_varied, main_person
from visitant.sources.decoding import pixels_of
from visitant.vision.frame import Image, Region

STEP_SECONDS = 0.25
MAJORITY = 0.75
"""The share of a video's good frames that must show the same person."""

# FFmpeg also reads playlists, which would have it open other files and addresses.
_CONTAINERS = {"format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg"}
_MAX_RATE = 240


def samples_of_video(engine: Engine, stream: BinaryIO, source: str) -> list[Sample]:
    crops, with_faces = [], 0
    for image in _frames(stream):
        faces = engine.portraits(image)
        with_faces += bool(faces)
        with suppress(Unusable):
            crops.append(subject(faces, (image.shape[1], image.shape[0])).crop)
    if 2 * len(crops) < with_faces:
        raise Unusable("several faces and none dominant; film the person alone")
    samples = [sample_of(engine, crop, source) for crop in crops]
    samples = [sample for sample in samples if not engine.poor(sample.descriptor)]
    if not samples:
        raise Unusable("too poor in every frame" if crops else "no face")
    theirs = main_person(samples, engine.same_person)
    if len(theirs) < MAJORITY * len(samples):
        raise Unusable("it shows several people in turn; film the person alone")
    return best_varied(theirs)


def _frames(stream: BinaryIO) -> Iterator[Image]:
    stream.seek(0)
    try:
        container = av.open(stream, "r", container_options=_CONTAINERS)
    except av.FFmpegError:
        raise Unusable("not a photo or a video that Visitant reads, or a damaged one") from None
    with container:
        video = container.streams.best("video")
        if not isinstance(video, av.VideoStream) or video.codec_context is None:
            raise Unusable("not a photo or a video")
        check_pixels(video.codec_context.width, video.codec_context.height)
        _check_length((container.duration or 0) / av.time_base)
        rate = min(float(video.average_rate or video.guessed_rate or 30), _MAX_RATE)
        try:
            for index, frame in enumerate(container.decode(video)):
                _check_length(index / rate)  # a file need not state its duration
                if index % max(1, round(rate * STEP_SECONDS)) == 0:
                    pixels = pixels_of(frame)
                    yield pixels.bgr(Region(0, 0, *pixels.size), pixels.size)
        except av.FFmpegError:
            raise Unusable("a damaged video") from None


def _check_length(seconds: float) -> None:
    if seconds > MAX_VIDEO_SECONDS + 1:
        raise Unusable(f"a video longer than the limit of {MAX_VIDEO_SECONDS} s; trim it")
