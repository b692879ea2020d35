"""The model files, and the device that runs them."""

from pathlib import Path

import numpy as np

from visitant.config.settings import Settings
from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.vision.align import CROP
from visitant.vision.loading import GPU_INSTALL, runtimes_clash
from visitant.vision.manifest import cache_folder, locate, read_manifest

NVIDIA_GPU = Path("/dev/nvidiactl")


def check_models(settings: Settings) -> str:
    manifest = read_manifest(settings.models)
    files = [manifest.detector, manifest.embedder(settings.recognition.embedder)]
    folder = settings.models or cache_folder() / "models"
    if not settings.models and not all((folder / each.file).is_file() for each in files):
        raise VisitantError(
            "they are not on this machine yet; run `visitant enroll` or `visitant run` with internet access "
            f"to download them, or set VISITANT_MODELS to a folder with {' and '.join(f.file for f in files)}"
        )
    locate(files, folder)  # given a folder, it downloads nothing
    return f"the files in {folder} are whole"


def check_device(settings: Settings) -> str:
    if runtimes_clash():
        raise VisitantError(f"onnxruntime and onnxruntime-gpu overwrite each other; run: {GPU_INSTALL}")
    engine = Engine.load(settings)
    blank = np.zeros((CROP, CROP, 3), np.uint8)
    engine.portraits(blank)
    engine.describe([blank])
    found = f"the models run on {engine.device}"
    if settings.device == "auto" and engine.device == "cpu" and NVIDIA_GPU.exists():
        return f"{found}, though there is an NVIDIA GPU; `visitant doctor --device cuda` says why"
    return found
