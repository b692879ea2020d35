from tests.support.records import noise_crop
from visitant.store.photos import Embedding


def test_every_change_raises_the_revision(records):
    people, photos = records.people, records.photos
    changes = [
        lambda: people.add("ada", "Ada"),
        lambda: people.add("bob", "Bob"),
        lambda: photos.add("ada", noise_crop(0)),
        lambda: people.rename("ada", "Ada L"),
        lambda: people.set_ignored("ada", True),
        lambda: people.merge("ada", into="bob"),
        lambda: photos.remove(photos.of("bob")[0].id),
        lambda: records.erasures.erase("bob"),
    ]
    for change in changes:
        before = records.revision()
        change()
        assert records.revision() > before


def test_a_crop_is_enrolled_once(records):
    records.people.add("ada", "Ada")
    records.people.add("bob", "Bob")
    photo = records.photos.add("ada", crop := noise_crop(0))
    revision = records.revision()
    assert records.photos.add("bob", crop) is None
    assert records.revision() == revision
    assert records.photos.crops([photo]) == {photo: crop}
    assert records.photos.owner_of_source(crop.source) == "ada"


def test_models_keep_their_own_embeddings(records):
    records.people.add("ada", "Ada")
    first, second = (records.photos.add("ada", noise_crop(seed)) for seed in range(2))
    records.photos.set_embeddings("a", {first: Embedding(b"a1", 0.1)})
    records.photos.set_embeddings("b", {each: Embedding(b"b", 0.7) for each in (first, second, 999)})
    assert [row.vector for row in records.photos.gallery("a")] == [b"a1", None]
    assert [row.vector for row in records.photos.gallery("b")] == [b"b", b"b"]
    assert [photo.iconicity for photo in records.photos.of("ada", "a")] == [0.1, None]
    assert [photo.iconicity for photo in records.photos.of("ada")] == [0.1, 0.7]


def test_people_are_paged_by_name_and_searched_literally(records):
    for number, name in enumerate(["zoë", "Ada", "100% Bob", "Ada", "'; DROP TABLE people"]):
        records.people.add(f"p{number}", name)
    first = records.people.page(limit=3)
    assert first + records.people.page(after=first[-1]) == records.people.page()
    assert [person.id for person in records.people.page("ada")] == ["p1", "p3"]
    assert [person.id for person in records.people.page("%")] == ["p2"]
    assert [person.id for person in records.people.named("ZOE\u0308")] == ["p0"]


def test_a_merged_id_leads_to_the_person_until_someone_else_takes_it(records):
    for person in "abc":
        records.people.add(person, person)
    records.people.merge("a", into="b")
    records.people.merge("b", into="c")
    assert records.people.current_ids(["a", "b", "c", "d"]) == {"a": "c", "b": "c", "c": "c"}
    records.people.add("a", "Another")
    assert records.people.current_ids(["a"]) == {"a": "a"}
