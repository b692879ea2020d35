"""Whole videos through the real pipeline: clips of one person, and scenes of people nobody enrolled."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from visitant.engine import Engine
from visitant.events import Event
from visitant.lab.evaluation.corpus import Fold, Galleries
from visitant.lab.evaluation.findings import Finding, Row, Table
from visitant.lab.samples import seeded, with_progress
from visitant.sources.files import scan_file

CLIP_GALLERY, SCENE_GALLERY = 200, 50


def study(data: Path, folds: list[Fold], rounds: int) -> Iterator[Finding]:
    if clips := sorted(data.glob("clips/*/*.mp4")):
        note = f"Each clip's person among {CLIP_GALLERY}, over {rounds} galleries. Other faces appear too."
        yield Table("Clips", note, [clip_summary(clips, folds, rounds)])
    if scenes := sorted(data.glob("scenes/*.mp4")):
        galleries, engine = Galleries(folds[0], seeded(0)), folds[0].engine.with_recognition()
        rows = []
        for scene in with_progress([scene for scene in scenes for _ in range(rounds)], "Scanning scenes"):
            engine.gallery = galleries.build(engine, galleries.names(SCENE_GALLERY, [], []))
            rows.append(scene_summary(scene, engine))
        yield Table("Scenes", f"A row for each gallery of {SCENE_GALLERY} other people.", rows)


def scene_summary(scene: Path, engine: Engine) -> Row:
    events = list(scan_file(scene, engine.pipeline("scene")))
    ended = Counter(event.verdict for event in events if event.type == "ended")
    named = len({event.visit for event in events if event.person})
    return {
        "scene": scene.name,
        "visits": ended.total(),
        "ended as strangers": ended["stranger"],
        "ever named": named,
    }


def clip_summary(clips: list[Path], folds: list[Fold], rounds: int) -> Row:
    runs: list[tuple[str, list[Event]]] = []
    for fold in folds:
        galleries, engine = Galleries(fold, seeded(0)), fold.engine.with_recognition()
        fair = [
            clip
            for clip in clips
            if clip.parent.name in fold.stills.photos and fold.has_not_seen(clip.parent.name)
        ]
        for _ in with_progress(range(rounds), "Scanning clips"):
            names = galleries.names(CLIP_GALLERY, sorted({clip.parent.name for clip in fair}), [])
            engine.gallery = galleries.build(engine, names)
            runs += [(clip.parent.name, list(scan_file(clip, engine.pipeline("clip")))) for clip in fair]
    seconds, wrong, overturned = [], 0, 0
    for name, events in runs:
        right = [event for event in events if event.person and event.person.id == name]
        wrong += any(event.person and event.person.id != name for event in events)
        strangers = {
            event.visit for event in events if event.type == "decided" and event.verdict == "stranger"
        }
        overturned += any(event.visit in strangers for event in right)
        seconds += [event.position for event in right[:1] if event.position is not None]
    return {
        "runs": len(runs),
        "named right": len(seconds),
        "with a wrong name": wrong,
        "a stranger, then named": overturned,
        "median seconds from the clip's start to a name": median(seconds) if seconds else None,
    }
