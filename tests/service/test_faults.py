"""The real agent, with one thing going wrong at a time."""

import json
import resource
import sqlite3
import time
from contextlib import closing

import pytest
from pydantic import SecretStr

from tests.support.agent import RunningAgent
from tests.support.disk import SmallDisk
from tests.support.mosquitto import retained
from tests.support.postgres import Postgres
from tests.support.records import traces, visit_event
from tests.support.waiting import until
from visitant.config.settings import History
from visitant.demo.video import HOPPER
from visitant.service.history import HistoryKeeper
from visitant.store.journal import Journal
from visitant.store.records import Records

STATE = "visitant/camera/door/state"
LAST_SEEN = "visitant/person/grace-hopper/last_seen"
SABOTAGE = """
import time, visitant.service.health as health, visitant.visits.pipeline as module
health.STUCK_AFTER, health.GRACE = 1, 3
process = module.Pipeline.process
module.Pipeline.process = lambda self, frame: {fault} if os.path.exists({flag!r}) else process(self, frame)
"""


@pytest.fixture
def start(cli, door, broker, listener, tmp_path):
    return lambda prelude="": RunningAgent(tmp_path, "--mqtt", broker.url, prelude=prelude)


def test_after_a_kill_the_next_start_ends_the_visit_and_puts_the_state_right(
    enrolled, start, door, broker, listener
):
    with start() as agent:
        decided = listener.event(type="decided")
        until(lambda: "Grace Hopper" in (listener.latest(STATE) or ""))
        agent.kill()
        until(lambda: listener.latest("visitant/agent/box/status") == "offline")
        door.kill()
        agent.start()
        ended = listener.event(type="ended")
        assert (ended["visit"], ended["person"]) == (decided["visit"], decided["person"])
        assert (ended["reason"], ended["seq"]) == ("agent_stopped", 3)
        state = json.loads(retained(broker.port)[STATE])
        assert (state["status"], state["visits"]) == ("offline", [])

        door.start()
        listener.event(type="decided", seq=5)
        door.kill()
        assert listener.event(seq=6)["reason"] == "camera_lost"
        until(lambda: agent.metric("camera_faults_total", cause="closed"))
        assert "s3cret" not in agent.output + agent.get("/metrics").text


def test_enrolling_and_forgetting_reach_a_running_agent(cli, start, broker, listener, tmp_path):
    names = "Grace Hopper", "grace-hopper"
    with start() as agent:
        listener.event(type="started")
        cli("enroll", "--name", names[0], HOPPER.photo)
        listener.event(verdict="known")
        until(lambda: listener.latest(LAST_SEEN))
        assert traces(tmp_path / "state", *names)

        result = cli("forget", names[0], input="y\n")
        assert result.returncode == 0, result.stderr
        until(lambda: listener.latest(LAST_SEEN) == "" and names[0] not in listener.latest(STATE))
        until(lambda: not traces(tmp_path / "state", *names))
        heard = len(listener.events())
        assert agent.stop() == 0
    listener.event(type="ended")
    everything = json.dumps([retained(broker.port), listener.events()[heard:], agent.output])
    assert not any(name in everything for name in names)
    assert not traces(tmp_path / "state", *names)
    assert not any(path.stat().st_mode & 0o077 for path in (tmp_path / "state").rglob("*"))


def test_history_and_last_seen_expire(enrolled, start, door, listener, tmp_path, monkeypatch):
    monkeypatch.setenv("VISITANT_HISTORY__DAYS", str(4 / 86400))
    with start(), Records.open(tmp_path / "state") as records:
        visit = listener.event(type="decided")["visit"]
        door.kill()
        until(lambda: records.visits.get(visit) and listener.latest(LAST_SEEN))
        until(lambda: records.visits.get(visit) is None and listener.latest(LAST_SEEN) == "")


def test_a_clock_that_jumps_ahead_expires_nothing(tmp_path, monkeypatch):
    with Records.open(tmp_path) as records, closing(Journal(tmp_path, 100, True)) as journal:
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: 0.0)
            jumped = HistoryKeeper(History(), records, journal)
        journal.commit([visit_event("old")])
        jumped.catch_up()
        jumped.expire()
        assert records.visits.get("old")
        HistoryKeeper(History(), records, journal).expire()
        assert records.visits.get("old") is None


