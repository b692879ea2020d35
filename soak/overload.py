"""Four times more cameras than one core can analyse."""

import math
import os
import time

from soak.rig import Rig
from tests.support.mediamtx import MediaMtx

FACTOR = 4
SECONDS = 40
MAX_LAG = 3.0
"""The backlog's 2 s, and the waits of a camera's threads for the core."""


def overload(folder, video):
    alone = _watch(folder / "alone", video, 1)
    cameras = math.ceil(FACTOR / alone["cores"])
    crowded = _watch(folder / "crowded", video, cameras)
    print(f"they need {cameras * alone['cores'] / crowded['cores']:.1f} times the CPU that they got")
    problems = alone["problems"] + crowded["problems"]
    if min(crowded["analysed"]) < max(crowded["analysed"]) / 3 or not min(crowded["visits"]):
        problems.append("a camera was starved")
    if crowded["lag"] > MAX_LAG:
        problems.append("a camera fell behind")
    return problems


def _watch(folder, video, count):
    with Rig(folder) as rig:
        server = rig.enter_context(MediaMtx(folder))
        rig.enter_context(server.camera("door", video))
        names = [f"door-{number}" for number in range(count)]
        one_core = f"os.sched_setaffinity(0, [{max(os.sched_getaffinity(0))}])"
        rig.start(folder / "state", [{"id": name, "url": server.url("door")} for name in names], one_core)
        for name in names:
            rig.agent.says(f"camera {name}: online")
        time.sleep(5)
        first, began, lag = rig.agent.metrics(), time.monotonic(), 0
        while (seconds := time.monotonic() - began) < SECONDS:
            time.sleep(1)
            last = rig.agent.metrics()
            lag = max(lag, *(last("camera_lag_seconds", camera=name) for name in names))

        def gained(metric, **labels):
            return last(metric, **labels) - first(metric, **labels)

        analysed = [gained("frames_analysed_total", camera=name) / seconds for name in names]
        visits = [gained("visits_total", camera=name) for name in names]
        cores = gained("process_cpu_seconds_total") / seconds
        print(
            f"{count} cameras on {cores:.2f} cores, with a lag of at most {lag:.1f} s; each had "
            f"{min(analysed):.1f} to {max(analysed):.1f} frames analysed a second, "
            f"and {min(visits):.0f} to {max(visits):.0f} visits"
        )
        rig.expect(not gained("camera_faults_total"), "a connection was lost")
        return {"analysed": analysed, "visits": visits, "cores": cores, "lag": lag, "problems": rig.finish()}
