"""After `forget`, no byte of the person is left in the state, on the broker or in the API."""

import json

import pytest

from tests.support.mosquitto import retained
from tests.support.records import pieces, traces
from tests.support.waiting import until

NAMES = "Grace Hopper", "grace-hopper", "grace_hopper"


def names_in(*things):
    return [name for name in NAMES if name in json.dumps(things)]


@pytest.mark.parametrize("way", ["command", "api"])
def test_while_the_agent_runs_and_she_is_in_view(
    cli, token, start, one_visit_each, door, broker, listener, blobs, state, way
):
    with start() as agent:
        earlier = one_visit_each()
        until(lambda: agent.get(f"/api/visits/{earlier['known']}/picture", token).is_success)
        hers = [*NAMES, *pieces(blobs())]
        assert len(blobs()) == 3, "a photo, its embedding and a visit's picture"
        assert len(traces(state, *hers)) > len(hers) / 2
        door.start()
        until(lambda: len(listener.events(type="decided", verdict="known")) == 2)
        until(lambda: sum(bool(names_in(each)) for each in retained(broker.port).items()) == 3)

        if way == "api":
            assert agent.request("DELETE", "/api/people/grace-hopper", token).is_success
        else:
            assert cli("forget", "Grace Hopper", input="y\n").returncode == 0
        until(lambda: not names_in(retained(broker.port)), lambda: retained(broker.port))
        until(
            lambda: not traces(state, *hers, earlier["known"]), lambda: traces(state, *hers, earlier["known"])
        )
        heard = len(listener.messages)
        door.kill()
        until(lambda: len(listener.events(type="ended")) == len(listener.events(type="started")))
        pages = [
            agent.get(f"/api/{page}", token)
            for page in ("people", "visits", "visits.csv", "cameras", "audit")
        ]
        assert all(page.is_success for page in pages)
        assert not names_in([page.text for page in pages])
        assert earlier["stranger"] in pages[1].text
        assert agent.stop() == 0
    assert not names_in([(m.topic, m.payload.decode()) for m in listener.messages[heard:] if m.payload])
    assert not names_in(agent.output)
    assert not traces(state, *hers)
    assert not blobs()


def test_after_a_crash_with_her_events_still_queued(
    cli, start, one_visit_each, door, broker, listener, blobs, state
):
    with start() as agent:
        one_visit_each()
        until(lambda: agent.metric("outbox_events") == 0 and len(blobs()) == 3)
        hers = [*NAMES, *pieces(blobs())]
        broker.stop()
        door.start()
        until(lambda: agent.metric("confidence_count", verdict="known") == 2)
        agent.kill()
        door.kill()

        assert cli("forget", "Grace Hopper", input="y\n").returncode == 0
        assert not traces(state, *hers)

        heard = len(listener.events())
        broker.start()
        assert names_in(retained(broker.port))
        agent.start()
        until(lambda: not names_in(retained(broker.port)), lambda: retained(broker.port))
        until(lambda: len(listener.events(type="ended")) >= 4)
        assert not names_in(listener.events()[heard:])
        assert not traces(state, *hers)
