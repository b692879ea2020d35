"""Turns what is believed about one camera's visits into events."""

from typing import Any

from visitant.events import Event, EventType, FrameCounts, Previous, Reason, new_id
from visitant.identity.verdict import HOLD, UNCERTAIN, Judgement, judge
from visitant.vision.boxes import whole_pixels
from visitant.vision.frame import Frame
from visitant.visits.attention import caution, seen_in_the_end, seen_so_far
from visitant.visits.observer import InView
from visitant.visits.visit import Visit
from visitant.visits.zones import Zones


class Announcer:
    def __init__(self, agent: str, camera: str) -> None:
        self._agent = agent
        self._camera = camera
        self._seq = 0

    def start(self, visit: Visit, frame: Frame, zones: Zones) -> Event:
        visit.announced = True
        return self._event("started", visit, frame, zones)

    def update(self, visits: list[Visit], frame: Frame, zones: Zones) -> list[Event]:
        """One name is never on two faces: the stronger claim has it, and the other stays uncertain."""
        judgements = {
            visit: judge(visit.evidence, visit.judgement, seen_so_far(visit, frame.time), caution(visit))
            for visit in visits
        }
        claimed = set()
        for visit in sorted(visits, key=_claim, reverse=True):
            if (person := judgements[visit].person) and visit.track.followed(frame.time):
                if person.id in claimed:
                    judgements[visit] = UNCERTAIN
                claimed.add(person.id)
            elif person and judgements[visit].key != visit.judgement.key:
                judgements[visit] = UNCERTAIN  # no name for a face that is not there to be checked
        withdrawals_first = sorted(visits, key=lambda visit: judgements[visit].person is not None)
        return [
            event
            for visit in withdrawals_first
            for event in self._adopt(visit, judgements[visit], frame, zones)
        ]

    def end(self, visit: Visit, reason: Reason, frame: Frame, zones: Zones) -> list[Event]:
        """No better view will come now, so a stranger who was given the benefit of the doubt is one."""
        events = []
        last = judge(visit.evidence, visit.judgement, seen_in_the_end(visit))
        if not visit.decided and last.verdict == "stranger":
            events += self._adopt(visit, last, frame, zones)
        return [*events, self._event("ended", visit, frame, zones, reason=reason)]

    def _adopt(self, visit: Visit, judgement: Judgement, frame: Frame, zones: Zones) -> list[Event]:
        old, visit.judgement = visit.judgement, judgement
        if judgement.key == old.key:
            return []
        if visit.decided:
            return [
                self._event(
                    "revised", visit, frame, zones, previous=Previous(verdict=old.verdict, person=old.person)
                )
            ]
        visit.decided = True
        return [self._event("decided", visit, frame, zones)]

    def _event(self, kind: EventType, visit: Visit, frame: Frame, zones: Zones, **extra: Any) -> Event:
        self._seq += 1
        view = in_view(visit, zones)
        return Event(
            id=new_id(frame.at),
            seq=self._seq,
            type=kind,
            time=frame.at,
            agent=self._agent,
            camera=self._camera,
            visit=visit.id,
            since=visit.since,
            verdict=view.verdict,
            person=view.person,
            confidence=view.confidence,
            box=view.box,
            frame_size=zones.size,
            zones=view.zones,
            frames=FrameCounts(seen=visit.track.seen, used=visit.evidence.frames),
            position=None if frame.position is None else round(frame.position, 3),
            **extra,
        )


def in_view(visit: Visit, zones: Zones) -> InView:
    judgement, box = visit.judgement, visit.track.face.box
    confidence = None if judgement.confidence is None else round(judgement.confidence, 4)
    return InView(
        visit.id,
        judgement.verdict,
        judgement.person,
        confidence,
        whole_pixels(box, zones.size),
        zones.around(box),
    )


def _claim(visit: Visit) -> float:
    return visit.evidence.belief.surplus + 2 * HOLD * (visit.judgement.verdict == "known")
