"""Plays a few pictures of a person to the real pipeline as a short video, against gallery after gallery."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from visitant.config.recognition import View
from visitant.events import Event
from visitant.identity.gallery import Gallery
from visitant.vision.detector import Box, Face
from visitant.vision.frame import BgrPixels, Frame, Image, Pixels, Region
from visitant.vision.vision import Vision
from visitant.visits.announcer import Announcer
from visitant.visits.observer import Observer
from visitant.visits.pipeline import Pipeline

RATE = 10
HOLD = 4
"""Frames for which each picture is shown."""
_START = datetime(2020, 1, 1, tzinfo=UTC)


class RepeatingVision(Vision):
    """Asks the networks each question about a picture only once."""

    def __init__(self, vision: Vision) -> None:
        self.device = vision.device
        self._search: Callable[..., list[Face]] = cache(vision.search)
        self._follow: Callable[..., list[Face]] = cache(vision.follow)
        self._crop: Callable[..., Image] = cache(vision.crop)
        self._embed: Callable[[Sequence[Image]], NDArray[np.float32]] = vision.embed

    def search(self, pixels: Pixels, region: Region, scale: float) -> list[Face]:
        return self._search(pixels, region, scale)

    def follow(self, pixels: Pixels, boxes: Sequence[Box]) -> list[Face]:
        return self._follow(pixels, tuple(boxes))

    def crop(self, pixels: Pixels, face: Face) -> Image:
        return self._crop(pixels, face)

    def embed(self, crops: Sequence[Image]) -> NDArray[np.float32]:
        return self._embed(crops)


class Playback:
    def __init__(self, vision: Vision, pictures: Sequence[Image]) -> None:
        self._vision = RepeatingVision(vision)
        shown = [BgrPixels(cv2.resize(picture, pictures[0].shape[1::-1])) for picture in pictures]
        self._frames = [
            Frame(shown[count // HOLD], count / RATE, _START, count / RATE)
            for count in range(HOLD * len(shown))
        ]

    def events(self, gallery: Gallery) -> list[Event]:
        pipeline = Pipeline(self._vision, lambda: gallery, Announcer("lab", "lab"), View(), Observer())
        return [event for frame in self._frames for event in pipeline.process(frame)] + pipeline.close("left")
