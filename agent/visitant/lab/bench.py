"""CPU time per frame, over all threads, of the product and what it is compared with, in one run."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import av

from visitant.config.settings import Settings
from visitant.engine import Engine
from visitant.events import Event
from visitant.lab.opencv_loop import OpenCvLoop
from visitant.people.gallery import Enrolled
from visitant.sources.files import scan_file

PEER_RATE = 5
PRODUCT = "visitant"


@dataclass(frozen=True)
class Result:
    contender: str
    cpu_ms_per_frame: float
    recognised: str


class Bench:
    def __init__(self, engine: Engine, settings: Settings, enrolled: Enrolled) -> None:
        self._loop = OpenCvLoop(settings.models)
        self._enrolled = enrolled
        self._engines = {}
        for every_frame in (False, True):
            changed = engine.with_recognition(every_frame=every_frame)
            changed.gallery = changed.build_gallery(enrolled.members, enrolled.embeddings, enrolled.owners)
            self._engines[every_frame] = changed

    def measure(self, video: Path, every_frame: bool) -> Iterator[Result]:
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
        for name, contender in contenders.items():
            start = time.process_time()
            recognised = contender()
            yield Result(name, 1000 * (time.process_time() - start) / frames, recognised)

    def carried(self, video: Path, cameras: int) -> float:
        """How many cameras like this the machine keeps up with, from that many at once, flat out."""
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


def _decode(video: Path) -> int:
    with av.open(video) as container:
        container.streams.video[0].codec_context.thread_count = 1
        return sum(1 for _ in container.decode(video=0))


def _summary(events: list[Event]) -> str:
    verdicts = Counter(event.verdict for event in events if event.type == "ended")
    counts = "".join(f", {count} {verdict}" for verdict, count in sorted(verdicts.items()))
    return f"{verdicts.total()} visits{counts}; {_names({event.person.name for event in events if event.person})}"


def _names(names: set[str]) -> str:
    return f"{len(names)} people named" if len(names) > 3 else f"named {', '.join(sorted(names)) or 'nobody'}"
