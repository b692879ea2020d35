"""Scripted videos: real photos moved about a plain background."""

from datetime import UTC, datetime, timedelta

import cv2
import numpy as np

from visitant.vision.frame import BgrPixels, Frame

START = datetime(2027, 1, 1, tzinfo=UTC)


class Actor:
    def __init__(self, engine, name, photos):
        self.name, self.enrolled = name, photos[1:4]
        x, y, width, self._height = engine.portraits(photos[0])[0].box
        self._head = photos[0][max(0, y - 12) : y + self._height + 8, max(0, x - 12) : x + width + 12]

    def draw(self, image, x, y, height):
        """With the face that high, centred on x and y."""
        scale = height / self._height
        head = cv2.resize(self._head, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        move = np.array([[1, 0, x - head.shape[1] / 2], [0, 1, y - head.shape[0] / 2]])
        cv2.warpAffine(head, move, image.shape[1::-1], image, borderMode=cv2.BORDER_TRANSPARENT)


def pictures(script, seconds, size=(640, 360), rate=15):
    """`script(time)` lists (actor, x, y, height), back to front."""
    for count in range(round(seconds * rate)):
        image = np.full((size[1], size[0], 3), 110, np.uint8)
        for actor, *place in script(count / rate):
            actor.draw(image, *place)
        yield count / rate, image


def frame(time, image):
    return Frame(BgrPixels(image), time, START + timedelta(seconds=time), time)


def play(pipeline, script, seconds, check=lambda time: None, **video):
    events = []
    for time, image in pictures(script, seconds, **video):
        events += pipeline.process(frame(time, image))
        check(time)
    return events + pipeline.close("left")


def stories(events):
    """Each visit's events, as their types and the name or verdict."""
    told = {}
    for event in events:
        told.setdefault(event.visit, []).append(
            f"{event.type} {event.person.id if event.person else event.verdict}"
        )
    return list(told.values())


def known(name):
    return ["started uncertain", f"decided {name}", f"ended {name}"]
