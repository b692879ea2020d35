import random

from tests.support.records import noise_crop, traces, visit_event
from visitant.store.history import Picture
from visitant.store.photos import Embedding
from visitant.store.records import Records
from visitant.store.tables import metadata


def fill(records, person, seed):
    """Gives the person something in every table, and returns what would betray them."""
    crop, vector, picture = noise_crop(seed), noise_crop(-seed, 512).png, noise_crop(f"p{seed}").png
    records.people.add(person, name := f"Name Of {person.upper()}")
    records.photos.set_embeddings("m", {records.photos.add(person, crop): Embedding(vector, 0.5)})
    records.history.record([visit_event(f"v{seed}", person)], {f"v{seed}": Picture(picture)})
    records.audit.log("cli", "enroll", person, 1)
    return [person, name, crop.digest, crop.png[:32], crop.png[-32:], vector[:32], picture[-32:]]


def test_no_row_mentions_someone_forgotten_or_anyone_merged_into_them(records):
    for seed, person in enumerate(["kept-one", "gone-one", "gone-twin"], 1):
        fill(records, person, seed)
    records.people.merge("gone-twin", into="gone-one")
    records.erasures.erase("gone-one")
    with records.database.read() as connection:
        rows = {table.name: connection.execute(table.select()).all() for table in metadata.sorted_tables}
    assert "gone-" not in str([tuple(row) for table in rows.values() for row in table]).lower()
    assert [len(rows[name]) for name in ("people", "photos", "embeddings", "visits", "pictures")] == [1] * 5
    assert [entry.person_id for entry in records.audit.page()] == [None, None, "kept-one"]


def test_markers_confirm_only_their_own_id(records):
    for person in ["ada", "bob", "cy"]:
        records.people.add(person, person)
    records.people.merge("bob", into="ada")
    records.erasures.erase("ada")
    markers = records.erasures.after(0)
    assert [[id for id in ("ada", "bob", "cy") if each.matches(id)] for each in markers] == [["ada"], ["bob"]]

    records.people.add("ada", "Ada again")
    records.erasures.erase("ada")
    (again,) = records.erasures.after(markers[-1].number)
    assert again.matches("ada")
    assert again.digest != markers[0].digest


def test_no_byte_is_left_while_another_connection_is_open(tmp_path):
    seeds = random.Random(0).sample(range(1, 200), 199)
    with Records.open(tmp_path) as agent, Records.open(tmp_path) as records:
        with records.transaction():
            needles = [fill(records, f"person-{seed:03}", seed) for seed in seeds]
        assert agent.people.count() == 199
        gone = [needle for person in needles[:40] for needle in person]
        assert len(traces(tmp_path, *gone[:7])) == 7
        for person, *_ in needles[:40]:
            records.erasures.erase(person)
        records.erasures.scrub()
        assert traces(tmp_path, *gone) == []


def test_the_next_start_finishes_a_forget_that_was_interrupted(tmp_path):
    with Records.open(tmp_path) as interrupted:
        needles = fill(interrupted, "gone-one", 1)
        interrupted.erasures.erase("gone-one")
        assert traces(tmp_path, *needles)
        Records.open(tmp_path).close()
        assert traces(tmp_path, *needles) == []
