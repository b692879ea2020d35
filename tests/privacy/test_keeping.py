"""What is kept of a visit, for whom and for how long."""

import json
import os

import pytest

from tests.support.mosquitto import retained
from tests.support.records import pieces, traces
from tests.support.waiting import until
from visitant.events import Event

FILES = {f"{name}.db{part}" for name in ("records", "journal") for part in ("", "-wal", "-shm")}


@pytest.fixture
def _open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def pictures_heard(listener):
    return [each for each in listener.messages if each.payload.startswith(b"\xff\xd8")]


def test_by_default_a_stranger_leaves_no_face_and_the_state_is_private(
    _open_umask, token, start, one_visit_each, listener, blobs, state
):
    enrolment = blobs()
    with start() as agent:
        visits = one_visit_each()
        until(lambda: agent.get(f"/api/visits/{visits['stranger']}", token).json().get("reason"))
        picture = until(
            lambda: (page := agent.get(f"/api/visits/{visits['known']}/picture", token)).is_success and page
        )
        assert agent.get(f"/api/visits/{visits['stranger']}/picture", token).status_code == 404
        assert blobs() - enrolment == {picture.content}
        assert {path.name for path in state.rglob("*")} <= FILES | {"agent.lock", "listening"}
        assert not [path for path in (state, *state.rglob("*")) if path.stat().st_mode & 0o077]

        for path in ("/metrics", "/healthz", "/readyz", "/"):
            assert "hopper" not in agent.get(path).text.lower()
        for path in ("people", "visits", "cameras", "events", "archive", f"visits/{visits['known']}/picture"):
            assert agent.get(f"/api/{path}").status_code == 401
    assert "hopper" not in agent.output.lower()
    assert not pictures_heard(listener)
    assert {json.dumps(event["person"]) for event in listener.events(visit=visits["stranger"])} == {"null"}


def test_an_event_has_no_room_for_a_face_or_a_guess_about_it():
    """A new field has to be weighed against docs/privacy.md."""
    fields = "schema id seq type time late agent camera visit since verdict person confidence box frame_size"
    schema = Event.model_json_schema()
    assert set(schema["properties"]) == {*fields.split(), "zones", "frames", "position", "previous", "reason"}
    assert set(schema["$defs"]["Person"]["properties"]) == {"id", "name"}


def test_a_strangers_picture_that_was_asked_for_expires_and_so_does_the_history(
    token, start, one_visit_each, broker, listener, blobs, state, monkeypatch
):
    monkeypatch.setenv("VISITANT_HISTORY__PICTURES", "all")
    monkeypatch.setenv("VISITANT_HOME_ASSISTANT__PICTURES", "all")
    enrolment = blobs()
    with start() as agent:
        visits = one_visit_each()
        until(lambda: len(blobs() - enrolment) == 2)
        hers, theirs = (agent.get(f"/api/visits/{visit}/picture", token).content for visit in visits.values())
        until(lambda: len(pictures_heard(listener)) >= 2)
        assert not [topic for topic in retained(broker.port) if topic.endswith("picture")]
        assert agent.stop() == 0

    def days_later(days):
        return start(
            "import datetime as real\n"
            "from visitant.outputs import retained; from visitant.service import history\n"
            "from visitant.store import sqlite; sqlite.LOG_SECONDS = 0\n"
            "class Later(real.datetime):\n"
            f"    now = staticmethod(lambda zone: real.datetime.now(zone) + real.timedelta(days={days}))\n"
            "history.datetime = retained.datetime = Later"
        )

    with days_later(1.1) as agent:
        until(lambda: blobs() - enrolment == {hers})
        until(lambda: not traces(state, *pieces([theirs])))
        assert agent.get(f"/api/visits/{visits['stranger']}", token).is_success
        assert "visitant/person/grace-hopper/last_seen" in retained(broker.port)
    with days_later(30.1):
        until(lambda: not traces(state, *pieces([hers]), *visits.values()))
        until(lambda: "visitant/person/grace-hopper/last_seen" not in retained(broker.port))
    assert blobs() == enrolment


def test_with_the_history_off_no_visit_stays(start, one_visit_each, broker, blobs, state, monkeypatch):
    monkeypatch.setenv("VISITANT_HISTORY__ENABLED", "false")
    enrolment = blobs()
    with start() as agent:
        visits = one_visit_each()
        assert agent.stop() == 0
    assert not traces(state, *visits.values())
    assert blobs() == enrolment
    assert not [topic for topic in retained(broker.port) if topic.endswith("last_seen")]
