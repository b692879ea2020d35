import itertools
import random
from datetime import timedelta

import pytest
from sqlalchemy import Engine, event

from tests.support.records import START, visit_event
from visitant.errors import VisitantError
from visitant.events import Person
from visitant.store.history import Picture
from visitant.store.records import Records
from visitant.store.tables import now
from visitant.store.visits import LastSeen, VisitFilter

FILTERS = [
    VisitFilter(person_id=person, camera=camera, verdict=verdict, start=start, end=end)
    for person, camera, verdict, (start, end) in itertools.product(
        [None, "ada"],
        [None, "door"],
        [None, "known", "stranger"],
        [(None, None), (START + timedelta(seconds=5), START + timedelta(seconds=15))],
    )
]


@pytest.fixture
def records(records):
    records.people.add("ada", "Ada")
    records.people.add("bob", "Bob")
    return records


def test_a_visit_is_what_its_newest_event_says_in_whatever_order_they_come(records):
    for number, order in enumerate(itertools.permutations(range(3))):
        visit = f"v{number}"
        events = [
            visit_event(visit, seq=1, type="started", verdict="uncertain"),
            visit_event(visit, "bob", seq=2, type="decided"),
            visit_event(visit, "ada", seq=3),
        ]
        for index in order:
            records.history.record([events[index]])
        records.history.record([visit_event(f"{visit}-batch", "ada", seq=3), *events, *events])
    found = list(records.visits.each(VisitFilter()))
    assert len(found) == 12
    assert {(each.person.id, each.reason, each.zones) for each in found} == {("ada", "left", ("porch",))}


def test_history_follows_renames_and_merges(records):
    records.history.record([visit_event("early", "bob")])
    records.people.merge("bob", into="ada")
    records.people.rename("ada", "Ada Lovelace")
    records.history.record([visit_event("late", "bob")])
    assert [each.person for each in records.visits.page().visits] == [
        Person(id="ada", name="Ada Lovelace")
    ] * 2


def test_a_late_event_does_not_bring_back_someone_forgotten(records):
    records.history.record([visit_event("open", seq=1, type="started", verdict="uncertain")])
    records.erasures.erase("ada")
    records.history.record([visit_event("open", "ada", seq=2)], {"open": Picture(b"face")})
    assert records.visits.page().visits == []

    records.people.add("ada", "Another Ada")
    later = now() + timedelta(seconds=1)
    records.history.record([visit_event("old", "ada"), visit_event("new", "ada", since=later)])
    assert [each.id for each in records.visits.page().visits] == ["new"]


def test_a_picture_is_stored_only_once_the_visit_has_ended(records):
    records.history.record([visit_event("v", "ada", type="decided")], {"v": Picture(b"face")})
    assert records.visits.picture("v") is None
    records.history.record([visit_event("v", "ada", seq=2)], {"v": Picture(b"face")})
    assert records.visits.picture("v") == b"face"
    assert records.visits.get("v").has_picture


def test_visits_and_pictures_expire(records):
    old = [visit_event(f"old{number}") for number in range(1001)]
    pictures = {"old0": Picture(b"0"), "a": Picture(b"a"), "b": Picture(b"b", now() - timedelta(seconds=1))}
    records.history.record([*old, visit_event("a", second=9), visit_event("b", second=9)], pictures)
    assert records.visits.picture("b") is None
    assert len(list(records.visits.each(VisitFilter()))) == 1003

    assert records.history.expire(START + timedelta(seconds=5), now()) == 1001
    assert [each.id for each in records.visits.page().visits] == ["b", "a"]
    with records.database.read() as connection:
        assert connection.exec_driver_sql("SELECT visit_id FROM pictures").all() == [("a",)]


def test_pages_hold_exactly_the_visits_that_match(records):
    choose = random.Random(0).choice
    events = [
        visit_event(f"v{n:03}", choose(["ada", "bob", None]), second=n % 20, camera=choose(["door", "yard"]))
        for n in range(100)
    ]
    records.history.record(events)
    for wanted in FILTERS:
        expected = [
            each.visit
            for each in sorted(events, key=lambda e: (e.since, e.visit), reverse=True)
            if wanted.person_id in (None, each.person and each.person.id)
            and wanted.camera in (None, each.camera)
            and wanted.verdict in (None, each.verdict)
            and (wanted.start is None or wanted.start <= each.since < wanted.end)
        ]
        pages = [records.visits.page(wanted, limit=7)]
        while pages[-1].next:
            pages.append(records.visits.page(wanted, pages[-1].next, limit=7))
        assert [visit.id for page in pages for visit in page.visits] == expected
    with pytest.raises(VisitantError, match="cursor"):
        records.visits.page(cursor="9" * 30 + ".x")


def test_every_filter_has_an_index_that_serves_it_in_order(tmp_path):
    plans = []

    def explain(connection, cursor, statement, parameters, *_):
        plans.append(str(cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall()))

    with Records.open(tmp_path) as records:
        event.listen(Engine, "before_cursor_execute", explain)
        try:
            for wanted in FILTERS:
                if wanted.person_id and wanted.verdict == "stranger":
                    continue
                records.visits.page(wanted, cursor="5.x")
                assert "TEMP B-TREE" not in plans[-1]
                assert ("person_id=?" in plans[-1]) == bool(wanted.person_id)
                assert ("camera=?" in plans[-1]) == bool(wanted.camera)
                assert ("verdict=?" in plans[-1]) == bool(wanted.verdict and not wanted.person_id)
        finally:
            event.remove(Engine, "before_cursor_execute", explain)


def test_last_seen(records):
    newest = visit_event("b", "ada", second=9, camera="yard")
    records.history.record([visit_event("a", "ada"), newest, visit_event("c", second=20)])
    assert records.visits.last_seen() == {"ada": LastSeen("yard", newest.time)}
    assert records.visits.last_seen(["bob"]) == {}
