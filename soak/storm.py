"""Eight cameras, and one fault after another."""

import time
from collections import Counter

from soak.faults import Faults
from soak.rig import Rig
from tests.support.agent import WEBRTC_ON_LOOPBACK
from tests.support.disk import SmallDisk
from tests.support.mediamtx import H264, MediaMtx, ffmpeg
from tests.support.proxy import Proxy
from visitant.demo.video import make_video

PASSWORD = "s0ak-s3cret"
SCHEMES = ("rtsp",) * 5 + ("rtsps", "http", "whep")


def storm(folder, seconds, kills, chance):
    with Rig(folder) as rig:
        disk = rig.enter_context(SmallDisk(folder / "disk", megabytes=256))
        server = rig.enter_context(MediaMtx(folder, ("viewer", PASSWORD)))
        sender = rig.enter_context(server.camera("door", _footage(folder)))
        cameras, links = [], {}
        for number, scheme in enumerate(SCHEMES):
            name, url = f"{scheme}-{number}", server.url("door", scheme, f"viewer:{PASSWORD}")
            if scheme == "rtsp":
                links[name] = rig.enter_context(Proxy(server.ports[scheme]))
                url = url.replace(f":{server.ports[scheme]}/", f":{links[name].port}/")
            cameras.append({"id": name, "url": url, "ca_file": str(server.certificate)})
        rig.start(disk.folder / "state", cameras, WEBRTC_ON_LOOPBACK)

        faults = Faults(rig, [camera["id"] for camera in cameras], links, server, sender, disk, chance)
        faults.await_video()
        injected, end = Counter(), time.monotonic() + seconds
        with rig.usage:
            while time.monotonic() < end:
                injected[faults.inject_one()] += 1
                time.sleep(chance.uniform(2, 8))
        for _ in range(kills):  # apart from the rest, since a new process would hide a leak
            _kill(rig, chance)

        print(f"{injected.total()} faults {dict(injected)}, then {kills} kills")
        print("slowest return of video, in seconds:", {k: round(v, 1) for k, v in faults.slowest.items()})
        rig.expect(PASSWORD not in rig.agent.output, "a password was logged")
        return rig.usage.review() + rig.finish()


def _footage(folder):
    """The demo's three visits and a pause, small enough for eight cameras to cost little."""
    make_video(folder / "demo.mp4")
    scaled = "fps=10,scale=480:270,tpad=stop_duration=3:stop_mode=clone"
    ffmpeg("-i", folder / "demo.mp4", "-vf", scaled, *H264, folder / "door.mp4")
    return folder / "door.mp4"


def _kill(rig, chance):
    agent = rig.agent
    time.sleep(chance.uniform(0, 6))
    rig.ledger.killed.add(agent.pid)
    agent.kill()
    agent.start()
