"""The agent's pipeline and gallery over files, with nothing stored or published."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from visitant.config.camera import Camera, with_ids
from visitant.config.settings import Settings
from visitant.engine import Engine
from visitant.events import Event
from visitant.people.gallery import load_gallery
from visitant.sources.files import scan_files
from visitant.store.records import Records

log = logging.getLogger(__name__)


def scan_videos(settings: Settings, videos: Iterable[Path], on_event: Callable[[Event], None]) -> int:
    """Counts the videos that could not be read in full, after logging why."""
    engine = Engine.load(settings)
    if records := Records.open_if_present(settings.state, settings.database):
        with records:
            engine.gallery = load_gallery(records, engine)
    if not len(engine.gallery):
        log.info("nobody is enrolled, so nobody will be named")
    cameras = with_ids(tuple(Camera(url=video) for video in dict.fromkeys(videos)))
    failed = 0
    with closing(scan_files(cameras, lambda camera: engine.pipeline(camera.id, camera))) as results:
        for camera, result in results:
            if isinstance(result, Event):
                on_event(result)
            else:
                log.error("%s: %s", camera.url, result)
                failed += 1
    return failed
