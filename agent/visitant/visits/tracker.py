"""Keeps people apart: gives each face to a visit by motion, and checks that by appearance."""

from visitant.identity.calibration import Templates
from visitant.identity.gallery import Gallery
from visitant.vision.boxes import covered
from visitant.vision.detector import Face
from visitant.vision.frame import Frame
from visitant.vision.motion import sketch
from visitant.visits.track import Track
from visitant.visits.visit import Visit

NEW_FACE = 0.7
"""The detector's score from which an unexpected face is followed."""
REACH = 0.9
"""In face heights: the furthest that a followed face can be from where it was expected."""
WALK = 2.5
"""In face heights per second: how far a hidden face may have moved."""
HIDDEN = 4.0
"""Seconds after which a missing face has left."""

# Log likelihood ratios that a face and a visit are one person. They lie well above 0, because two
# people under one camera and one light look more alike than the calibration's pairs do.
SAME_ANYWHERE = 6.5
NAMED_ANYWHERE = 9.0
SAME_NEARBY = 4.5
OTHER_IN_DOUBT = 4.5
OTHER = 1.5
PHOTO_ALLOWANCE = 6.5
"""How much less a face may resemble a photo than a frame from a moment ago."""
POOR_ALLOWANCE = 3.0
"""A poor face proves less, either way: up to this much more is asked of it."""


class Tracker:
    def __init__(self) -> None:
        self.visits: list[Visit] = []

    def followed(self, time: float) -> list[Visit]:
        return [visit for visit in self.visits if visit.track.followed(time)]

    def assign(self, frame: Frame, faces: list[Face], wanted: list[Visit]) -> list[Face]:
        """Moves each visit to its face, and returns the new faces. Only `wanted` were looked for."""
        waiting, left = self.followed(frame.time), list(faces)
        pairs = [
            (visit.track.distance(face.box, frame.time), visit, face) for visit in waiting for face in faces
        ]
        for distance, visit, face in sorted(
            pairs, key=lambda pair: pair[0] + 0.2 * (not pair[1].track.found)
        ):
            if distance < REACH and visit in waiting and face in left:
                visit.track.move(face, sketch(frame.pixels, face.box), frame.time)
                waiting.remove(visit)
                left.remove(face)
        for visit in (visit for visit in waiting if visit in wanted):
            visit.track.found = False
            for other in self.visits:  # whoever hides this face may just as well be it
                if (
                    other.track.found
                    and covered(other.track.face.box, visit.track.expected(frame.time)) > 0.3
                ):
                    other.track.doubted = True
        return [face for face in left if face.score >= NEW_FACE]

    def begin(self, frame: Frame, face: Face, gallery: Gallery) -> Visit:
        visit = Visit(Track(face, sketch(frame.pixels, face.box), frame.time), frame.at, gallery)
        self.visits.append(visit)
        return visit

    def split(self, frame: Frame, visit: Visit) -> Visit:
        """The visit's face has turned out to be someone else's, who gets a visit of their own."""
        visit.track.abandon()
        return self.begin(frame, visit.track.face, visit.evidence.gallery)

    def reunite(self, visit: Visit, look: Templates, iconicity: float, time: float) -> Visit:
        """Given a good look at a face not yet announced: the earlier visit that it continues, or itself."""
        best, best_surplus = visit, 0.0
        poverty = 2 * POOR_ALLOWANCE * max(0, 0.7 - iconicity)
        for earlier in self.missing_before(visit):
            nearby = _nearby(earlier, visit, time)
            if earlier.evidence.template is not None:
                anywhere = NAMED_ANYWHERE if earlier.judgement.person else SAME_ANYWHERE
                surplus = _likeness(earlier, look) - (SAME_NEARBY if nearby else anywhere) - poverty
            else:  # with no evidence yet, it has no name to pass on
                surplus = 1e-3 if nearby and earlier.announced else 0.0
            if surplus > best_surplus:
                best, best_surplus = earlier, surplus
        if best is not visit:
            best.resume(visit.track)
            self.visits.remove(visit)
        return best

    def missing_before(self, visit: Visit) -> list[Visit]:
        """Those that were never in view together with this one."""
        return [
            other
            for other in self.visits
            if not other.track.found and other.track.last_seen <= visit.track.first_seen + 0.2
        ]

    def may_continue_another(self, visit: Visit, time: float) -> bool:
        """Whether a better look could still show that this is someone who went missing close by."""
        look = visit.evidence.template
        return any(
            look is None or (other.evidence.template is not None and _likeness(other, look) > OTHER)
            for other in self.missing_before(visit)
            if other.announced and _nearby(other, visit, time)
        )

    def take_gone(self, time: float) -> list[Visit]:
        gone = [visit for visit in self.visits if _gone(visit, time)]
        self.visits = [visit for visit in self.visits if visit not in gone]
        return gone


def is_someone_else(visit: Visit, look: Templates, iconicity: float) -> bool:
    if visit.evidence.template is None:
        return False
    allowance = POOR_ALLOWANCE * (1 - min(iconicity, visit.evidence.iconicity))
    return _likeness(visit, look) + allowance < (OTHER_IN_DOUBT if visit.track.doubted else OTHER)


def _likeness(visit: Visit, look: Templates) -> float:
    """To carry a name on, a face must resemble that person's photos as well as the visit so far."""
    evidence = visit.evidence
    assert evidence.template is not None
    ratios = evidence.gallery.fit.calibration.log_ratios
    likeness = float(ratios(look, evidence.template)[0, 0])
    if (
        visit.judgement.person
        and (index := evidence.gallery.index.get(visit.judgement.person.id)) is not None
    ):
        return min(likeness, float(ratios(look, evidence.gallery.templates[[index]])[0, 0]) + PHOTO_ALLOWANCE)
    return likeness


def _nearby(earlier: Visit, visit: Visit, time: float) -> bool:
    hidden = min(time - earlier.track.last_seen, 1.0)
    if visit.track.height < 0.6 * earlier.track.height:  # someone further back, whom the first had hidden
        return False
    return earlier.track.distance(visit.track.face.box, time) < REACH + WALK * hidden


def _gone(visit: Visit, time: float) -> bool:
    track = visit.track
    worth_waiting = visit.announced or visit.evidence.frames > 0
    return not track.followed(time) and (not worth_waiting or time - track.last_seen > HIDDEN)
