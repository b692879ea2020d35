"""The real pipeline on each person's videos, with that person enrolled and without."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np

from visitant.events import Event
from visitant.identity.gallery import Gallery
from visitant.lab import degrade
from visitant.lab.evaluation.corpus import Fold, Galleries
from visitant.lab.evaluation.findings import Row, rate
from visitant.lab.evaluation.playback import Playback
from visitant.lab.samples import Shot, read_picture, seeded, with_progress

SEVERITY = 0.65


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
