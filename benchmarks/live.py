"""Cameras over real RTSP: CPU, memory, backlog, and the time from a face's first frame to its name.

    python -m benchmarks.live VIDEO CAMERAS...

For each count, that many cameras play VIDEO. With --latency, one more shows a new enrolled face each second.
VISITANT_TEST_DATA names the folder of faces.
"""

import argparse
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
import psutil

from tests.support.agent import RunningAgent
from tests.support.mediamtx import MediaMtx, ffmpeg
from tests.support.mosquitto import Listener, Mosquitto
from tests.support.people import photos_of, unseen_people
from tests.visits.stage import Actor, pictures
from visitant.config.settings import load_settings
from visitant.engine import Engine

PEOPLE = 7
"""One a second, so that each visit has ended before its person returns."""


def arrivals(folder):
    """Enrols people, and makes a 1080p video in which the next one appears at each keyframe."""
    engine, actors = Engine.load(load_settings()), []
    for person in unseen_people(Path(os.environ["VISITANT_TEST_DATA"]), 8, PEOPLE):
        actors.append(Actor(engine, person.name, photos_of(person)))
        enrol = [sys.executable, "-m", "visitant", "enroll", "--name", person.name]
        subprocess.run([*enrol, *sorted(person.iterdir())[1:]], check=True, capture_output=True)

    def script(seconds):
        return [(actors[int(seconds)], 200 + 250 * int(seconds), 500, 120)] * (seconds % 1 < 0.8)

    with av.open(folder / "arrivals.mp4", "w") as file:
        options = {"preset": "veryfast", "x264-params": "keyint=30:scenecut=0:bframes=0"}
        stream = file.add_stream("libx264", 30, options, width=1920, height=1080)
        for _, image in pictures(script, PEOPLE, (1920, 1080), 30):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        file.mux(stream.encode())
    return folder / "arrivals.mp4"


def note_keyframes(url, times, done):
    with av.open(url, options={"rtsp_transport": "tcp"}, timeout=10) as stream:
        for packet in stream.demux(video=0):
            if done.is_set():
                return
            if packet.is_keyframe:
                times.append(time.monotonic())


def latencies(listener, keyframes, since):
    named = [
        message.timestamp
        for message in listener.messages
        if message.topic == "visitant/camera/arrivals/event"
        and (event := json.loads(message.payload))["type"] == "decided"
        and event["person"]
        and message.timestamp > since
    ]
    return [1000 * (at - max(key for key in keyframes if key < at)) for at in named]


def measure(folder, video, count, seconds, arriving):
    with ExitStack() as stack:
        server, broker = stack.enter_context(MediaMtx(folder)), stack.enter_context(Mosquitto(folder))
        listener = stack.enter_context(Listener(broker.port))
        videos = {f"part-{part}": path for part, path in enumerate(video[:count])}
        paths = {f"camera-{number}": f"part-{number % len(video)}" for number in range(count)}
        if arriving:
            videos["arrivals"], paths["arrivals"] = arriving, "arrivals"
        for name, path in videos.items():
            stack.enter_context(server.camera(name, path))
        time.sleep(2)
        os.environ["VISITANT_CAMERAS"] = json.dumps(
            [{"id": name, "url": server.url(path)} for name, path in paths.items()]
        )
        agent = stack.enter_context(RunningAgent(folder, "--mqtt", broker.url))
        keyframes, done = [], threading.Event()
        if arriving:
            noting = threading.Thread(target=note_keyframes, args=(server.url("arrivals"), keyframes, done))
            noting.start()
            stack.callback(noting.join)
            stack.callback(done.set)
        for name in paths:
            agent.says(f"camera {name}: online")
        time.sleep(5)
        first, began, lag = agent.metrics(), time.monotonic(), 0
        while time.monotonic() - began < seconds:
            time.sleep(1)
            last = agent.metrics()
            lag = max(lag, *(last("camera_lag_seconds", camera=name) for name in paths))
        elapsed = time.monotonic() - began
        cpu, read, dropped = (
            last(name) - first(name)
            for name in ("process_cpu_seconds_total", "frames_read_total", "frames_dropped_total")
        )
        memory = psutil.Process(agent.pid).memory_info().rss / 1e6
        line = f"{count} cameras: {cpu / elapsed:.2f} cores, {memory:.0f} MB, "
        line += f"{100 * dropped / read:.1f}% of frames dropped, lag at most {lag:.2f} s"
        if arriving:
            waits = latencies(listener, keyframes, began)
            middle, p95 = np.quantile(waits, [0.5, 0.95])
            line += f"; {len(waits)} names in {elapsed:.0f} s: median {middle:.0f} ms, p95 {p95:.0f} ms"
        return line


def staggered(video, folder, parts=4):
    """The video starting at several points, since real cameras are not all busy at the same moment."""
    with av.open(video) as file:
        seconds = file.duration / av.time_base
    paths = [folder / f"part-{part}.mp4" for part in range(parts)]
    for part, path in enumerate(paths):
        ffmpeg(
            "-stream_loop", 1, "-i", video, "-ss", seconds * part / parts, "-t", seconds, "-c", "copy", path
        )
    return paths


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("video", type=Path)
    parser.add_argument("cameras", type=int, nargs="+")
    parser.add_argument("--seconds", type=float, default=27)
    parser.add_argument("--latency", action="store_true")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["VISITANT_STATE"] = str(folder / "state")
        arriving = arrivals(folder) if arguments.latency else None
        parts = staggered(arguments.video, folder)
        for run, count in enumerate(arguments.cameras):
            (own := folder / str(run)).mkdir()
            print(measure(own, parts, count, arguments.seconds, arriving), flush=True)


if __name__ == "__main__":
    main()
