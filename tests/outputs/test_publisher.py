"""The publisher between a real journal and a real mosquitto."""

import asyncio
import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.mosquitto import Mosquitto, retained
from tests.support.records import visit_event
from tests.support.waiting import DEADLINE, until
from visitant.config.settings import Settings
from visitant.events import iso
from visitant.outputs import client
from visitant.outputs.home_assistant import HomeAssistant
from visitant.outputs.publisher import Publisher
from visitant.outputs.text import as_json, as_sentence
from visitant.sources.status import CameraStatus

PASSWORD = "p@ss#w%rd"
ADA = "visitant/person/ada/last_seen"


@pytest.fixture
def broker(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", 0.1)
    with Mosquitto(tmp_path, ("agent", PASSWORD)) as running:
        yield running


def publisher_for(journal, mqtt):
    settings = Settings(agent="box", mqtt=mqtt)
    home_assistant = HomeAssistant(settings, journal.forgetting, list, lambda event: None, print)
    return Publisher(settings, journal, {"door": CameraStatus(online=True)}, (), home_assistant)


@asynccontextmanager
async def running(publisher):
    task = asyncio.create_task(publisher.run())
    try:
        yield publisher
    finally:
        task.cancel()
        await asyncio.wait([task])


async def eventually(condition):
    return await asyncio.to_thread(until, condition)


async def drain(journal, mqtt):
    publisher = publisher_for(journal, mqtt)
    publisher.finish()
    await asyncio.wait_for(publisher.run(), DEADLINE)


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


async def test_a_backlog_arrives_in_order_with_its_own_times_and_marked_late(open_journal, broker, listener):
    journal = open_journal()
    broker.stop()
    async with running(publisher_for(journal, broker.url)) as publisher:
        old = journal.commit([visit_event(f"v{n}", second=n) for n in range(150)])
        await eventually(lambda: publisher.broker.faults["unreachable"])
        broker.start()
        await eventually(lambda: len(listener.events()) == 150)
        journal.commit([visit_event("fresh", since=ago(seconds=0))])
        publisher.wake()
        await eventually(lambda: listener.events(visit="fresh", late=False, seq=151))
        await eventually(lambda: journal.outbox.depth == 0)
    assert listener.events()[:150] == [json.loads(event.model_dump_json()) | {"late": True} for event in old]


async def test_a_stalled_broker_loses_nothing(open_journal, broker, listener, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 0.5)
    journal = open_journal()
    async with running(publisher_for(journal, broker.url)) as publisher:
        await eventually(lambda: publisher.broker.up)
        broker.freeze()
        journal.commit([visit_event(f"v{n}") for n in range(30)])
        publisher.wake()
        await eventually(lambda: publisher.broker.faults["stalled"] > 1)
        assert journal.outbox.depth == 30
        broker.thaw()
        await eventually(lambda: [event["seq"] for event in listener.events()] == list(range(1, 31)))
        await eventually(
            lambda: publisher.broker.up and listener.latest("visitant/agent/box/status") == "online"
        )


async def test_tls_and_a_login(open_journal, broker, listener, caplog):
    journal = open_journal()
    journal.commit([visit_event("a")])
    url = f"mqtts://agent:{PASSWORD}@127.0.0.1:{broker.secure_port}"
    good = {"url": url, "ca_file": broker.certificate, "prefix": "my home/faces"}
    for cause, change in {"tls": {"ca_file": None}, "login": {"url": url.replace("p@", "wr0ng@")}}.items():
        async with running(publisher_for(journal, good | change)) as publisher:
            assert list(await eventually(publisher.broker.faults.copy)) == [cause]
    await drain(journal, good)
    until(lambda: listener.latest("my home/faces/camera/door/event"))
    assert retained(broker.port)["my home/faces/agent/box/status"] == "offline"
    assert "#w%rd" not in caplog.text


async def test_state_and_last_seen_follow_a_visit_and_take_back_a_revised_name(open_journal, broker):
    journal = open_journal()
    earlier = visit_event("a", "ada", since=ago(days=1))
    decided = visit_event("b", "ada", type="decided", since=ago(minutes=1))
    journal.commit([earlier, decided])
    await drain(journal, broker.url)
    held = retained(broker.port)
    state = json.loads(held["visitant/camera/door/state"])
    assert (state["agent"], state["status"]) == ("box", "online")
    assert [(visit["visit"], visit["person"]["id"]) for visit in state["visits"]] == [("b", "ada")]
    assert json.loads(held[ADA]) == {"camera": "door", "time": iso(decided.time)}

    journal.commit(
        [visit_event("b", type="revised", previous={"verdict": "known", "person": decided.person})]
    )
    await drain(journal, broker.url)
    assert json.loads(retained(broker.port)[ADA])["time"] == iso(earlier.time)


async def test_what_is_forgotten_expired_or_removed_is_cleared_and_the_rest_is_left(
    open_journal, records, broker, listener
):
    def seen(**span):
        return json.dumps({"camera": "elsewhere", "time": iso(ago(**span))})

    def state(agent):
        return json.dumps({"agent": agent, "time": iso(ago(days=1)), "status": "online", "visits": []})

    kept = {
        "person/bob/last_seen": seen(hours=1),
        "camera/theirs/state": state("other"),
        "person/x/last_seen": "?",
    }
    cleared = {"person/ada/last_seen": seen(hours=1), "person/old/last_seen": seen(days=31)}
    cleared["camera/removed/state"] = state("box")
    for topic, payload in (kept | cleared).items():
        listener.publish(f"visitant/{topic}", payload, retain=True)
    journal = open_journal()
    journal.commit([visit_event("a", "bob", since=ago(days=2))])
    records.erasures.erase("ada")
    journal.forgetting.apply(records.erasures.after(0))

    await drain(journal, broker.url)

    held = {topic.removeprefix("visitant/"): payload for topic, payload in retained(broker.port).items()}
    assert kept.items() <= held.items()
    assert not cleared.keys() & held.keys()


def test_a_name_cannot_steer_a_terminal():
    name = "Zoë\x1b[2J\x9b\u202e\U000e0001\n李"
    event = visit_event("a").model_validate(
        visit_event("a").model_dump() | {"person": {"id": "z", "name": name}}
    )
    assert as_sentence(event).isprintable()
    assert as_json(event).isprintable()
    assert json.loads(as_json(event))["person"]["name"] == name
