"""Large galleries and large photos: python -m benchmarks.people

VISITANT_TEST_DATA names the folder of faces.
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from tests.support.agent import RunningAgent
from tests.support.mediamtx import H264, ffmpeg
from tests.support.mosquitto import Mosquitto
from tests.support.people import directions, photos_of, unseen_people
from tests.support.records import noise_crop
from visitant.config.settings import load_settings
from visitant.demo.video import ASTRONAUT, HOPPER
from visitant.engine import Descriptor, Engine
from visitant.identity.evidence import Evidence
from visitant.people.crops import Sample, keep
from visitant.people.gallery import load_gallery
from visitant.store.records import Records

RNG = np.random.default_rng(0)
PHOTOS = 100


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def command(*arguments):
    subprocess.run([sys.executable, "-m", "visitant", *arguments], check=True, capture_output=True)


def add_people(records, engine, numbers):
    """Made-up ones, with three photos each."""
    (real,) = engine.describe([engine.portraits(cv2.imread(HOPPER.photo))[0].crop])
    with records.transaction():
        for number in numbers:
            records.people.add(f"p{number}", f"Person {number}")
            for photo, way in enumerate(directions(RNG, 1) + 0.5 * directions(RNG, 3)):
                descriptor = Descriptor(way * np.linalg.norm(real.embedding), real.iconicity)
                keep(records, engine.model, f"p{number}", Sample(noise_crop(3 * number + photo), descriptor))


def posterior(gallery):
    waits = []
    for face in directions(RNG, 200):
        evidence = Evidence(gallery)
        for frame in (face + 0.5 * directions(RNG, 5)).astype(np.float32):
            waits.append(1000 * seconds(evidence.add, frame / np.linalg.norm(frame), 0.9))
    middle, p95 = np.quantile(waits, [0.5, 0.95])
    print(f"posterior update with {len(gallery)} people: median {middle:.2f} ms, p95 {p95:.2f} ms")


def start_and_enrol(folder):
    ffmpeg("-loop", 1, "-t", 60, "-i", HOPPER.photo, "-vf", "scale=256:300", *H264, folder / "door.mp4")
    with Mosquitto(folder) as broker, ThreadPoolExecutor(1) as pool:
        began = time.perf_counter()
        with RunningAgent(folder, folder / "door.mp4", "--mqtt", broker.url) as agent:
            agent.says("camera door: online")
            print(f"from the command to the first video: {time.perf_counter() - began:.1f} s")
            before, lag = agent.metric("people"), 0
            enrolling = pool.submit(command, "enroll", "--name", "Astronaut", ASTRONAUT.photo)
            while (metrics := agent.metrics())("people") == before:
                lag = max(lag, metrics("camera_lag_seconds"))
            enrolling.result()
            dropped = metrics("frames_dropped_total")
            print(f"while someone was enrolled: lag at most {1000 * lag:.0f} ms, {dropped:.0f} frames lost")


def large_photos(folder):
    folder.mkdir()
    for person in unseen_people(Path(os.environ["VISITANT_TEST_DATA"]), 1, PHOTOS):
        photo = cv2.resize(photos_of(person)[0], (3000, 3000)) // 2 + RNG.integers(
            60, 68, (3000, 3000, 1), "u1"
        )
        (folder / person.name).mkdir()
        cv2.imwrite(
            folder / person.name / "a.jpg", cv2.copyMakeBorder(photo, 0, 0, 500, 500, cv2.BORDER_REPLICATE)
        )
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"12-megapixel photos on one core: {PHOTOS / seconds(command, 'enroll', folder):.1f} a second")


def main():
    print(f"--help: {median(seconds(command, '--help') for _ in range(9)):.2f} s")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["VISITANT_STATE"] = str(folder / "large")
        engine = Engine.load(load_settings())
        with Records.open(folder / "large") as records:
            for numbers in range(1000), range(1000, 10_000):
                add_people(records, engine, numbers)
                posterior(load_gallery(records, engine))
        start_and_enrol(folder)
        os.environ["VISITANT_STATE"] = str(folder / "empty")
        large_photos(folder / "photos")


if __name__ == "__main__":
    main()
