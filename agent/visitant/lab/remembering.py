"""Saves repeating the embedder's work, across the studies of one run and, if asked, across runs."""

import hashlib
import sqlite3
import threading
from pathlib import Path

import numpy as np

from visitant.config.settings import Settings
from visitant.engine import load_models
from visitant.vision.frame import Image
from visitant.vision.network import Network, Outputs
from visitant.vision.vision import Vision


def remembering_vision(settings: Settings, cache: Path | None) -> tuple[Vision, str]:
    vision, model = load_models(settings)
    vision.embedder = RememberingEmbedder(vision.embedder, model, cache)
    return vision, model


class RememberingEmbedder:
    def __init__(self, network: Network, model: str, cache: Path | None) -> None:
        self._network = network
        self._model = model.encode()
        self._lock = threading.Lock()
        if cache:
            cache.touch(0o600)  # it holds embeddings
        self._known = sqlite3.connect(cache or ":memory:", isolation_level=None, check_same_thread=False)
        self._known.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS embeddings (crop BLOB PRIMARY KEY, embedding BLOB)"
        )

    def side(self, pixels: int) -> int:
        return self._network.side(pixels)

    def run(self, images: Image) -> Outputs:
        return [np.stack([np.frombuffer(self._embedding(image), np.float32) for image in images])]

    def _embedding(self, image: Image) -> bytes:
        key = hashlib.sha256(self._model + image.tobytes()).digest()
        with self._lock:
            row = self._known.execute("SELECT embedding FROM embeddings WHERE crop = ?", [key]).fetchone()
        if row is None:
            row = [self._network.run(image[None])[0].tobytes()]
            with self._lock:
                self._known.execute("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", [key, row[0]])
        return bytes(row[0])
