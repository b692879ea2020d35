"""Where work can still change a verdict. Embedding one face costs as much as decoding four frames."""

from visitant.vision.align import turn
from visitant.visits.observer import Outcome
from visitant.visits.visit import Visit

USABLE_HEIGHT = 20
"""Pixels."""
USABLE_TURN = 0.6
USABLE_SCORE = 0.75
CLOSER = 1.4
"""A face that has grown by this factor is worth a new look."""
UNCHANGED = 0.93
"""The correlation of two sketches above which a face is taken to be as it was."""
SLOWEST = 5.0
"""The most seconds between two looks at a usable face."""


def unusable(visit: Visit) -> Outcome | None:
    face = visit.track.face
    if face.box[3] < USABLE_HEIGHT:
        return "too_small"
    return "too_turned" if face.score < USABLE_SCORE or turn(face) > USABLE_TURN else None


def wants_look(visit: Visit, time: float) -> bool:
    track, glance = visit.track, visit.glance
    if glance is None:
        return True
    wait = _interval(visit)
    if track.doubted:
        wait = min(wait, 0.0 if glance.kept and visit.judgement.verdict == "known" else 0.3)
    elif track.height >= CLOSER * glance.height and visit.judgement.verdict != "known":
        wait = min(wait, 0.3)
    elif visit.looks > 2 and track.sketch @ glance.sketch > UNCHANGED:
        wait *= 3
    return time - glance.time >= min(wait, SLOWEST) - 1e-3


def _interval(visit: Visit) -> float:
    """Seconds: short while a name is within reach, and longer with each look that changed nothing."""
    if visit.judgement.verdict == "known":
        return 1.0
    if visit.judgement.verdict == "stranger":
        return 2.0
    promising = visit.evidence.frames and visit.evidence.belief.enrolled > 0.2
    return min(1.0, (0.15 if promising else 0.5) * max(1, visit.looks / 4))


def seen_enough(visit: Visit, time: float, ending: bool) -> bool:
    """Whether to stop hoping for a view that shows someone enrolled."""
    frames, track = visit.evidence.frames, visit.track
    if ending:
        return frames >= 1 and (frames >= 2 or visit.evidence.iconicity > 0.8)
    approaching = track.growth > 0.15
    return frames >= 3 and not approaching and time - track.first_seen >= 1.5
