"""Runs each study for which the data folder has material."""

from collections.abc import Iterator
from pathlib import Path

from visitant.lab.evaluation import closed_set, covariates, footage, open_set, quality
from visitant.lab.evaluation.corpus import Fold
from visitant.lab.evaluation.findings import Finding, Table
from visitant.lab.evaluation.pairs import pair_accuracy
from visitant.lab.evaluation.report import write_report


def evaluate(data: Path, folds: list[Fold], rounds: int, only: list[str], out: Path) -> None:
    engine = folds[0].engine
    tracked = [fold for fold in folds if fold.tracks()]
    studies = {
        "open-set": open_set.study(tracked, rounds) if tracked else (),
        "footage": footage.study(data, folds, rounds),
        "closed-set": closed_set.study(tracked) if tracked else (),
        "quality": quality.study([fold for fold in folds if fold.samples]),
        "covariates": covariates.study(data, engine),
        "pairs": _pairs(data, folds[0]),
    }
    people = len({sample.shot.name for fold in folds for sample in fold.samples})
    split = (
        "cross-validated in two halves by name" if len(folds) > 1 else "whom the installed fit has not seen"
    )
    about = f"Embedder {engine.model}, on {people} people, {split}. Intervals are 95%, resampling people."
    sections: dict[str, list[Finding]] = {}
    for name, findings in studies.items():
        if name in only or not only:
            sections[name] = list(findings)
            write_report(sections, about, out)  # so that an interrupted run keeps what it has


def _pairs(data: Path, fold: Fold) -> Iterator[Finding]:
    if (data / "stills_pairs.txt").is_file():
        accuracy = pair_accuracy(data, fold.engine.vision)
        yield Table(
            "Pairs", "The standard ten folds. Nothing that we fit takes part.", [{"accuracy, %": accuracy}]
        )
