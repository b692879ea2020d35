"""Runs in the agent. Its cameras show two people again and again, and its networks repeat their answers."""

import time
import zlib
from datetime import UTC, datetime

import numpy as np
from PIL import Image

from visitant.demo.video import ASTRONAUT, HOPPER
from visitant.outputs.publisher import Publisher
from visitant.sources.watcher import Watcher
from visitant.vision.frame import BgrPixels, Frame
from visitant.vision.network import Inline

CAMERAS = 2
AHEAD = 1000
"""Events by which the cameras may lead the broker. Further ahead they would only fill the outbox."""
_BUST = 96, 120


def _scene():
    """Pixels, with the seconds since those before: two faces come, stay for a moment and are gone."""
    busts = [
        Image.open(actor.photo).convert("RGB").crop(actor.bust).resize(_BUST) for actor in (HOPPER, ASTRONAUT)
    ]
    faces = np.ascontiguousarray(np.hstack(busts)[..., ::-1])
    return [(BgrPixels(faces), 0.5)] * 3 + [(BgrPixels(np.zeros_like(faces)), 5.5)]


def _remembering(run):
    answers = {}

    def remembered(network, batch):
        key = batch.shape, zlib.crc32(batch)
        if key not in answers:
            answers[key] = run(network, batch)
        return answers[key]

    return remembered


def install(visits):
    scene, publishers, produced = _scene(), [], {}
    start_publisher = Publisher.__init__

    def play(watcher):
        name, clock, ended = watcher.camera.id, 0.0, 0
        produced[name] = 0
        while ended < visits / CAMERAS:
            for pixels, step in scene:
                clock += step
                if events := watcher._pipeline.process(Frame(pixels, clock, datetime.now(UTC))):
                    watcher._emit(events)
                    produced[name] += len(events)
                    ended += sum(event.type == "ended" for event in events)
            while sum(produced.values()) - publishers[0].published > AHEAD:
                time.sleep(0.05)
        watcher._stopping.wait()

    Publisher.__init__ = lambda self, *given: publishers.append(self) or start_publisher(self, *given)
    Inline.run = _remembering(Inline.run)
    Watcher.run = play
