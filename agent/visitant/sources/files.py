"""Video files, as fast as they can go."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from visitant.config.camera import Camera
from visitant.cores import usable_cores
from visitant.events import Event
from visitant.sources.container import ContainerFeed
from visitant.sources.faults import SourceError
from visitant.visits.pipeline import Pipeline


def scan_file(path: Path | str, pipeline: Pipeline, rotation: int = 0) -> Iterator[Event]:
    """A damaged file gives the events of what can be read, and then raises SourceError."""
    for events in _steps(Camera.model_validate({"url": Path(path), "rotation": rotation}), pipeline):
        yield from events


def _steps(camera: Camera, pipeline: Pipeline) -> Generator[list[Event]]:
    """The events of each frame, so that a caller can stop between any two."""
    corrupt = 0
    with closing(ContainerFeed(camera)) as feed:
        try:
            for chunk in feed.chunks():
                frames = feed.frames(chunk, pipeline.can_skip)
                corrupt += frames is None
                yield from map(pipeline.process, frames or ())
        except SourceError:
            yield pipeline.close("camera_lost")
            raise
    yield pipeline.close("left")
    if corrupt:
        raise SourceError("corrupt", detail=f"{corrupt} of its frames cannot be decoded")


def scan_files(
    cameras: Sequence[Camera], pipeline_for: Callable[[Camera], Pipeline]
) -> Generator[tuple[Camera, Event | SourceError]]:
    """One file to a core. Each file's events come in order, followed by its fault if it has one."""
    found: queue.Queue[tuple[Camera, Event | SourceError] | None] = queue.Queue(maxsize=1000)
    abandoned = threading.Event()

    def scan(camera: Camera) -> None:
        try:
            for events in () if abandoned.is_set() else _steps(camera, pipeline_for(camera)):
                if abandoned.is_set():
                    return
                for event in events:
                    found.put((camera, event))
        except SourceError as fault:
            found.put((camera, fault))
        finally:
            found.put(None)

    with ThreadPoolExecutor(usable_cores()) as pool:
        jobs = [pool.submit(scan, camera) for camera in cameras]
        running = len(jobs)
        try:
            while running:
                if item := found.get():
                    yield item
                else:
                    running -= 1
        finally:
            abandoned.set()
            while running:
                running -= found.get() is None
    for job in jobs:
        job.result()
