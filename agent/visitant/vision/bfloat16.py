"""Runs the embedder in bfloat16 on OpenVINO, an optional extra."""

import queue
from pathlib import Path

import numpy as np
import openvino

from visitant.cores import usable_cores
from visitant.vision.align import CROP
from visitant.vision.frame import Image
from visitant.vision.network import Outputs


def is_native() -> bool:
    """Without the processor's own instructions for it, nothing is gained."""
    return "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


class Bfloat16:
    """One request for each core, each on a single thread."""

    def __init__(self, graph: Path | bytes) -> None:
        core, cores = openvino.Core(), usable_cores()
        model = core.read_model(graph)
        model.reshape([1, CROP, CROP, 3])
        options = {"NUM_STREAMS": cores, "INFERENCE_NUM_THREADS": cores, "ENABLE_CPU_PINNING": False}
        compiled = core.compile_model(model, "CPU", options | {"INFERENCE_PRECISION_HINT": "bf16"})
        self._free: queue.SimpleQueue[openvino.InferRequest] = queue.SimpleQueue()
        for _ in range(cores):
            self._free.put(compiled.create_infer_request())

    def side(self, pixels: int) -> int:
        return pixels

    def run(self, images: Image) -> Outputs:
        request = self._free.get()
        try:
            return [np.concatenate([request.infer([image[None]])[0] for image in images])]
        finally:
            self._free.put(request)
