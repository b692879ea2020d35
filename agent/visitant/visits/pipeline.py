"""One camera's frames in, its events out."""

import math
from collections.abc import Callable

from visitant.config.recognition import View
from visitant.events import Event, Reason
from visitant.identity.gallery import Gallery
from visitant.vision.frame import Frame
from visitant.vision.vision import Vision
from visitant.visits.announcer import Announcer, in_view
from visitant.visits.attention import CLEAR_FACE, FLICKER, STEP, wants_finding
from visitant.visits.examiner import Examiner
from visitant.visits.finder import Finder
from visitant.visits.observer import InView, Observer
from visitant.visits.tracker import Tracker
from visitant.visits.visit import Visit
from visitant.visits.zones import Zones

PLAIN_FACE = 0.88
"""The detector's score from which a face that left without a usable view is a visit all the same."""
PATIENCE = 1.0
"""Seconds that a visit's start waits for a good view, which may show that it continues an earlier one."""


class Pipeline:
    def __init__(
        self,
        vision: Vision,
        gallery: Callable[[], Gallery],
        announcer: Announcer,
        view: View,
        observer: Observer,
    ) -> None:
        """`gallery` is asked at each analysed frame, so people can be enrolled and forgotten meanwhile."""
        self.analysed = 0
        self.can_skip = False
        """Whether its source may leave out some of the next frames."""
        self._vision = vision
        self._gallery = gallery
        self._announcer = announcer
        self._view = view
        self._observer = observer
        self._tracker = Tracker()
        self._examiner = Examiner(vision, self._tracker, observer)
        self._scene: tuple[Finder, Zones] | None = None
        self._latest: Frame | None = None
        self._due = -math.inf

    def process(self, frame: Frame) -> list[Event]:
        """Give it as many of the frames as there is time for. It picks those that it needs."""
        self._latest = frame
        if frame.time < self._due:
            return []
        self.analysed += 1
        gallery, tracker = self._gallery(), self._tracker
        finder, zones = self._fit_scene(frame.pixels.size)
        for visit in tracker.visits:
            if visit.evidence.gallery is not gallery:
                visit.evidence.use(gallery)
        followed = tracker.followed(frame.time)
        every_frame = gallery.settings.every_frame
        wanted = [visit for visit in followed if every_frame or wants_finding(visit, frame.time)]
        expected = {visit: visit.track.expected(frame.time) for visit in followed}
        faces = finder.find(frame, [*expected.values()], [expected[visit] for visit in wanted])
        for face in tracker.assign(frame, faces, wanted):
            if face.box[3] >= 0.8 * finder.min_face and zones.watched(face.box):
                tracker.begin(frame, face, gallery)
        self._examiner.examine(frame, gallery)

        events = self._end(tracker.take_gone(frame.time), "left", frame, zones)
        for visit in tracker.visits:
            if not visit.announced and self._may_announce(visit, frame.time):
                events.append(self._announcer.start(visit, frame, zones))
        events += self._announcer.update([visit for visit in tracker.visits if visit.announced], frame, zones)

        confirming = any(visit.track.found and visit.track.seen <= FLICKER for visit in tracker.visits)
        self.can_skip = not confirming and not every_frame
        self._due = min(frame.time + STEP, finder.next_search(frame.time)) if self.can_skip else frame.time
        return events

    def close(self, reason: Reason) -> list[Event]:
        """Ends the open visits. Frames may follow, as from a camera that came back."""
        visits, self._tracker.visits = self._tracker.visits, []
        events = (
            self._end(visits, reason, self._latest, self._scene[1]) if self._latest and self._scene else []
        )
        self._scene, self._latest, self._due, self.can_skip = None, None, -math.inf, False
        return events

    def in_view(self) -> list[InView]:
        if self._latest is None or self._scene is None:
            return []
        followed = self._tracker.followed(self._latest.time)
        return [in_view(visit, self._scene[1]) for visit in followed if visit.announced]

    def _fit_scene(self, size: tuple[int, int]) -> tuple[Finder, Zones]:
        if self._scene is None or self._scene[1].size != size:
            for visit in self._tracker.visits:  # their faces will be found again, and recognised
                visit.track.abandon()
            finder = Finder(self._vision, size, self._view.min_face, self._observer)
            self._scene = finder, Zones(self._view.zones, size)
        return self._scene

    def _may_announce(self, visit: Visit, time: float) -> bool:
        if not visit.track.found or not _is_real(visit):
            return False
        waited = time - visit.track.first_seen >= PATIENCE
        if visit.evidence.frames:
            return waited or not self._tracker.may_continue_another(visit, time)
        return waited and not self._tracker.may_continue_another(visit, time)

    def _end(self, visits: list[Visit], reason: Reason, frame: Frame, zones: Zones) -> list[Event]:
        events = []
        for visit in visits:
            if (
                not visit.announced
                and _is_real(visit)
                and (visit.evidence.frames or visit.track.best_score >= PLAIN_FACE)
            ):
                events.append(self._announcer.start(visit, frame, zones))
            if visit.announced:
                events += self._announcer.end(visit, reason, frame, zones)
        return events


def _is_real(visit: Visit) -> bool:
    return visit.track.seen > FLICKER and (visit.evidence.frames > 0 or visit.track.best_score >= CLEAR_FACE)
