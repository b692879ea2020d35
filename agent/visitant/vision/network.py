"""Runs a prepared graph on ONNX Runtime."""

from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from visitant.vision.frame import Image

Outputs = list[NDArray[np.float32]]
CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Network(Protocol):
    def side(self, pixels: int) -> int:
        """The height or width to which an image must be padded."""

    def run(self, images: Image) -> Outputs:
        """Any number of images of one size, from any thread."""


def open_session(graph: Path | bytes, provider: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # failures are raised as well
    options.enable_mem_pattern = provider == CUDA  # it remembers every input shape, and the CPU sees many
    provider_options = {"cudnn_conv_algo_search": "HEURISTIC"} if provider == CUDA else {}
    session = onnxruntime.InferenceSession(
        graph, options, [(provider, provider_options)], enable_fallback=False
    )
    if provider not in session.get_providers():
        raise RuntimeError(f"ONNX Runtime could not start its {provider}")
    return session


class Inline:
    """Runs on the caller's thread, so each camera uses a core of its own."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session = session

    def side(self, pixels: int) -> int:
        return -(-pixels // 32) * 32

    def run(self, images: Image) -> Outputs:
        # One by one: that keeps the activations in the processor's cache, and memory flat.
        each = [self._session.run(None, {"images": image[None]}) for image in images]
        return each[0] if len(each) == 1 else [np.concatenate(parts) for parts in zip(*each, strict=True)]
