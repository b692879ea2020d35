"""Fits an embedder's iconicity twin and calibration."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from visitant.errors import VisitantError
from visitant.identity.fit import Fit
from visitant.lab.calibrate import fit_calibration
from visitant.lab.faces import Faces
from visitant.lab.samples import Sample, seeded
from visitant.lab.twin import Loss, train_twin

FEWEST_PEOPLE = 20
FALSE_MATCH_RATE = 0.001


def train(samples: Sequence[Sample], seed: int, loss: Loss = "squared") -> Fit:
    faces, rng = Faces(samples), seeded(seed)
    photos = faces.by_person(~faces.degraded & ~faces.video)
    if (usable := sum(len(own) >= 3 for own in photos.values())) < FEWEST_PEOPLE:
        raise VisitantError(
            f"training needs at least {FEWEST_PEOPLE} people with three photos or more, and found {usable}. "
            "A fit to rely on needs several hundred."
        )
    impostors = faces.cosines(faces.impostor_pairs(~faces.degraded, ~faces.degraded, 200_000, rng))
    same_person = float(np.quantile(impostors, 1 - FALSE_MATCH_RATE))
    twin = train_twin(faces, same_person, loss, rng)
    fit = Fit(twin, *fit_calibration(faces, twin(faces.embeddings), same_person, rng))
    return Fit.from_arrays(fit.arrays())  # exactly as it will be once saved


def save(fit: Fit, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial.npz")
    np.savez_compressed(partial, allow_pickle=False, **fit.arrays())
    partial.replace(path)
