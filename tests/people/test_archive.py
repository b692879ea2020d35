import io
import json
from zipfile import ZipFile

import pytest

from tests.support.records import visit_event
from visitant.errors import VisitantError
from visitant.people import editing
from visitant.people.exporting import export_people
from visitant.people.importing import import_people
from visitant.store.history import Picture
from visitant.store.records import Records


@pytest.fixture
def there(tmp_path, add, faces):
    with Records.open(tmp_path / "there") as records:
        add(records, "李明", *faces[0][:2], id="7")
        add(records, "Bob", faces[1][0])
        records.people.add("nobody", "No Photos")
        editing.set_ignored(records, "bob", True, "test")
        yield records


def exported(records, person_id=None):
    export_people(records, archive := io.BytesIO(), "test", person_id)
    return archive


def contents(records, model):
    return [
        (
            person,
            [
                (p.created, p.iconicity, records.photos.crops([p.id])[p.id])
                for p in records.photos.of(person.id)
            ],
        )
        for person in records.people.page()
    ], [row.vector for row in records.photos.gallery(model)]


def test_a_gallery_moves_without_loss_and_only_once(there, records, engine):
    archive = exported(there)
    import_people(records, engine, archive, "test")
    assert contents(records, engine.model) == contents(there, engine.model)
    revision = records.revision()
    import_people(records, engine, archive, "test")
    assert records.revision() == revision


def test_someone_else_with_the_same_id_keeps_their_face(there, local, engine, add, faces):
    add(local, "Cy", faces[2][0], id="7")
    for _ in range(2):
        import_people(local, engine, exported(there, "7"), "test")
    assert [(person.name, person.photos) for person in local.people.page()] == [("Cy", 1), ("李明", 2)]


def test_one_persons_export_has_their_visits_and_nobody_elses(there):
    pictures = {"v1": Picture(b"\x89PNG1"), "v2": Picture(b"\x89PNG2")}
    there.history.record([visit_event("v1", "bob"), visit_event("v2", "7")], pictures)
    archive = ZipFile(exported(there, "bob"))
    assert sorted(archive.namelist()) == ["people.json", "photos/bob/3.png", "visits.json", "visits/v1.png"]
    assert [visit["person"]["name"] for visit in json.loads(archive.read("visits.json"))] == ["Bob"]
    assert (there.audit.page()[0].action, there.audit.page()[0].person_id) == ("export", "bob")


def test_a_damaged_archive_changes_nothing(there, local, engine):
    whole = ZipFile(archive := exported(there))

    def replaced(name, content):
        with ZipFile(changed := io.BytesIO(), "w") as target:
            for each in whole.namelist():
                target.writestr(each, content if each == name else whole.read(each))
        return changed

    index = whole.read("people.json")
    for advice, damaged in {
        "not a whole archive": io.BytesIO(archive.getvalue()[:-100]),
        "face crop is damaged": replaced("photos/7/2.png", b"junk"),
        "over the limit": replaced("photos/7/2.png", bytes(300_000)),
        "newer Visitant": replaced("people.json", index.replace(b'_gallery": 1', b'_gallery": 2')),
        "cannot be an id": replaced("people.json", index.replace(b'"id": "7"', b'"id": "../7"')),
    }.items():
        with pytest.raises(VisitantError, match=advice):
            import_people(local, engine, damaged, "test")
    assert local.revision() == 0
