"""A video in which one visit follows another."""

from tests.support.mediamtx import H264, ffmpeg
from visitant.demo.video import HOPPER


def doorway(folder, visits=1):
    """Grace Hopper for two seconds, then nobody for long enough to end her visit, `visits` times."""
    once, path = folder / "visit.mp4", folder / "door.mp4"
    filters = "scale=256:300,crop=240:280:8+8*sin(t*PI):10,tpad=stop_duration=5"
    ffmpeg("-loop", 1, "-framerate", 10, "-t", 2, "-i", HOPPER.photo, "-vf", filters, *H264, once)
    ffmpeg("-stream_loop", visits - 1, "-i", once, "-c", "copy", path)
    return path
