"""Whether a process's memory, threads and file descriptors stay flat."""

import threading
import time
from statistics import median

import psutil

PARTS = 5
ALLOWED_GROWTH = {"MiB": 10, "threads": 2, "descriptors": 4}
"""From the second fifth of the run to the last, in medians. In the first, pools and caches fill."""


class Usage:
    """Samples every second for the length of a `with` block."""

    def __init__(self, pid, csv):
        self._process = psutil.Process(pid)
        self._csv = csv
        self._samples = []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._sample)

    def __enter__(self):
        self._began, self._cpu = time.monotonic(), sum(self._process.cpu_times()[:2])
        self._thread.start()

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
        self.seconds = time.monotonic() - self._began
        self._cpu = sum(self._process.cpu_times()[:2]) - self._cpu

    def _sample(self):
        process = self._process
        with self._csv.open("w", buffering=1) as csv:
            print(*ALLOWED_GROWTH, sep=",", file=csv)
            while not self._done.wait(1):
                self._samples.append(
                    (process.memory_info().rss >> 20, process.num_threads(), process.num_fds())
                )
                print(*self._samples[-1], sep=",", file=csv)

    def review(self):
        print(f"{self._cpu:.0f} s of CPU in {self.seconds:.0f} s; medians of each fifth of the run:")
        problems, count = [], len(self._samples)
        if count < PARTS:
            return ["the run was too short to tell whether anything grows"]
        for (name, allowed), values in zip(
            ALLOWED_GROWTH.items(), zip(*self._samples, strict=True), strict=True
        ):
            medians = [
                median(values[count * part // PARTS : count * (part + 1) // PARTS]) for part in range(PARTS)
            ]
            print(f"  {name:12}", *(f"{each:5.0f}" for each in medians), f"  peak {max(values)}")
            if medians[-1] - medians[1] > allowed:
                problems.append(f"{name} grew from {medians[1]} to {medians[-1]}")
        return problems
