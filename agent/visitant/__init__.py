"""Visitant watches cameras and tells other software who is there."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# These libraries read their switches when they are imported, so this comes first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENVINO_TELEMETRY_OPTOUT="1", HF_HUB_DISABLE_TELEMETRY="1")
# Cameras are the parallelism: a pool inside each matrix product would only compete with them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

if TYPE_CHECKING:
    from visitant.config.recognition import View
    from visitant.errors import VisitantError
    from visitant.events import Event
    from visitant.library import Recognizer, Stream

__all__ = ["Event", "Recognizer", "Stream", "View", "VisitantError"]


def __getattr__(name: str) -> object:
    """The library is imported on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'visitant' has no attribute {name!r}")
    return getattr(import_module("visitant.library"), name)
