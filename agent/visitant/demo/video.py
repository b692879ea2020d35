"""A synthetic video, made from two public-domain portraits that other packages ship."""

import math
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from PIL import Image as Photo

from visitant.errors import VisitantError
from visitant.vision.frame import Image

WIDTH, HEIGHT, RATE, SECONDS = 960, 540, 20, 14
_WALK = 0.9
"""Seconds that it takes to come in, and to go out."""


class Actor(NamedTuple):
    package: str
    file: str
    bust: tuple[int, int, int, int]
    """Left, top, right and bottom of the head and shoulders."""

    @property
    def photo(self) -> Path:
        spec = find_spec(self.package)  # importing it would take seconds
        if spec is None or spec.origin is None:
            raise VisitantError("the demo's portraits come with an extra; install visitant[demo]")
        return Path(spec.origin).parent / self.file


HOPPER = Actor("matplotlib", "mpl-data/sample_data/grace_hopper.jpg", (40, 0, 490, 560))
ASTRONAUT = Actor("skimage", "data/astronaut.png", (105, 0, 345, 300))

# Who comes in when, for how long, from which side, and where they stop.
_SCRIPT = ((HOPPER, 0.5, 3.5, -1, 0.4), (ASTRONAUT, 3.0, 9.0, 1, 0.7), (HOPPER, 7.5, 6.0, -1, 0.3))


def _cut_out(actor: Actor) -> Image:
    """RGBA, fading out toward an oval edge."""
    with Photo.open(actor.photo) as photo:
        bust = np.asarray(photo.convert("RGB").crop(actor.bust).resize((280, 350)))
    mask = np.zeros(bust.shape[:2], np.uint8)
    cv2.ellipse(mask, (140, 175), (125, 160), 0, 0, 360, 255, cv2.FILLED)
    return np.dstack([bust, cv2.blur(mask, (25, 25))])


def _draw(scene: Photo.Image, figure: Image, age: float, stay: float, side: int, stop: float) -> None:
    away = max(0.0, 1 - min(age, stay - age) / _WALK)
    x = WIDTH * (stop + side * 0.75 * away**2) + 12 * math.sin(2 * age)
    y = HEIGHT * 0.55 + 6 * math.sin(5 * age)
    turn = cv2.getRotationMatrix2D((140, 175), 5 * math.sin(1.7 * age), 0.85 + 0.13 * age / stay)
    smear = 1 + int(40 * away) + (14 if age % 1.5 < 0.15 else 0)
    moved = Photo.fromarray(cv2.blur(cv2.warpAffine(figure, turn, (280, 350)), (smear, 1)))
    scene.paste(moved, (int(x) - 140, int(y) - 175), moved)


def make_video(path: Path) -> None:
    figures = {actor: _cut_out(actor) for actor in (HOPPER, ASTRONAUT)}
    shades = np.linspace((92, 104, 120), (48, 52, 60), HEIGHT).astype(np.uint8)
    wall = Photo.fromarray(np.repeat(shades[:, None], WIDTH, axis=1))
    with av.open(str(path), "w") as file:
        stream = file.add_stream("mpeg4", RATE, width=WIDTH, height=HEIGHT, bit_rate=4_000_000)
        for index in range(RATE * SECONDS):
            scene = wall.copy()
            for actor, entrance, stay, side, stop in _SCRIPT:
                if 0 <= (age := index / RATE - entrance) <= stay:
                    _draw(scene, figures[actor], age, stay, side, stop)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(scene), format="rgb24")))
        file.mux(stream.encode(None))
