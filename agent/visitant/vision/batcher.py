"""Shares one GPU between cameras: their images are run together, in a few fixed shapes."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np
import onnxruntime

from visitant.vision.frame import Image
from visitant.vision.network import Outputs

DEADLINE = 0.004
"""Seconds that the first image of a batch waits for company."""
SIDES = (96, 128, 384, 640)
"""Each new shape costs a cuDNN search, so sides are one of these or a multiple of the last."""
BATCHES = (1, 4, 16, 64)
BATCH_PIXELS = 16 * 640 * 384


@dataclass
class _Batch:
    images: list[Image] = field(default_factory=list)
    full: threading.Event = field(default_factory=threading.Event)
    outputs: Future[Outputs] = field(default_factory=Future)


class Batcher:
    """The first caller to bring a shape gathers the others' images of that shape, and runs them all."""

    def __init__(self, session: onnxruntime.InferenceSession, deadline: float = DEADLINE) -> None:
        self._session = session
        self._deadline = deadline
        self._gathering: dict[tuple[int, ...], _Batch] = {}
        self._lock = threading.Lock()
        self._device = threading.Lock()

    def side(self, pixels: int) -> int:
        return next((side for side in SIDES if side >= pixels), -(-pixels // SIDES[-1]) * SIDES[-1])

    def warm_up(self, height: int, width: int) -> None:
        for count in _batch_sizes(height, width):
            self._infer([np.zeros((height, width, 3), np.uint8)] * count)

    def run(self, images: Image) -> Outputs:
        shape = images.shape[1:]
        with self._lock:
            batch = self._gathering.setdefault(shape, _Batch())
            first = len(batch.images)
            batch.images.extend(images)
            if len(batch.images) >= _batch_sizes(*shape[:2])[-1]:
                batch.full.set()
        if first == 0:
            batch.full.wait(self._deadline)
            with self._device:  # while another batch runs, this one goes on gathering
                with self._lock:
                    del self._gathering[shape]
                try:
                    batch.outputs.set_result(self._infer(batch.images))
                except Exception as error:  # every caller in the batch raises it
                    batch.outputs.set_exception(error)
        return [output[first : first + len(images)] for output in batch.outputs.result()]

    def _infer(self, images: list[Image]) -> Outputs:
        sizes = _batch_sizes(*images[0].shape[:2])
        results = []
        for start in range(0, len(images), sizes[-1]):
            part = images[start : start + sizes[-1]]
            padded = np.zeros((next(size for size in sizes if size >= len(part)), *part[0].shape), np.uint8)
            padded[: len(part)] = part
            binding = self._session.io_binding()
            binding.bind_cpu_input("images", padded)
            for output in self._session.get_outputs():
                binding.bind_output(output.name)
            self._session.run_with_iobinding(binding)
            results.append([output[: len(part)] for output in binding.copy_outputs_to_cpu()])
        return [np.concatenate(parts) for parts in zip(*results, strict=True)]


def _batch_sizes(height: int, width: int) -> list[int]:
    return [size for size in BATCHES if size == 1 or size * height * width <= BATCH_PIXELS]