def test_recognition_goes_on_while_postgres_is_down_and_the_history_catches_up(
    cli, start, door, listener, monkeypatch
):
    door.kill()
    with Postgres() as postgres:
        url = postgres.empty_database()
        monkeypatch.setenv("VISITANT_DATABASE", url)
        cli("enroll", "--name", "Grace Hopper", HOPPER.photo)
        with start() as agent:
            agent.says("is at http")
            postgres.stop()
            door.start()
            visit = listener.event(verdict="known")["visit"]
            door.kill()
            listener.event(type="ended")
            until(lambda: agent.metric("store_up", store="history") == 0)
            postgres.start()
            with Records.open(None, SecretStr(url)) as records:
                assert until(lambda: records.visits.get(visit)).reason == "camera_lost"


def test_events_wait_while_the_journal_is_locked(start, door, listener, tmp_path):
    prelude = "import visitant.store.sqlite as s; s.SqliteDatabase.__init__.__defaults__ = (0.2,)"
    with start(prelude) as agent:
        listener.event(type="started")
        with closing(sqlite3.connect(tmp_path / "state" / "journal.db", isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            door.kill()
            agent.says("journal: Cannot use the database")
            assert [agent.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
            assert not listener.events(type="ended")
        assert listener.event(type="ended")["reason"] == "camera_lost"


def test_events_wait_while_the_disk_takes_no_more(start, door, listener):
    with start() as agent:
        listener.event(type="started")
        limits = resource.prlimit(agent.pid, resource.RLIMIT_FSIZE, (8192, resource.RLIM_INFINITY))
        door.kill()
        agent.says("journal: Cannot use the database")
        assert agent.metric("store_up", store="journal") == 0
        resource.prlimit(agent.pid, resource.RLIMIT_FSIZE, limits)
        ended = listener.event(type="ended")
        assert [event["seq"] for event in listener.events()] == list(range(1, ended["seq"] + 1))


def test_events_wait_while_a_real_disk_is_full(start, door, listener, tmp_path, monkeypatch):
    monkeypatch.setenv("VISITANT_STATE", str(tmp_path / "disk"))
    with SmallDisk(tmp_path / "disk") as disk, start() as agent:
        listener.event(type="decided")
        until(lambda: agent.metric("outbox_events") == 0)
        with disk.full():
            door.kill()
            agent.says("journal.db: its disk is full")
            assert [agent.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        assert listener.event(type="ended")["seq"] == 3
        assert agent.stop() == 0


def test_a_hung_pipeline_is_unhealthy_and_then_exits(start, listener, tmp_path):
    with start(SABOTAGE.format(fault="time.sleep(999)", flag=str(tmp_path / "flag"))) as agent:
        listener.event(type="started")
        (tmp_path / "flag").touch()
        until(lambda: agent.get("/healthz").status_code == 503)
        assert agent.wait() == 1
    assert "giving up, because recognition is stuck on camera door" in agent.output
    assert listener.event(type="ended")["reason"] == "agent_stopped"


def test_a_pipeline_that_raises_recovers_unless_it_keeps_raising(start, listener, tmp_path):
    flag = tmp_path / "flag"
    with start(SABOTAGE.format(fault="1 / 0", flag=str(flag))) as agent:
        listener.event(type="started")
        flag.touch()
        listener.event(type="ended")
        flag.unlink()
        until(lambda: len(listener.events(type="started")) == 2)
        assert agent.metric("camera_faults_total", cause="analysis") >= 1
        flag.touch()
        assert agent.wait() == 1
    assert "error: recognition keeps failing on camera door" in agent.output


def test_sigterm_ends_visits_even_with_a_frozen_camera(start, server, listener):
    with start() as agent:
        listener.event(type="started")
        server.freeze()
        assert agent.stop() == 0
    assert listener.event(type="ended")["reason"] in ("agent_stopped", "camera_lost")
    assert "Traceback" not in agent.output
