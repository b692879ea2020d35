"""Other systems' rules, on our embeddings and galleries."""

from collections.abc import Iterator

import numpy as np

from visitant.identity.vectors import Floats, unit
from visitant.lab.evaluation.corpus import Fold
from visitant.lab.evaluation.findings import Row
from visitant.lab.evaluation.trials import Outcome, summary, trials

RULES = {"first frame over 0.363": (1, 0.363), "three in a row over 0.4": (3, 0.4)}


def peer_rows(folds: list[Fold], sizes: list[int], rounds: int) -> Iterator[Row]:
    for size in sizes:
        played = [outcomes for fold in folds for outcomes in _play(fold, size, rounds)]
        for rule in RULES:
            found = summary([outcomes[rule] for outcomes in played])
            yield {"enrolled": size, "rule": rule, **{key: found[key] for key in found if "named" in key}}


def _play(fold: Fold, size: int, rounds: int) -> Iterator[dict[str, Outcome]]:
    tracks, names = fold.tracks(), None
    for trial in trials(fold, size, rounds):
        if trial.names is not names:
            names = trial.names
            _, embeddings, owners, _ = fold.stills.enrolled(names)
            photos, owner_names = unit(embeddings), [names[owner] for owner in owners]
        cosines = unit(np.stack([sample.embedding for sample in tracks[trial.shot]])) @ photos.T
        yield {
            rule: Outcome(trial.shot.name, trial.enrolled, _named(cosines, owner_names, *limits))
            for rule, limits in RULES.items()
        }


def _named(cosines: Floats, names: list[str], run: int, threshold: float) -> dict[str, float | None]:
    """The first name that is the best match, over the threshold, in that many frames in a row."""
    hits = [names[row.argmax()] if row.max() > threshold else None for row in cosines]
    for at, hit in enumerate(hits):
        if hit and hits[at : at + run] == [hit] * run:
            return {hit: None}
    return {}
