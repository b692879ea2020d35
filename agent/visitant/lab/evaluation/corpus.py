"""A data folder, split so that nobody is reported on by a fit that has seen them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from visitant.config.settings import Settings
from visitant.engine import Engine, read_fit
from visitant.errors import VisitantError
from visitant.identity.gallery import Gallery
from visitant.lab.remembering import remembering_vision
from visitant.lab.samples import Sample, Shot, find_shots, half_of, mixed_samples, name_hash
from visitant.lab.stills import Stills
from visitant.lab.train import train

SETS = ("stills", "tracks", "frontal_profile")


@dataclass(frozen=True)
class Fold:
    name: str
    engine: Engine
    samples: list[Sample]
    """Of people whom the engine's fit has not seen."""
    training: list[Sample]
    """What it was fitted to, when that was done in this run."""
    stills: Stills
    """Everyone's, fitted to or not."""

    def has_not_seen(self, name: str) -> bool:
        return name_hash(name) not in self.engine.fit.people

    def tracks(self) -> dict[Shot, list[Sample]]:
        """The videos of those who can be enrolled."""
        found: dict[Shot, list[Sample]] = {}
        for sample in self.samples:
            if sample.shot.video and not sample.degraded and sample.shot.name in self.stills.photos:
                found.setdefault(sample.shot, []).append(sample)
        return found


class Galleries:
    """Draws galleries that hold some people and not others, filled up with the rest."""

    def __init__(self, fold: Fold, rng: np.random.Generator) -> None:
        self._stills, self._rng = fold.stills, rng
        self._unseen = [name for name in fold.stills.photos if fold.has_not_seen(name)]
        self._seen = sorted(fold.stills.photos.keys() - self._unseen)

    def names(self, size: int, inside: list[str], outside: list[str]) -> list[str]:
        """People whom the fit has seen are added only when there are no others left."""
        taken = {*inside, *outside}
        rest = [str(name) for pool in (self._unseen, self._seen) for name in self._rng.permutation(pool)]
        return [*inside, *(name for name in rest if name not in taken)][: max(size, len(inside))]

    def build(self, engine: Engine, names: list[str]) -> Gallery:
        members, embeddings, owners, _ = self._stills.enrolled(names)
        return engine.build_gallery(members, embeddings, owners)


def load_folds(
    data: Path, settings: Settings, cross_validate: bool, seed: int, cache: Path | None
) -> list[Fold]:
    if not (data / "stills").is_dir():
        raise VisitantError(f"{data} has no `stills` folder of <name>/<photos>, from which to enrol people")
    vision, model = remembering_vision(settings, cache)
    fit = None if cross_validate else read_fit(settings, model)
    shots = [shot for name in SETS if (data / name).is_dir() for shot in find_shots(data / name)]
    samples = mixed_samples(vision, shots, seed)
    stills = Stills(
        sample
        for sample in samples
        if not sample.degraded and sample.shot.paths[0].parents[1] == data / "stills"
    )
    if fit is not None:
        unseen = [sample for sample in samples if name_hash(sample.shot.name) not in fit.people]
        return [Fold("unseen people", Engine(vision, model, fit, settings), unseen, [], stills)]
    halves = [[sample for sample in samples if half_of(sample.shot.name) == half] for half in (0, 1)]
    return [
        Fold(
            f"half {half}",
            Engine(vision, model, train(halves[1 - half], seed), settings),
            halves[half],
            halves[1 - half],
            stills,
        )
        for half in (1, 0)
    ]
