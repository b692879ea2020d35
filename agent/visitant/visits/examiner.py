"""Embeds the faces that are worth it, and gives each to the evidence of the person it shows."""

from dataclasses import dataclass

import numpy as np

from visitant.events import Person
from visitant.identity.calibration import Templates
from visitant.identity.evidence import GATE
from visitant.identity.gallery import Gallery
from visitant.identity.vectors import Floats, unit
from visitant.vision.frame import Frame, Image
from visitant.vision.vision import Vision
from visitant.visits.attention import unusable, wants_look
from visitant.visits.observer import Look, Observer
from visitant.visits.tracker import Tracker, is_someone_else
from visitant.visits.visit import Glance, Visit


@dataclass(frozen=True, slots=True)
class _Embedded:
    crop: Image
    direction: Floats
    iconicity: float
    template: Templates | None
    """None if the gate left it out."""

    def contradicts(self, visit: Visit) -> bool:
        return self.template is not None and is_someone_else(visit, self.template, self.iconicity)


class Examiner:
    def __init__(self, vision: Vision, tracker: Tracker, observer: Observer) -> None:
        self._vision = vision
        self._tracker = tracker
        self._observer = observer

    def examine(self, frame: Frame, gallery: Gallery) -> None:
        present = [
            visit for visit in self._tracker.followed(frame.time) if visit.track.last_seen == frame.time
        ]
        if gallery.settings.every_frame:
            wanted = present
        else:
            wanted = self._usable([visit for visit in present if wants_look(visit, frame.time)])
        looks = self._embed(frame, wanted, gallery)
        if any(look.contradicts(visit) for visit, look in looks.items()):
            # Two faces may have changed places, and then both visits must let go before either is resumed.
            looks |= self._embed(
                frame, self._usable([visit for visit in present if visit not in looks]), gallery
            )
        owned = []
        for visit, look in looks.items():
            if look.contradicts(visit):
                self._observer.gated("someone_else")
                visit = self._tracker.split(frame, visit)
            owned.append((visit, look))
        for visit, look in owned:
            self._count(frame, visit, look)

    def _usable(self, visits: list[Visit]) -> list[Visit]:
        reasons = {visit: unusable(visit) for visit in visits}
        for reason in filter(None, reasons.values()):
            self._observer.gated(reason)
        return [visit for visit in visits if not reasons[visit]]

    def _embed(self, frame: Frame, visits: list[Visit], gallery: Gallery) -> dict[Visit, _Embedded]:
        if not visits:
            return {}
        with self._observer.stage("embed"):
            crops = [self._vision.crop(frame.pixels, visit.track.face) for visit in visits]
            # Every second look is mirrored: a second opinion that costs nothing, even on a still face.
            embeddings = self._vision.embed(
                [crop[:, :: (-1) ** visit.looks] for visit, crop in zip(visits, crops, strict=True)]
            )
            scores = gallery.fit.twin(embeddings)
        looks = {}
        for visit, crop, direction, iconicity in zip(visits, crops, unit(embeddings), scores, strict=True):
            kept = iconicity >= GATE or not gallery.settings.gate
            template = gallery.fit.calibration.background.templates(direction[None], np.array([iconicity]))
            looks[visit] = _Embedded(crop, direction, float(iconicity), template if kept else None)
        return looks

    def _count(self, frame: Frame, visit: Visit, look: _Embedded) -> None:
        kept = look.template is not None
        if look.template:
            if not visit.announced:
                visit = self._tracker.reunite(visit, look.template, look.iconicity, frame.time)
            with self._observer.stage("posterior"):
                visit.evidence.add(look.direction, look.iconicity)
            visit.track.doubted = False
            visit.nearest = max(visit.nearest, visit.track.height)
        visit.looks += 1
        visit.glance = Glance(frame.time, visit.track.height, visit.track.sketch, kept)
        belief = visit.evidence.belief
        leaders = tuple(
            (Person(id=member.id, name=member.name), chance)
            for member, chance in belief.leaders
            if not member.ignored
        )
        self._observer.gated("kept" if kept else "low_iconicity")
        self._observer.looked(
            Look(visit.id, frame.time, look.crop, look.iconicity, kept, leaders, 1 - belief.enrolled)
        )
