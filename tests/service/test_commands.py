import json
import shutil
import socket
import sys
from importlib.metadata import version

from tests.support.agent import RunningAgent
from tests.support.needs import free_port
from tests.support.process import Process
from tests.support.waiting import until


def test_the_demo_names_one_person_and_not_the_other(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("VISITANT_DATABASE", "postgresql://127.0.0.1:1/the-users-own")
    monkeypatch.setenv("VISITANT_MQTT", "mqtts://127.0.0.1:1")
    result = cli("demo")
    assert result.returncode == 0, result.stderr
    ended = [line for line in result.stdout.splitlines() if "ended" in line]
    assert ["Grace Hopper" in line for line in ended] == [True, False, True], result.stdout
    assert "stranger" in ended[1]
    assert "synthetic" in result.stderr
    assert not (tmp_path / "state").exists()


def test_scan_reports_a_damaged_video_and_scans_the_others(cli, enrolled, portrait_video, tmp_path):
    (tmp_path / "broken.mp4").write_bytes(portrait_video.read_bytes()[:9000])
    second = shutil.copy(portrait_video, tmp_path / "Back Yard.mp4")
    result = cli("scan", portrait_video, tmp_path / "broken.mp4", second)
    assert result.returncode == 1
    assert "broken.mp4: this is not video" in result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    for camera in ("door", "back-yard"):
        own = [event for event in events if event["camera"] == camera]
        assert [(e["seq"], e["type"]) for e in own] == [(1, "started"), (2, "decided"), (3, "ended")]
        assert own[1]["person"]["name"] == "Grace Hopper"
        assert 0 <= own[0]["position"] < own[2]["position"] <= 2
    assert not (tmp_path / "state" / "journal.db").exists()


def test_the_version(cli):
    assert cli("--version").stdout == f"visitant {version('visitant')}\n"


def test_scan_needs_no_state(cli, portrait_video, tmp_path):
    result = cli("scan", portrait_video)
    assert (result.returncode, '"ended"' in result.stdout) == (0, True), result.stderr
    assert not (tmp_path / "state").exists()


def test_watch_hears_the_embedded_broker(cli, door, tmp_path, monkeypatch):
    monkeypatch.setenv("VISITANT_MQTT__EMBEDDED_PORT", str(free_port()))
    watch = Process([sys.executable, "-m", "visitant", "watch"], tmp_path / "watch.log")
    with watch, RunningAgent(tmp_path) as agent:
        watch.says("working")
        agent.says("camera door: online")
        until(lambda: agent.metric("events_published_total"))
        assert agent.stop() == 0
        watch.says('"reason":"agent_stopped"')
        assert watch.stop() == 0
    assert "Traceback" not in agent.output + watch.output


def test_the_login_link_can_be_kept_out_of_the_log(cli, broker, door, tmp_path, monkeypatch):
    for wanted in True, False:
        monkeypatch.setenv("VISITANT_PRINT_LOGIN_LINK", str(wanted))
        (folder := tmp_path / str(wanted)).mkdir()
        with RunningAgent(folder, "--mqtt", broker.url) as agent:
            agent.says("camera door: online")
        assert ("Open the console" in agent.output) == wanted


def test_run_on_a_file_waits_for_the_broker_and_then_exits(cli, portrait_video, broker, listener, tmp_path):
    broker.stop()
    with RunningAgent(tmp_path, portrait_video, "--mqtt", broker.url) as agent:
        agent.says("events are in the outbox")
        assert [agent.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        assert agent.metric("outbox_events") >= 2
        broker.start()
        assert agent.wait() == 0
    assert listener.event(type="ended")["reason"] == "left"


def test_what_stops_a_start_is_one_sentence(cli, broker, tmp_path, monkeypatch):
    def refusal(*arguments):
        result = cli("run", "--listen", f"127.0.0.1:{free_port()}", *arguments)
        assert result.returncode == 1
        assert "Traceback" not in result.stderr
        return result.stderr

    assert "there is no file missing.mp4" in refusal("missing.mp4")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another with --listen" in refusal("--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    monkeypatch.setenv("VISITANT_MQTT__EMBEDDED_PORT", str(broker.port))
    assert f"--mqtt {broker.url}" in refusal()
    with RunningAgent(tmp_path, "--mqtt", broker.url):
        assert "another agent is running" in refusal("--mqtt", broker.url)
