"""Where work can still change a verdict. Embedding one face costs as much as decoding four frames."""

import numpy as np

from visitant.identity.verdict import Seen
from visitant.vision.align import turn
from visitant.visits.observer import Outcome
from visitant.visits.visit import Glance, Visit

STEP = 0.16
"""Seconds between analysed frames. A new face is looked for in every frame until it is no flicker."""
FLICKER = 2
"""A face found in no more frames than this is no visit."""
USABLE_HEIGHT = 20
"""Pixels."""
USABLE_TURN = 0.45
USABLE_SCORE = 0.75
CLEAR_FACE = 0.85
"""A face that the detector is less sure of is given a moment to turn, or to prove to be nothing."""
CLOSER = 1.6
"""A face that has grown by this factor is worth a new look."""
UNCHANGED = 0.93
"""The correlation of two sketches above which a face is taken to be as it was."""
PROMISING = -2.5
"""Within this many log odds of a name, the next look may well give it."""
UNLIKELY = 0.12
"""Under this probability of being enrolled, further looks are only checks."""
STRANGER_HEIGHT = 40
"""Pixels. A smaller face may be named, but it too often resembles nobody to be called a stranger."""
FIRST_LOOK = 2.0
"""The further log odds that a name needs from one frame, when the next is a moment away."""
SMALL_FACE = {28: 2.0, 56: 0.0}
"""The same, by a face's height in pixels. Small faces resemble others more than their iconicity says."""
WALKED_UP = 1.8
"""The factor by which a face's size has changed."""
LINGERED = 5.0
"""Seconds in view after which a face that resembles someone only faintly is a stranger's."""
SLOWEST = 5.0
"""The most seconds between two looks at a usable face."""


def unusable(visit: Visit) -> Outcome | None:
    face = visit.track.face
    if face.box[3] < USABLE_HEIGHT:
        return "too_small"
    return "too_turned" if face.score < USABLE_SCORE or turn(face) > USABLE_TURN else None


def wants_finding(visit: Visit, time: float) -> bool:
    track = visit.track
    if track.seen <= FLICKER:
        return True
    steps = 2 if track.found and track.slow and not wants_look(visit, time) else 1
    return time - track.last_seen >= (steps - 0.25) * STEP


def wants_look(visit: Visit, time: float) -> bool:
    if visit.glance is not None:
        return time - visit.glance.time >= min(_wait(visit, visit.glance), SLOWEST) - 0.02
    track = visit.track
    return track.face.score >= CLEAR_FACE or (track.seen > FLICKER and time - track.first_seen >= 0.3)


def _wait(visit: Visit, glance: Glance) -> float:
    """Seconds between looks: short while a name is at stake, and longer as looks change nothing."""
    track, verdict = visit.track, visit.judgement.verdict
    patience = max(1, visit.looks / 5)
    if verdict == "known":
        if track.doubted:
            return 0.0 if glance.kept else 0.3
        wait = 1.0
    elif visit.evidence.belief.surplus > PROMISING:
        wait = min(1.0, 0.15 * patience**2)
    elif not visit.announced:
        wait = 0.45 * (1 if glance.kept else min(visit.looks, 3))
    elif track.doubted:
        return 1.7 if track.approaching else 1.0
    elif verdict == "stranger" or (visit.evidence.frames >= 3 and visit.evidence.belief.enrolled < UNLIKELY):
        wait = 3.0
    elif track.height >= CLOSER * glance.height:
        return 0.3
    else:  # someone who is coming closer will soon show more
        wait = 2.0 if track.approaching else min(1.5, 0.6 * patience)
    return 3 * wait if visit.looks > 2 and track.sketch @ glance.sketch > UNCHANGED else wait


def caution(visit: Visit) -> float:
    small = np.interp(visit.nearest, [*SMALL_FACE], [*SMALL_FACE.values()])
    return float(small) + FIRST_LOOK * (visit.evidence.frames == 1)


def seen_so_far(visit: Visit, time: float) -> Seen:
    track = visit.track
    early = visit.evidence.frames < 3 or track.approaching or time - track.first_seen < 1.5
    return "little" if early or visit.nearest < STRANGER_HEIGHT else _by_stay(visit)


def seen_in_the_end(visit: Visit) -> Seen:
    """Someone who walked right up to the camera has had every chance to be recognised."""
    if visit.nearest < STRANGER_HEIGHT:
        return "little"
    if visit.evidence.frames < 2:
        return "enough" if visit.evidence.iconicity > 0.8 else "little"
    return "all" if visit.track.largest >= WALKED_UP * visit.track.smallest else _by_stay(visit)


def _by_stay(visit: Visit) -> Seen:
    return "much" if visit.track.last_seen - visit.track.first_seen > LINGERED else "enough"
