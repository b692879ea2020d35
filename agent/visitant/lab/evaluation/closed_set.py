"""The second paper's experiments: everyone is enrolled, and each rule must pick the person."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

import numpy as np

from visitant.config.recognition import DistanceName, Recognition, RuleName
from visitant.identity.classes import Classes
from visitant.identity.posterior import Posterior
from visitant.identity.vectors import Floats, unit
from visitant.lab.degrade import uniform_noise
from visitant.lab.evaluation.corpus import Fold, Galleries
from visitant.lab.evaluation.findings import Finding, Plot, Row, Table, gain_in_words, rate
from visitant.lab.samples import describe, in_parallel, seeded

PEOPLE = 1589
"""As in the paper."""
LAMBDAS = (0, 1, 3, 7, 15, 30, 100)
CANDIDATES = (1, 2, 4, 16, 64, 256)
NOISES = (5, 10, 20)
SHARPNESS = {"euclidean": 100, "kl": 30, "chi2": 100, "js": 300}
"""n for each distance, in inverse proportion to its scale."""


class _Experiment:
    def __init__(self, fold: Fold) -> None:
        self._vision = fold.engine.vision
        tracks = fold.tracks()
        self.shots = list(tracks)
        self._frames = {0: [[sample.embedding for sample in samples] for samples in tracks.values()]}
        self.names = Galleries(fold, seeded(0)).names(PEOPLE, sorted({shot.name for shot in tracks}), [])
        _, embeddings, owners, _ = fold.stills.enrolled(self.names)
        # The whole regulariser, over everyone, as the paper has it.
        self._classes = {
            name: Classes(unit(embeddings), owners, name, len(self.names)) for name in get_args(DistanceName)
        }

    def right(self, settings: Recognition, noise: int) -> list[bool]:
        if noise not in self._frames:
            noisy = in_parallel(
                lambda shot: describe(self._vision, shot, partial(uniform_noise, most=noise, rng=shot.rng())),
                self.shots,
                f"Embedding with noise {noise}",
            )
            self._frames[noise] = [[sample.embedding for sample in samples] for samples in noisy]
        tracks = zip(self.shots, self._frames[noise], strict=True)
        return [self._pick(frames, settings) == shot.name for shot, frames in tracks]

    def _pick(self, frames: list[Floats], settings: Recognition) -> str | None:
        posterior = Posterior(self._classes[settings.distance], settings)
        after = [posterior.update(unit(frame)) for frame in frames]
        return self.names[after[-1].argmax()] if after else None


def study(folds: list[Fold]) -> Iterator[Finding]:
    experiments = [_Experiment(fold) for fold in folds]
    people = [shot.name for experiment in experiments for shot in experiment.shots]

    def right(noise: int = 0, **changes: object) -> Floats:
        settings = Recognition.model_validate(changes)
        return np.array(
            [each for experiment in experiments for each in experiment.right(settings, noise)], float
        )

    rows: list[Row] = []
    for distance, n in SHARPNESS.items():
        by_rule = {rule: right(rule=rule, distance=distance, sharpness=n) for rule in get_args(RuleName)}
        for rule, found in by_rule.items():
            gain = rate((found - by_rule["ml"]).tolist(), people)
            accuracy = rate(found.tolist(), people)
            rows.append(
                {
                    "distance": distance,
                    "rule": rule,
                    "rank 1": accuracy,
                    "against ML": gain,
                    "so": gain_in_words(gain),
                }
            )
    note = f"{len(people)} tracks against {len(experiments[0].names)} people. "
    note += "The paper found adaptive MAP 3 to 5 points above ML."
    yield Table("Closed set", note, rows)
    for title, key, values in ("lambda", "regulariser", LAMBDAS), ("M", "candidates", CANDIDATES):
        line = [(float(value), 100 * float(right(**{key: value}).mean())) for value in values]
        yield Plot(f"Closed set against {title}", title, "rank 1, %", {"adaptive_map": line})
    lines = {
        rule: [(float(noise), 100 * float(right(noise, rule=rule).mean())) for noise in (0, *NOISES)]
        for rule in get_args(RuleName)
    }
    yield Plot("Closed set against pixel noise", "most noise, in 8-bit levels", "rank 1, %", lines)
