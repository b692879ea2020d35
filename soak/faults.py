"""The faults. Each breaks something, yields the metric that must notice, and repairs it."""

import sqlite3
import time
from contextlib import closing, contextmanager

from tests.support.waiting import until
from visitant.demo.video import ASTRONAUT

BACK_WITHIN = 10.0


class Faults:
    def __init__(self, rig, cameras, links, server, sender, disk, chance):
        self.slowest = {}
        """By scheme, the most seconds from a repair to the next frame."""
        self._rig, self._cameras, self._links = rig, cameras, links
        self._server, self._sender, self._disk, self._chance = server, sender, disk, chance
        self._deck = []

    def inject_one(self):
        """Returns its name. All are used, in random order, before any comes again."""
        if not self._deck:
            self._deck = [name for name in vars(Faults) if name.startswith("_fault_")]
            self._chance.shuffle(self._deck)
        name, seconds = self._deck.pop(), self._chance.uniform(1, 14)
        self._camera = self._chance.choice(list(self._links))
        self._link = self._links[self._camera]
        fault, name = contextmanager(getattr(self, name)), name.removeprefix("_fault_")
        print(time.strftime("%X"), name, f"{seconds:.0f} s", flush=True)

        hit = {"camera": [self._camera], "server": self._cameras}.get(name.partition("_")[0], [])
        spared = [camera for camera in self._cameras if camera not in hit]
        before, metrics = self._disturbances(spared), self._rig.agent.metrics()
        with fault() as sign:
            time.sleep(seconds)
            if sign:
                metric, labels = sign
                until(lambda: self._rig.agent.metric(metric, **labels) > metrics(metric, **labels), sign)
            self._rig.expect(self._rig.agent.get("/healthz").is_success, f"unhealthy during {name}")
        for camera, waited in self.await_video().items():
            if camera in hit:
                scheme = camera.partition("-")[0]
                self.slowest[scheme] = max(self.slowest.get(scheme, 0), waited)
                self._rig.expect(waited < BACK_WITHIN, f"{camera} was back {waited:.1f} s after {name}")
        until(lambda: self._rig.agent.get("/readyz").is_success, f"readiness after {name}")
        after = self._disturbances(spared)
        self._rig.expect(after == before, f"{name} disturbed other cameras: {before} became {after}")
        return name

    def await_video(self):
        """By camera, the seconds until a new frame was analysed."""
        began, before, waited = time.monotonic(), self._rig.agent.metrics(), {}

        def all_are_back():
            time.sleep(0.25)
            now = self._rig.agent.metrics()
            for camera in self._cameras:
                if now("frames_analysed_total", camera=camera) > before(
                    "frames_analysed_total", camera=camera
                ):
                    waited.setdefault(camera, time.monotonic() - began)
            return len(waited) == len(self._cameras)

        until(all_are_back, lambda: f"video on more than {list(waited)}")
        return waited

    def _disturbances(self, cameras):
        metrics = self._rig.agent.metrics()
        return {camera: metrics("camera_faults_total", camera=camera) for camera in cameras}

    def _counted(self, cause):
        return "camera_faults_total", {"camera": self._camera, "cause": cause}

    def _fault_camera_reboots(self):
        self._link.stop()
        yield self._counted("unreachable")
        self._link.start()

    def _fault_camera_freezes(self):
        self._link.frozen = True
        yield self._counted("frozen")
        self._link.frozen = False

    def _fault_camera_refuses_the_login(self):
        self._link.stop()
        self._link.garble = lambda data: data.replace(b"200 OK", b"401 Unauthorized")
        self._link.start()
        yield self._counted("login")
        self._link.garble = bytes

    def _fault_camera_sends_noise(self):
        """Past the headers of the first packet in each read, so that most of it reaches the decoder."""
        self._link.garble = lambda data: data[:24] + data[24:40][::-1] + data[40:]
        yield None
        self._link.garble = bytes

    def _fault_server_restarts(self):
        self._server.kill()
        self._sender.kill()
        yield self._counted("closed")
        self._server.start()
        self._sender.start()

    def _fault_broker_restarts(self):
        self._rig.broker.stop()
        yield "broker_faults_total", {"cause": "unreachable"}
        self._rig.broker.start()

    def _fault_broker_stalls(self):
        self._rig.broker.freeze()
        yield "broker_faults_total", {"cause": "stalled"}
        self._rig.broker.thaw()

    def _fault_journal_is_locked(self):
        yield from self._locked("journal.db")

    def _fault_records_are_locked(self):
        yield from self._locked("records.db")

    def _locked(self, name):
        with closing(sqlite3.connect(self._rig.state / name, isolation_level=None, timeout=30)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield None

    def _fault_disk_fills(self):
        with closing(sqlite3.connect(self._rig.state / "journal.db", timeout=30)) as other:
            other.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log has room of its own for a while
        with self._disk.full():
            yield "store_faults_total", {"store": "journal"}

    def _fault_someone_is_enrolled_and_forgotten(self):
        self._rig.command("enroll", "--name", "Astronaut", ASTRONAUT.photo)
        yield None
        self._rig.command("forget", "Astronaut")
