"""Fits an embedder's iconicity twin and calibration."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from visitant.errors import VisitantError
from visitant.identity.fit import Fit
from visitant.lab.calibrate import fit_calibration
from visitant.lab.faces import Faces
from visitant.lab.samples import Sample, name_hash, seeded
from visitant.lab.twin import train_twin

FEWEST_PEOPLE = 20
FALSE_MATCH_RATE = 0.001


def check_enough(owners: Iterable[str]) -> None:
    """`owners` has a name for each photo."""
    if (usable := sum(count >= 3 for count in Counter(owners).values())) < FEWEST_PEOPLE:
        raise VisitantError(
            f"training needs at least {FEWEST_PEOPLE} people with three photos or more, and found {usable}. "
            "A fit to rely on needs several hundred."
        )


def train(samples: Sequence[Sample], seed: int) -> Fit:
    check_enough(sample.shot.name for sample in samples if not sample.degraded and not sample.shot.video)
    faces, rng = Faces(samples), seeded(seed)
    impostors = faces.cosines(faces.impostor_pairs(~faces.degraded, ~faces.degraded, 200_000, rng))
    same_person = float(np.quantile(impostors, 1 - FALSE_MATCH_RATE))
    twin = train_twin(faces, same_person, "squared", rng)
    people = np.unique(np.array([name_hash(name) for name in faces.names], np.uint32))
    fit = Fit(twin, *fit_calibration(faces, twin(faces.embeddings), same_person, rng), people)
    return Fit.from_arrays(fit.arrays())  # exactly as it will be once saved


def save(fit: Fit, path: Path) -> None:
    for folder in reversed(path.parents):
        folder.mkdir(0o700, exist_ok=True)  # it may be the state folder
    partial = path.with_suffix(".partial.npz")
    np.savez_compressed(partial, allow_pickle=False, **fit.arrays())
    partial.replace(path)
