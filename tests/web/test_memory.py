"""What is held in memory about live visits, and what of it reaches the history."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from tests.support.records import visit_event
from visitant.config.settings import History
from visitant.events import Person
from visitant.live.captures import Capture
from visitant.live.feed import Feed
from visitant.live.tap import Sight, Tap
from visitant.live.traces import FIRST_LOOKS, KEPT_ENDED, LATEST_LOOKS, Traces
from visitant.people import teaching
from visitant.service.history import HistoryKeeper
from visitant.store.journal import Journal
from visitant.store.records import Records
from visitant.store.tables import pictures
from visitant.vision.frame import BgrPixels, Frame
from visitant.visits.observer import InView, Look

CROP = np.zeros((112, 112, 3), np.uint8)


def look(iconicity, leader=None, chance=0.99, kept=True, visit="v"):
    leaders = ((Person(id=leader, name=leader), chance),) if leader else ()
    return Look(visit, 0.0, CROP.copy(), iconicity, kept, leaders, 1 - chance)


def nobody(person, since):
    return False


def ada(person, since):
    return person == "ada"


def traces_of(*looks):
    traces = Traces()
    for each in looks:
        traces.looked(each)
    return traces


def test_a_named_visits_picture_is_from_that_persons_evidence_though_others_are_better():
    hers = look(0.6, "ada")
    traces = traces_of(
        look(0.5, "ada"), hers, look(0.7, "ada", kept=False), look(0.8, "ada", 0.2), look(0.9, "bob")
    )
    assert traces.picture(visit_event("v", "ada"), nobody) is hers.crop
    assert traces.picture(visit_event("v", "eve"), nobody) is None


def test_a_forgotten_face_does_not_come_back_as_a_nameless_visits_picture():
    traces = traces_of(look(0.9, "ada"), look(0.9, "ada", 0.1, visit="other"))
    assert traces.picture(visit_event("v"), ada) is None
    traces.tidy(ada)
    traces.looked(look(0.9))
    assert traces.picture(visit_event("v"), nobody) is None
    assert [each.leaders for each in traces.looks("other").values()] == [()]


def test_only_so_many_ended_visits_keep_a_picture():
    events = [visit_event(str(number)) for number in range(KEPT_ENDED + 5)]
    traces = traces_of(*(look(0.9, visit=event.visit) for event in events))
    for event in events:
        traces.announced(event)
    traces.tidy(nobody)
    assert [event for event in events if traces.picture(event, nobody) is None] == events[:5]


def test_a_long_visit_keeps_its_first_and_latest_looks():
    kept = traces_of(*[look(0.5)] * 100).looks("v")
    assert list(kept) == [*range(FIRST_LOOKS), *range(100 - LATEST_LOOKS, 100)]


@given(st.lists(st.integers(0, 8)))
def test_a_follower_gets_each_event_once_or_else_the_newest_that_fit(batches):
    feed, place = Feed(capacity=5), 0
    for size in batches:
        feed.add(visit_event("v", seq=seq) for seq in range(place, place + size))
        assert [event.seq for event in feed.since(place)] == list(range(place, place + size))[-5:]
        place = feed.count


async def test_no_frame_is_held_until_someone_watches(engine):
    tap, frame = Tap(engine.pipeline("door")), Frame(BgrPixels(CROP), 0.0, datetime.now(UTC))
    tap.process(frame)
    assert await tap.next_sight(None, 0.05) is None
    tap._watched_until = float("inf")  # however long this machine takes over the next line
    tap.process(frame)
    assert (await tap.next_sight(None, 60)).pixels is frame.pixels


def test_a_capture_leaves_out_a_neighbour_whom_the_box_passes_to(engine, group_photo):
    image = cv2.imread(str(group_photo))
    one, other = (face.box for face in engine.portraits(image))
    capture = Capture("door", "v")

    def look_at(box, visit="v"):
        return capture.look(
            engine, Sight(1, BgrPixels(image), [InView(visit, "stranger", None, 0.9, box, ())])
        )

    advice = [look_at(one), look_at(other), look_at(other, "w"), look_at((0, 0, 20, 30)), look_at(one)]
    assert advice == ["good", "someone_else", "not_in_view", "too_small", "good"]
    assert len(capture.kept) == 1


@pytest.mark.parametrize(
    ("setting", "expiring"), [("none", {}), ("known", {"a": False}), ("all", {"a": False, "b": True})]
)
def test_only_a_known_persons_picture_lasts(tmp_path, setting, expiring):
    def stored():
        with records.database.read() as connection:
            return {row.visit_id: row.expires is not None for row in connection.execute(select(pictures))}

    with Records.open(tmp_path) as records, closing(Journal(tmp_path, 100, True)) as journal:
        records.people.add("ada", "Ada")
        since = datetime.now(UTC) - timedelta(minutes=1)
        journal.commit([visit_event("a", "ada", since=since), visit_event("b", since=since)])
        HistoryKeeper(History(pictures=setting), records, journal, lambda event: CROP).catch_up()
        assert stored() == expiring
        teaching.this_is_not_them(records, "a", "test")
        assert all(stored().values())
        teaching.undo(records, "a", "test")
        assert stored() == expiring
