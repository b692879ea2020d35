from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.records import traces, visit_event
from visitant.store.journal import Journal, forget_in_journal
from visitant.store.journal.tables import metadata
from visitant.store.sqlite import SqliteDatabase


def queued(journal):
    return list(journal.outbox.oldest(1000).values())


def whole_visit(visit, person=None):
    return [
        visit_event(visit, person, type=kind, seq=n) for n, kind in enumerate(("started", "decided", "ended"))
    ]


def test_the_migrations_make_the_tables_that_the_code_uses(open_journal, state):
    open_journal()
    with closing(SqliteDatabase(state / "journal.db")) as database, database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_restart_keeps_the_queue_and_the_counts_and_ends_what_was_open(open_journal):
    first = open_journal()
    first.commit([*whole_visit("a"), visit_event("b", type="started", camera="yard")])
    first.commit(
        [
            visit_event(
                "b", "ada", type="revised", camera="yard", previous={"verdict": "stranger", "person": None}
            )
        ]
    )
    first.outbox.acknowledge(max(first.outbox.oldest(2)))

    second = open_journal()
    [ended] = second.end_open_visits()
    assert (ended.type, ended.reason, ended.person.id, ended.previous) == (
        "ended",
        "agent_stopped",
        "ada",
        None,
    )
    assert [(e.camera, e.seq) for e in queued(second)] == [("door", 3), ("yard", 1), ("yard", 2), ("yard", 3)]
    assert second.outbox.depth == 4
    assert open_journal().end_open_visits() == []


def test_a_full_outbox_drops_the_oldest_whole_visits(open_journal):
    journal = open_journal(max_events=7)
    journal.commit([visit_event("open", type="started")])
    for visit in "abcd":
        journal.commit(whole_visit(visit))
    assert [event.visit for event in queued(journal)] == ["open", *"cccddd"]
    assert journal.outbox.dropped_visits == 2


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(["start", "start", "end", "end", "send", "hand out"]), min_size=20, max_size=50)
)
def test_a_subscriber_hears_all_of_a_visit_or_none_of_it(steps):
    with TemporaryDirectory() as folder, closing(Journal(Path(folder), 4, keep_history=False)) as journal:
        names, under_way, heard = map(str, count()), [], []
        for step in steps:
            if step == "start":
                under_way.append(next(names))
                journal.commit([visit_event(under_way[-1], type="started", seq=0)])
            elif step == "end" and under_way:
                journal.commit([visit_event(under_way.pop(0))])
            elif step != "end" and (batch := journal.outbox.oldest(1)):
                heard += batch.values()
                if step == "send":
                    journal.outbox.acknowledge(max(batch))
        journal.end_open_visits()
        heard = list({event.id: event for event in heard + queued(journal)}.values())
        assert [event.seq for event in heard] == sorted(event.seq for event in heard)
        visits = {event.visit for event in heard}
        assert all([e.type for e in heard if e.visit == visit] == ["started", "ended"] for visit in visits)
        assert len(visits) + journal.outbox.dropped_visits == steps.count("start")


def test_a_visit_waits_for_the_history_until_its_newest_event_is_recorded(open_journal):
    journal = open_journal()
    started = journal.commit([visit_event("a", type="started")])
    ended = journal.commit([visit_event("a")])
    journal.visits.mark_recorded(started)
    assert journal.visits.unrecorded(9) == ended
    journal.visits.mark_recorded(ended)
    assert journal.visits.unrecorded(9) == []


def test_with_the_history_off_nothing_outlasts_delivery(open_journal):
    journal = open_journal(history=False)
    journal.commit(whole_visit("a", "ada"))
    assert journal.visits.unrecorded(9) == []
    assert open_journal().visits.last_seen() == {}


def test_forgetting_with_no_agent_leaves_no_trace_in_the_files(open_journal, records, state):
    ada = {"id": "ada-lovelace", "name": "Ada Lovelace"}
    journal = open_journal()
    journal.commit([visit_event(f"v{n}") for n in range(50)])
    journal.commit([visit_event(f"w{n}", ada["id"]) for n in range(200)])
    journal.outbox.acknowledge(150)
    journal.commit([visit_event("x", "bob", type="revised", previous={"verdict": "known", "person": ada})])
    records.people.add(ada["id"], ada["name"])
    records.erasures.erase(ada["id"])
    records.erasures.scrub()
    assert traces(state, *ada.values()) == list(ada.values())

    forget_in_journal(state, records.erasures)

    assert traces(state, *ada.values()) == []
    *hers, bobs = queued(open_journal())
    assert {(event.verdict, event.person, event.confidence) for event in hers} == {("uncertain", None, None)}
    assert (len(hers), bobs.person.id, bobs.previous.person) == (100, "bob", None)


def test_a_marker_catches_stragglers_but_not_someone_enrolled_again(open_journal, records):
    journal = open_journal()
    records.erasures.erase("ada")
    journal.forgetting.apply(records.erasures.after(0))
    straggler, fresh = journal.commit(
        [visit_event("a", "ada"), visit_event("b", "ada", since=datetime.now(UTC))]
    )
    assert (straggler.person, fresh.person.id) == (None, "ada")
    assert records.erasures.after(open_journal().forgetting.latest) == []
