import pytest

from tests.support.records import visit_event
from visitant.errors import VisitantError
from visitant.people import editing, teaching
from visitant.people.enrolment import examine
from visitant.people.files import File
from visitant.store.history import Picture


@pytest.fixture
def records(records, add, engine, faces):
    """The visit `v` was taken for Ada's, but shows Bob."""
    add(records, "Ada", faces[0][0])
    add(records, "Bob", faces[1][0])
    picture = examine(records, engine, File("visit", faces[1][1])).samples[0].crop.png
    records.history.record([visit_event("v", "ada")], {"v": Picture(picture)})
    return records


def state(records):
    visit = records.visits.get("v")
    return visit.person.id if visit.person else visit.verdict, {p.id: p.photos for p in records.people.page()}


def test_each_lesson_replaces_the_last_and_undo_restores_the_start(records, engine):
    start = records.visits.get("v")
    teaching.this_is(records, engine, "v", "bob", "test")
    records.history.record([visit_event("v", "ada")])
    assert state(records) == ("bob", {"ada": 1, "bob": 2})
    teaching.this_is_someone_new(records, engine, "v", "Cy", "test")
    teaching.this_is(records, engine, "v", "cy", "test")
    assert state(records) == ("cy", {"ada": 1, "bob": 1, "cy": 1})
    teaching.this_is_not_them(records, "v", "test")
    assert state(records) == ("stranger", {"ada": 1, "bob": 1})
    teaching.undo(records, "v", "test")
    assert records.visits.get("v") == start
    with pytest.raises(VisitantError, match="nothing to undo"):
        teaching.undo(records, "v", "test")


def test_undo_keeps_someone_new_who_has_other_photos_by_now(records, engine, add, faces):
    teaching.this_is_someone_new(records, engine, "v", "Cy", "test")
    add(records, "Cy", faces[1][2])
    teaching.undo(records, "v", "test")
    assert state(records) == ("ada", {"ada": 1, "bob": 1, "cy": 1})


def test_undo_does_not_bring_back_someone_forgotten(records, engine, tmp_path):
    teaching.this_is(records, engine, "v", "bob", "test")
    editing.forget(records, "ada", "test", tmp_path)
    teaching.undo(records, "v", "test")
    assert state(records) == ("uncertain", {"bob": 1})
