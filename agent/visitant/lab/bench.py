"""CPU time per frame, over all threads, of the product and what it is compared with, in one run."""

import json
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

import av
from rich.markup import escape

from visitant.config.settings import Settings
from visitant.engine import Engine
from visitant.events import Event
from visitant.lab.opencv_loop import OpenCvLoop
from visitant.lab.samples import find_shots, with_progress
from visitant.lab.stills import Stills
from visitant.people.gallery import Enrolled, load_enrolled
from visitant.sources.files import scan_file
from visitant.store.records import Records

ENROLLED = 50
PEER_RATE = 5
PRODUCT = "visitant"


@dataclass(frozen=True)
class Result:
    cpu_ms_per_frame: float
    recognised: str


@dataclass(frozen=True)
class Measurement:
    video: str
    device: str
    contenders: dict[str, Result]
    cameras_carried: float | None

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def as_text(self) -> str:
        ours = self.contenders[PRODUCT].cpu_ms_per_frame
        lines = [
            f"{self.video} on {self.device}",
            f"  {'':24}{'CPU ms/frame':>13}{'x visitant':>12}  recognised",
        ]
        for name, result in self.contenders.items():
            cost = result.cpu_ms_per_frame
            lines.append(f"  {name:24}{cost:13.2f}{cost / ours:12.2f}  {result.recognised}")
        if self.cameras_carried:
            lines.append(f"  this machine keeps up with {self.cameras_carried:.1f} such cameras")
        return "\n".join(lines)


class Bench:
    def __init__(self, settings: Settings, data: Path | None) -> None:
        """Everyone recognises the same people: some from `data`, or else the user's own."""
        engine = Engine.load(settings)
        self._device = engine.device
        self._loop = OpenCvLoop(settings.models)
        self._enrolled = members, embeddings, owners, _ = _enrol(engine, settings, data)
        self._engines = {every: engine.with_recognition(every_frame=every) for every in (False, True)}
        for each in self._engines.values():
            each.gallery = each.build_gallery(members, embeddings, owners)

    def measure(self, video: Path, every_frame: bool, cameras: int | None, rounds: int) -> Measurement:
        """The contenders take turns, so that whatever else the machine does meets them all."""
        self._product(video, False)  # unmeasured: it checks the file, and brings it into memory
        frames = _decode(video)
        contenders: dict[str, Callable[[], str]] = {
            PRODUCT: lambda: self._product(video, False),
            "decoding alone": lambda: f"{_decode(video)} frames",
            f"OpenCV loop at {PEER_RATE} fps": lambda: self._opencv(video, PEER_RATE),
            "OpenCV loop": lambda: self._opencv(video, None),
        }
        if every_frame:
            contenders[f"{PRODUCT}, every_frame"] = lambda: self._product(video, True)
        costs: dict[str, list[float]] = {name: [] for name in contenders}
        recognised = {}
        for name in with_progress([*contenders] * rounds, f"Measuring {escape(video.name)}"):
            start = time.process_time()
            recognised[name] = contenders[name]()
            costs[name].append(1000 * (time.process_time() - start) / frames)
        results = {name: Result(round(median(costs[name]), 3), recognised[name]) for name in contenders}
        return Measurement(
            video.name, self._device, results, self._carried(video, cameras) if cameras else None
        )

    def _carried(self, video: Path, cameras: int) -> float:
        """Seconds of video analysed in a second, with that many cameras going flat out."""
        with av.open(video) as container:
            seconds = (container.duration or 0) / av.time_base
        start = time.perf_counter()
        with ThreadPoolExecutor(cameras) as pool:
            list(pool.map(lambda _: self._product(video, False), range(cameras)))
        return cameras * seconds / (time.perf_counter() - start)

    def _product(self, video: Path, every_frame: bool) -> str:
        return _summary(list(scan_file(video, self._engines[every_frame].pipeline("bench"))))

    def _opencv(self, video: Path, rate: float | None) -> str:
        members, photos, owners, _ = self._enrolled
        names = [members[owner].name for owner in owners] if photos.shape[-1] == 128 else []
        faces, named = self._loop.run(video, photos, names, rate)
        return f"{faces} faces, {named.total()} given a name; {_names(set(named))}"


def _enrol(engine: Engine, settings: Settings, data: Path | None) -> Enrolled:
    if data:
        shots = find_shots(data / "stills")
        names = sorted({shot.name for shot in shots})[:ENROLLED]
        stills = Stills.embed(engine.vision, [shot for shot in shots if shot.name in names])
        return stills.enrolled(list(stills.photos))
    if not (records := Records.open_if_present(settings.state, settings.database)):
        return Stills([]).enrolled([])
    with records:
        return load_enrolled(records, engine)


def _decode(video: Path) -> int:
    with av.open(video) as container:
        container.streams.video[0].codec_context.thread_count = 1
        return sum(1 for _ in container.decode(video=0))


def _summary(events: list[Event]) -> str:
    verdicts = Counter(event.verdict for event in events if event.type == "ended")
    counts = "".join(f", {count} {verdict}" for verdict, count in sorted(verdicts.items()))
    named = {event.person.name for event in events if event.person}
    return f"{verdicts.total()} visits{counts}; {_names(named)}"


def _names(names: set[str]) -> str:
    return f"{len(names)} people named" if len(names) > 3 else f"named {', '.join(sorted(names)) or 'nobody'}"
