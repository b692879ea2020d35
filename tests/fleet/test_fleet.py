"""What docs/fleet.md promises."""

import json
from collections import Counter
from datetime import UTC, datetime

from tests.support.mosquitto import retained
from tests.support.postgres import PASSWORD
from tests.support.records import traces
from tests.support.waiting import until
from visitant.demo.video import HOPPER
from visitant.store.visits import VisitFilter

GRACE = {"id": "grace-hopper", "name": "Grace Hopper"}
ENROL = ("enroll", "--name", GRACE["name"], HOPPER.photo)
LAST_SEEN = "visitant/person/grace-hopper/last_seen"


def next_visits(listener, names, **fields):
    """Waits until each of these agents has published such an event, of a visit that starts from now on."""
    now = datetime.now(UTC)

    def first(name):
        events = listener.events(agent=name, camera=name, **fields)
        return next((each for each in events if datetime.fromisoformat(each["since"]) > now), None)

    until(lambda: all(map(first, names)), lambda: f"{fields} from {list(names)} among {listener.events()}")
    return list(map(first, names))


def all_hold(agents, people):
    until(lambda: all(agent.metric("people") == people for agent in agents.values()))


def assert_nothing_is_lost(agents, listener, records):
    """Stops the agents. Then the broker and the history must both have every visit, whole."""
    for name, agent in agents.items():
        assert agent.stop() == 0, agent.output
        until(lambda name=name: listener.latest(f"visitant/agent/{name}/status") == "offline")
        numbers = [event["seq"] for event in listener.events(camera=name)]
        assert numbers == list(range(1, len(numbers) + 1))
    started, ended = (listener.events(type=kind) for kind in ("started", "ended"))
    assert Counter(each["visit"] for each in started) == Counter(each["visit"] for each in ended)
    history = {
        each.id: (each.agent, each.verdict, each.reason) for each in records.visits.each(VisitFilter())
    }
    assert history == {each["visit"]: (each["agent"], each["verdict"], each["reason"]) for each in ended}


def test_a_person_enrolled_or_forgotten_on_one_box_is_so_on_all(
    agents, command_on, broker, listener, records, tmp_path
):
    command_on("hall", *ENROL)
    all_hold(agents, 1)
    next_visits(listener, agents, type="decided", person=GRACE)
    until(lambda: {each.agent for each in records.visits.each(VisitFilter(verdict="known"))} == set(agents))
    assert LAST_SEEN in retained(broker.port)
    assert all(traces(tmp_path / name, *GRACE.values()) for name in agents)

    agents["shop"].kill()
    command_on("yard", "forget", "--yes", GRACE["name"])
    agents["shop"].start()
    all_hold(agents, 0)
    forgotten = datetime.now(UTC)
    next_visits(listener, agents, type="decided", verdict="stranger")
    assert all(datetime.fromisoformat(each["time"]) < forgotten for each in listener.events(person=GRACE))
    until(lambda: not any(word in json.dumps(retained(broker.port)) for word in GRACE.values()))
    until(lambda: not any(traces(tmp_path / name, *GRACE.values()) for name in agents))
    assert [each for each in records.visits.each(VisitFilter()) if each.verdict == "known"] == []


def test_a_killed_agent_loses_no_event_and_the_others_carry_on(agents, broker, listener, records):
    victim = agents["yard"]
    broker.stop()
    until(lambda: victim.metric("outbox_events") >= 3)
    victim.kill()
    killed = datetime.now(UTC)
    broker.start()
    next_visits(listener, ("hall", "shop"), type="decided")
    sent = len(listener.events(agent="yard"))

    victim.start()
    next_visits(listener, ["yard"], type="decided")
    backlog = listener.events(agent="yard")[sent:]
    assert any(datetime.fromisoformat(each["time"]) < killed for each in backlog)
    assert_nothing_is_lost(agents, listener, records)


def test_without_postgres_all_keep_recognising_and_the_history_catches_up(
    agents, command_on, postgres, listener, records
):
    command_on("shop", *ENROL)
    all_hold(agents, 1)
    postgres.stop()
    missed = next_visits(listener, agents, type="ended", person=GRACE)
    for agent in agents.values():
        until(lambda agent=agent: agent.metric("store_up", store="history") == 0)
        assert [agent.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]

    postgres.start()
    for event in missed:
        until(lambda event=event: getattr(records.visits.get(event["visit"]), "reason", None))
    assert_nothing_is_lost(agents, listener, records)
    assert not any(PASSWORD in agent.output for agent in agents.values())
