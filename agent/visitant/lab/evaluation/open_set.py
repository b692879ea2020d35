"""The real pipeline on each person's videos, with that person enrolled and without."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from visitant.events import Event
from visitant.identity.gallery import Gallery
from visitant.identity.vectors import unit
from visitant.lab import degrade
from visitant.lab.evaluation.corpus import Fold, Galleries
from visitant.lab.evaluation.findings import Finding, Plot, Row, Table, gain_in_words, rate
from visitant.lab.evaluation.playback import HOLD, RATE, Playback
from visitant.lab.samples import Shot, read_picture, seeded, with_progress

SIZES = (1, 5, 50, 1000, 5000)
DEGRADED_SIZES = (5, 50, 1000)
DEGRADATIONS = (degrade.small, degrade.dark, degrade.blurred, degrade.grey)
SEVERITY = 0.65
ABLATIONS: dict[str, dict[str, object]] = {
    "gate off": {"gate": False},
    "weights off": {"weights": "equal"},
    "the paper's pooling": {"weights": "paper"},
    "regulariser off": {"regulariser": 0},
}
PEERS = {"first frame over 0.363": (1, 0.363), "three in a row over 0.4": (3, 0.4)}
CONFIDENCES = (0, 0.8, 0.9, 0.95, 0.99, 0.999, 1.001)


@dataclass(frozen=True)
class Trial:
    shot: Shot
    enrolled: bool
    names: list[str]
    """Who is in the gallery."""
    gallery: Gallery


@dataclass(frozen=True)
class Outcome:
    person: str
    enrolled: bool
    named: dict[str, float | None]
    """Every name ever announced, with the confidence that it was first given."""
    stranger: bool = False
    seconds: float | None = None

    @property
    def right(self) -> bool:
        return self.person in self.named

    @property
    def wrong(self) -> bool:
        return bool(self.named.keys() - {self.person})


def trials(fold: Fold, size: int, rounds: int, **changes: object) -> Iterator[Trial]:
    """In each round every video is played once with its person enrolled, and once as a stranger's."""
    shots: dict[str, list[Shot]] = {}
    for shot in fold.tracks():
        shots.setdefault(shot.name, []).append(shot)
    if len(shots) < 2:
        return
    rng, engine = seeded(size), fold.engine.with_recognition(**changes)
    galleries = Galleries(fold, rng)
    for _ in range(rounds):
        parts = np.array_split(rng.permutation(sorted(shots)), max(2, -(-len(shots) // size)))
        groups = [part.tolist() for part in parts]
        for inside, outside in zip(groups, groups[1:] + groups[:1], strict=True):
            names = galleries.names(size, inside, outside)
            gallery = galleries.build(engine, names)
            yield from (
                Trial(shot, name in inside, names, gallery)
                for name in inside + outside
                for shot in shots[name]
            )


def outcome(trial: Trial, events: list[Event]) -> Outcome:
    """Any name counts, a bystander's too. `stranger` counts only for the face in the middle."""
    named = {event.person.id: event.confidence for event in reversed(events) if event.person}
    central = [
        event
        for event in events
        if all(
            event.box[axis] < event.frame_size[axis] / 2 < event.box[axis] + event.box[axis + 2]
            for axis in (0, 1)
        )
    ]
    stranger = not named and any(event.verdict == "stranger" for event in central)
    seconds = next((event.position for event in central if event.type == "decided"), None)
    return Outcome(trial.shot.name, trial.enrolled, named, stranger, seconds)


class Player:
    def __init__(self, fold: Fold, degradation: degrade.Degradation | None = None) -> None:
        self._fold = fold
        self._playbacks = {}
        for shot in fold.tracks():
            pictures, rng = [read_picture(path) for path in shot.paths], shot.rng()
            if degradation:
                pictures = [degradation(picture, SEVERITY, rng) for picture in pictures]
            self._playbacks[shot] = Playback(fold.engine.vision, pictures)

    def play(self, size: int, rounds: int, **changes: object) -> list[Outcome]:
        planned = with_progress(trials(self._fold, size, rounds, **changes), f"Playing to {size} enrolled")
        return [outcome(trial, self._playbacks[trial.shot].events(trial.gallery)) for trial in planned]


def summary(outcomes: list[Outcome]) -> Row:
    enrolled, strangers = ([each for each in outcomes if each.enrolled == side] for side in (True, False))
    people, others = ([each.person for each in side] for side in (enrolled, strangers))
    seconds = [each.seconds for each in enrolled if each.right and each.seconds is not None]
    return {
        "enrolled: named right": rate([each.right for each in enrolled], people),
        "enrolled: named wrong": rate([each.wrong for each in enrolled], people),
        "enrolled: called a stranger": rate([each.stranger for each in enrolled], people),
        "enrolled: uncertain": rate([not (each.named or each.stranger) for each in enrolled], people),
        "strangers: named": rate([each.wrong for each in strangers], others),
        "strangers: called a stranger": rate([each.stranger for each in strangers], others),
        "median seconds to a name": median(seconds) if seconds else None,
    }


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
        "Peers' rules", "On the same pictures, embedder and galleries.", list(_peers(folds, sizes, rounds))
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


def _peers(folds: list[Fold], sizes: list[int], rounds: int) -> Iterator[Row]:
    for size in sizes:
        outcomes: dict[str, list[Outcome]] = {rule: [] for rule in PEERS}
        for fold in folds:
            tracks, names = fold.tracks(), None
            for trial in trials(fold, size, rounds):
                if trial.names is not names:
                    names = trial.names
                    _, embeddings, owners, _ = fold.stills.enrolled(names)
                    photos = unit(embeddings)
                cosines = unit(np.stack([sample.embedding for sample in tracks[trial.shot]])) @ photos.T
                for rule, (run, threshold) in PEERS.items():
                    hits = np.where(
                        cosines.max(axis=1) > threshold, owners[cosines.argmax(axis=1)], -1
                    ).tolist()
                    first = next(
                        (
                            hit
                            for at, hit in enumerate(hits)
                            if hit >= 0 and hits[at : at + run] == [hit] * run
                        ),
                        None,
                    )
                    outcomes[rule].append(
                        Outcome(
                            trial.shot.name, trial.enrolled, {} if first is None else {names[first]: None}
                        )
                    )
        for rule, found in outcomes.items():
            yield {
                "enrolled": size,
                "rule": rule,
                **{key: value for key, value in summary(found).items() if "named" in key},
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
