"""Whether a camera gives a picture."""

import time
from contextlib import closing

from visitant.config.camera import Camera
from visitant.doctor.agent import Neighbour
from visitant.errors import VisitantError
from visitant.sources.faults import SourceError
from visitant.sources.opening import check_usable
from visitant.sources.watcher import open_feed

PICTURE_WITHIN = 10.0


def check_camera(camera: Camera, neighbour: Neighbour) -> str:
    if camera.is_webcam and neighbour.has_video_from(camera.id):  # only one program can read it
        return f"{camera.url} gives the running agent video"
    try:
        check_usable(camera)
        return f"{camera.url} {_first_picture(camera)}"
    except SourceError as fault:
        raise VisitantError(f"{camera.url}: {fault}") from None


def _first_picture(camera: Camera) -> str:
    with closing(open_feed(camera)) as feed:
        deadline, keyframe = time.monotonic() + PICTURE_WITHIN, False
        for chunk in feed.chunks():
            if frames := feed.frames(chunk, thin=False):
                return "gives pictures of {} x {}".format(*frames[0].pixels.size)
            if chunk.arrived > deadline:
                if keyframe:
                    break
                return (
                    f"sends video, but no keyframe in {PICTURE_WITHIN:.0f} s; 1 or 2 s between them is best"
                )
            keyframe |= chunk.keyframe
    raise SourceError("corrupt", "none of its video can be decoded; set the camera to H.264 or H.265")
