"""The open-set study: galleries of each size, each part turned off, and degraded video."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from visitant.lab import degrade
from visitant.lab.evaluation.corpus import Fold
from visitant.lab.evaluation.findings import Finding, Plot, Row, Table, gain_in_words, rate
from visitant.lab.evaluation.peers import peer_rows
from visitant.lab.evaluation.playback import HOLD, RATE
from visitant.lab.evaluation.trials import Outcome, Player, summary

SIZES = (1, 5, 50, 1000, 5000)
DEGRADED_SIZES = (5, 50, 1000)
DEGRADATIONS = (degrade.small, degrade.dark, degrade.blurred, degrade.grey)
ABLATIONS: dict[str, dict[str, object]] = {
    "gate off": {"gate": False},
    "weights off": {"weights": "equal"},
    "the paper's pooling": {"weights": "paper"},
    "regulariser off": {"regulariser": 0},
}
CONFIDENCES = (0, 0.8, 0.9, 0.95, 0.99, 0.999, 1.001)


def study(folds: list[Fold], rounds: int) -> Iterator[Finding]:
    sizes = [size for size in SIZES if size < len(folds[0].stills.photos)]
    players = [Player(fold) for fold in folds]
    by_fold = {size: [player.play(size, rounds) for player in players] for size in sizes}
    played = {size: [each for part in parts for each in part] for size, parts in by_fold.items()}
    yield Table(
        "Open set",
        f"% of visits over {rounds} rounds of galleries, through the real pipeline. "
        f"Each picture of a track is shown for {HOLD / RATE} s. A name counts if it was ever announced. "
        "Tracks that show someone else are left in.",
        [{"enrolled": size, **summary(outcomes)} for size, outcomes in played.items()],
    )
    if len(folds) > 1:
        rows = [
            {"enrolled": size, "people": fold.name, **summary(part)}
            for size, parts in by_fold.items()
            for fold, part in zip(folds, parts, strict=True)
        ]
        yield Table("Open set, by half", "Each half with the fit made on the other.", rows)
    yield from _reliability([each for outcomes in played.values() for each in outcomes])
    yield Table(
        "Peers' rules", "On the same pictures, embedder and galleries.", list(peer_rows(folds, sizes, rounds))
    )
    fewer = max(1, rounds // 2)
    size = max((size for size in sizes if size <= 50), default=1)
    yield Table("What each part adds", f"With {size} enrolled.", list(_ablations(players, size, fewer)))
    rows = []
    for degradation in DEGRADATIONS:
        players = [Player(fold, degradation) for fold in folds]
        for size in (size for size in DEGRADED_SIZES if size in sizes):
            outcomes = [each for player in players for each in player.play(size, fewer)]
            rows.append({"tracks": degradation.__name__, "enrolled": size, **summary(outcomes)})
    yield Table(
        "Degraded tracks",
        "Faces about 26 px high, a sixth of the light, blur, and a night camera's grey.",
        rows,
    )


def _ablations(players: list[Player], size: int, rounds: int) -> Iterator[Row]:
    base = [each for player in players for each in player.play(size, rounds)]
    for name, changes in ABLATIONS.items():
        outcomes = [each for player in players for each in player.play(size, rounds, **changes)]
        pairs = [(ours, other) for ours, other in zip(base, outcomes, strict=True) if ours.enrolled]
        gain = rate([other.right - ours.right for ours, other in pairs], [ours.person for ours, _ in pairs])
        yield {
            "change": name,
            "points of named right, against the default": gain,
            "so": gain_in_words(gain),
            "strangers: named": summary(outcomes)["strangers: named"],
        }


def _reliability(outcomes: list[Outcome]) -> Iterator[Finding]:
    given = [
        (sure or 0, name == each.person, each.person)
        for each in outcomes
        for name, sure in each.named.items()
    ]
    rows: list[Row] = []
    points = []
    for low, high in pairwise(CONFIDENCES):
        if inside := [each for each in given if low <= each[0] < high]:
            stated, right, people = zip(*inside, strict=True)
            rows.append(
                {"stated": f"{low} to {min(high, 1)}", "names": len(inside), "right": rate(right, people)}
            )
            points.append((100 * float(np.mean(stated)), 100 * float(np.mean(right))))
    yield Table("Stated confidence", "All gallery sizes, with as many strangers as enrolled people.", rows)
    yield Plot(
        "Reliability",
        "stated confidence, %",
        "names right, %",
        {"visitant": points, "ideal": [(x, x) for x, _ in points]},
    )
