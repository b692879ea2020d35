"""Labeled Faces in the Wild's own test, which checks detection, alignment and embedding together."""

from pathlib import Path

import numpy as np

from visitant.identity.vectors import unit
from visitant.lab.samples import Shot, describe, in_parallel
from visitant.vision.vision import Vision

FOLDS = 10


def pair_accuracy(data: Path, vision: Vision) -> float:
    """In %, each fold with the threshold that is best on the others. A face not found matches nobody."""
    pairs, same = [], []
    for line in (data / "stills_pairs.txt").read_text().splitlines()[1:]:
        first, number, *rest = line.split()
        sides = (first, number), (rest[0] if len(rest) == 2 else first, rest[-1])
        pairs.append([data / "stills" / name / f"{name}_{int(at):04}.jpg" for name, at in sides])
        same.append(len(rest) == 1)
    # As frames, so that each is embedded once and not mirrored too.
    shots = [Shot("", (path,), video=True) for path in sorted({path for pair in pairs for path in pair})]
    described = in_parallel(lambda shot: describe(vision, shot), shots, "Embedding pairs")
    faces = {sample.shot.paths[0]: unit(sample.embedding) for samples in described for sample in samples}
    cosines = np.array([faces[a] @ faces[b] if a in faces and b in faces else 0 for a, b in pairs])
    right = (cosines > np.linspace(0, 1, 201)[:, None]) == np.array(same)
    fold = np.arange(len(pairs)) * FOLDS // len(pairs)
    scores = [
        right[right[:, fold != held].sum(axis=1).argmax(), fold == held].mean() for held in range(FOLDS)
    ]
    return round(100 * float(np.mean(scores)), 2)
