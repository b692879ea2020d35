import numpy as np
import pytest

from visitant.errors import VisitantError
from visitant.people import editing, lookup
from visitant.people.enrolment import examine
from visitant.people.files import File
from visitant.people.gallery import load_enrolled, load_gallery
from visitant.people.review import disputed, review


def statuses(enrolment):
    return [outcome.status for outcome in enrolment.outcomes]


def test_one_bad_photo_stops_no_other_and_a_second_run_changes_nothing(records, add, faces):
    files = faces[0][0], b"notes", faces[0][1], faces[0][0].read_bytes() + b"edited metadata"
    first = add(records, "Ada Lovelace", *files)
    assert first.person_id == "ada-lovelace"
    assert statuses(first) == ["enrolled", "left out", "enrolled", "already enrolled"]

    before = records.revision(), records.audit.page()
    assert "enrolled" not in statuses(add(records, "ada  LOVELACE", *files))
    assert (records.revision(), records.audit.page()) == before


def test_nobody_is_enrolled_without_a_photo_of_their_own(local, add, faces):
    add(local, "Ada", faces[0][0])
    enrolment = add(local, "Bob", faces[0][0], b"notes")
    assert enrolment.person_id is None
    assert enrolment.outcomes[0].reason == 'already enrolled as "Ada" (ada)'
    assert local.people.count() == 1


def test_a_photo_copied_into_a_new_persons_folder_does_not_join_them_to_its_owner(local, add, faces):
    add(local, "Ada", faces[0][0])
    assert statuses(add(local, "Bob", faces[0][0], faces[1][0])) == ["left out", "enrolled"]
    assert [(person.id, person.photos) for person in local.people.page()] == [("ada", 1), ("bob", 1)]


def test_different_names_that_make_the_same_id_stay_different_people(local, add, faces):
    first, second = add(local, "José", faces[0][0]), add(local, "Jose", faces[1][0])
    assert first.person_id == "jose" != second.person_id
    assert add(local, "Jose\u0301", faces[0][1]).person_id == "jose"
    assert add(local, "Jose", faces[1][1]).person_id == second.person_id


def test_namesakes_are_told_apart_by_id_or_by_a_photo(local, add, faces):
    add(local, "Sam", faces[0][0], id="1")
    add(local, "Sam", faces[1][0], id="2")
    assert "Give the id: 1, 2" in add(local, "Sam", faces[1][1]).outcomes[0].reason
    assert add(local, "Sam", *faces[1]).person_id == "2"
    assert 'belongs to "Sam"' in add(local, "Cy", faces[2][0], id="1").outcomes[0].reason
    with pytest.raises(VisitantError, match="Give the id"):
        lookup.find(local, "sam")
    assert lookup.find(local, "2").photos == 3


def test_an_old_folder_follows_a_rename_and_a_merge_but_a_newcomer_does_not(local, add, faces):
    add(local, "Sam", faces[0][0])
    add(local, "Sammy", faces[0][1])
    editing.rename(local, "sam", "Sam Jones", "test")
    editing.merge(local, "sammy", "sam", "test")
    assert add(local, "Sammy", *faces[0][1:]).person_id == "sam"
    assert add(local, "Sam", faces[0][0]).person_id == "sam"
    assert add(local, "Sam", faces[1][0]).person_id not in ("sam", None)


def test_the_gallery_names_who_is_enrolled_and_follows_changes(records, add, engine, faces):
    def verdict():
        engine.gallery = load_gallery(records, engine)
        judgement = engine.identify(probe)
        return judgement.person and judgement.person.name

    probe = examine(records, engine, File("probe", faces[0][2])).samples[0].descriptor
    assert verdict() is None
    add(records, "Ada", *faces[0][:2])
    add(records, "Bob", *faces[1])
    assert verdict() == "Ada"
    editing.set_ignored(records, "ada", True, "test")
    assert verdict() is None


def test_another_model_embeds_the_stored_crops_once(records, add, engine, faces, monkeypatch):
    add(records, "Ada", *faces[0])
    first, revision = load_enrolled(records, engine), records.revision()
    engine.model = "another"
    np.testing.assert_allclose(load_enrolled(records, engine).embeddings, first.embeddings, atol=1e-4)
    monkeypatch.delattr(engine, "vision")
    assert load_enrolled(records, engine).photo_ids == first.photo_ids
    assert records.revision() == revision


def test_misfiled_photos_and_look_alikes_are_pointed_out(local, add, engine, faces):
    add(local, "Ada", *faces[0][:2])
    add(local, "Bob", *faces[1][:2], faces[0][2], faces[2][0])
    enrolled = load_enrolled(local, engine)
    found = [(each.photo_id, each.kind, each.resembles) for each in review(engine, enrolled, [3, 4, 5, 6])]
    assert found == [(5, "misfiled", "ada"), (6, "misfiled", None)]

    add(local, "Bobby", faces[1][2])
    (concern,) = review(engine, load_enrolled(local, engine), [7])
    assert (concern.kind, concern.resembles) == ("look-alike", "bob")


def test_a_person_with_two_faces_is_pointed_out(local, add, engine, faces):
    add(local, "Ada", *faces[0])
    add(local, "Both", *faces[1][:2], *faces[2][:2])
    assert [member.id for member in disputed(engine, load_enrolled(local, engine))] == ["both"]
