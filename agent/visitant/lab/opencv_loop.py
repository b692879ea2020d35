"""The loop that OpenCV's own samples lead to, on our weights: what the benchmark compares us with."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from visitant.identity.vectors import Floats, unit
from visitant.vision.graphs import Graph
from visitant.vision.manifest import locate, read_manifest

SIZE = 960, 540
DETECTION = 0.8
MATCH = 0.363


class OpenCvLoop:
    def __init__(self, models: Path | None) -> None:
        manifest = read_manifest(models)
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        with TemporaryDirectory() as folder:
            graphs = []
            for path in locate([manifest.detector, manifest.embedder("sface")], models):
                graphs.append(Path(folder, path.name))
                graphs[-1].write_bytes(
                    Graph(path).model().SerializeToString()
                )  # unpacked, and otherwise as is
            self.detector = cv2.FaceDetectorYN.create(str(graphs[0]), "", SIZE, DETECTION)
            self.recogniser = cv2.FaceRecognizerSF.create(str(graphs[1]), "")

    def run(
        self, video: Path, photos: Floats, names: list[str], rate: float | None = None
    ) -> tuple[int, Counter[str]]:
        """Counts the faces found, and how often each name was given. `names` has one for each photo."""
        capture = cv2.VideoCapture(str(video), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        step = max(1, round(capture.get(cv2.CAP_PROP_FPS) / rate)) if rate else 1
        photos, frames, faces, named = unit(photos), 0, 0, Counter[str]()
        while capture.grab():
            frames += 1
            if (frames - 1) % step:
                continue
            image = cv2.resize(capture.retrieve()[1], SIZE)
            found = self.detector.detect(image)[1]
            for face in () if found is None else found:
                faces += 1
                embedding = self.recogniser.feature(self.recogniser.alignCrop(image, face))[0]
                if names and (cosines := photos @ unit(np.asarray(embedding, np.float32))).max() > MATCH:
                    named[names[cosines.argmax()]] += 1
        capture.release()
        return faces, named
