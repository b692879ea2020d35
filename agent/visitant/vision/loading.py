"""Finds the models, prepares their graphs once, and starts them on the chosen device."""

import contextlib
import hashlib
import logging
import os
from collections.abc import Callable
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import onnxruntime

from visitant.config.recognition import Device
from visitant.errors import VisitantError
from visitant.vision.align import CROP
from visitant.vision.batcher import Batcher
from visitant.vision.manifest import EmbedderFile, ModelFile, cache_folder, locate
from visitant.vision.network import CPU, CUDA, Inline, Network, open_session
from visitant.vision.vision import FOLLOW_SIDE, STUDY_SIDE, Vision

log = logging.getLogger(__name__)

Started = TypeVar("Started", bound=Network)

GPU_INSTALL = 'pip uninstall -y onnxruntime onnxruntime-gpu && pip install "onnxruntime-gpu[cuda,cudnn]"'


def load_vision(detector: ModelFile, embedder: EmbedderFile, folder: Path | None, device: Device) -> Vision:
    files = [detector, embedder]
    models = list(zip(files, locate(files, folder), strict=True))
    if runtimes_clash():
        log.warning("onnxruntime and onnxruntime-gpu are both installed. Keep one: %s", GPU_INSTALL)
    why_not = "as asked"
    if device != "cpu":
        try:
            vision = _on_cuda(models)
        except Exception as error:  # ONNX Runtime's errors share no base class
            why_not = str(error).strip().partition("\n")[0]
            if device == "cuda":
                raise VisitantError(
                    f"CUDA does not work here: {why_not}. It needs an NVIDIA GPU and driver, and then: "
                    + GPU_INSTALL
                ) from None
        else:
            log.info("running the models on cuda")
            return vision
    log.info("running the models on cpu (%s)", why_not)
    start_embedder = _on_cpu if device == "cpu" else _fastest_on_cpu()
    return Vision(_started(*models[0], _on_cpu), _started(*models[1], start_embedder), "cpu")


def runtimes_clash() -> bool:
    return all(any(distributions(name=name)) for name in ("onnxruntime", "onnxruntime-gpu"))


def _on_cpu(graph: Path | bytes) -> Network:
    return Inline(open_session(graph, CPU))


def _fastest_on_cpu() -> Callable[[Path | bytes], Network]:
    if find_spec("openvino"):
        from visitant.vision import bfloat16

        if bfloat16.is_native():
            log.info("embedding in bfloat16, on OpenVINO")
            return bfloat16.Bfloat16
        log.info("leaving OpenVINO unused, as this processor has no bfloat16")
    return _on_cpu


def _on_cuda(models: list[tuple[ModelFile, Path]]) -> Vision:
    if CUDA not in onnxruntime.get_available_providers():
        raise RuntimeError("this ONNX Runtime has no CUDA")
    onnxruntime.preload_dlls()
    finder, describer = (
        _started(*model, lambda graph: Batcher(open_session(graph, CUDA)), half=True) for model in models
    )
    for height, width in (FOLLOW_SIDE, FOLLOW_SIDE), (STUDY_SIDE, STUDY_SIDE), (360, 640):
        finder.warm_up(finder.side(height), finder.side(width))
    describer.warm_up(CROP, CROP)
    return Vision(finder, describer, "cuda")


def prepare(file: ModelFile, path: Path, half: bool) -> bytes:
    from visitant.vision import graphs  # onnx is slow to import, and needed only once

    model = (
        graphs.embedder(path, file, half) if isinstance(file, EmbedderFile) else graphs.detector(path, half)
    )
    return bytes(model.SerializeToString())


def _started(
    file: ModelFile, path: Path, start: Callable[[Path | bytes], Started], half: bool = False
) -> Started:
    recipe = Path(__file__).with_name("graphs.py").read_bytes() + f"{file!r}{half}".encode()
    cached = cache_folder() / "graphs" / f"{path.stem}-{hashlib.sha256(recipe).hexdigest()[:16]}.onnx"
    with contextlib.suppress(Exception):  # absent or damaged: prepare it again
        return start(cached)
    graph = prepare(file, path, half)
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        partial = cached.with_suffix(f".{os.getpid()}")
        partial.write_bytes(graph)
        partial.replace(cached)
    except OSError as error:
        log.warning("each start will be slower, as the prepared models cannot be cached: %s", error)
        return start(graph)
    return start(cached)
