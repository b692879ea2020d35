"""Passwords stay out of everything that is shown, and nothing goes to an address that was not configured."""

import re
import sys
from urllib.parse import quote

import yaml

from tests.support.agent import WEBRTC_ON_LOOPBACK, RunningAgent
from tests.support.mediamtx import MediaMtx
from tests.support.mosquitto import Listener, Mosquitto
from tests.support.needs import free_port, program
from tests.support.process import Process
from tests.support.records import traces
from tests.support.waiting import until
from visitant.demo.video import HOPPER

CORE = "Zq7x"
PASSWORD = f"p@ss#{CORE}%"
"""However it is quoted or cut, its core shows."""


def test_no_password_is_shown_or_stored(cli, token, pair_video, state, tmp_path, monkeypatch):
    with (
        MediaMtx(tmp_path, ("viewer", PASSWORD)) as server,
        server.camera("door", pair_video),
        Mosquitto(tmp_path, ("me", PASSWORD)) as broker,
        Listener(broker.port) as listener,
    ):
        login, closed = f"viewer:{PASSWORD}", f"127.0.0.1:{free_port()}"
        failing = [
            server.url("door", scheme, f"{login}wrong") for scheme in ("rtsp", "rtsps", "http", "whep")
        ]
        failing += [f"{scheme}://{login}@{closed}/{scheme}.m3u8" for scheme in ("rtsp", "https", "wheps")]
        failing += [f"http://{closed}/video?user=a&pwd={CORE}", f"rtsp://{closed}/user=a_password={CORE}"]
        mqtt = f"mqtts://me:{quote(PASSWORD)}@127.0.0.1:{broker.secure_port}"
        settings = {
            "cameras": [{"id": "door", "url": server.url("door", login=login) + "?main"}, *failing],
            "mqtt": {"url": mqtt, "ca_file": str(broker.certificate)},
            "home_assistant": True,
        }
        (config := tmp_path / "visitant.yaml").write_text(yaml.safe_dump(settings))
        with RunningAgent(tmp_path, "--config", config, prelude=WEBRTC_ON_LOOPBACK) as agent:
            listener.event(type="started")
            until(lambda: agent.output.count("WARNING camera") >= len(failing), lambda: agent.output)
            pages = [
                agent.get(path, token) for path in ("/metrics", "/readyz", "/api/cameras", "/api/session")
            ]
            assert all(page.is_success for page in pages)
            assert "login was refused" in pages[2].text
            shown = [page.text for page in pages]
            monkeypatch.setenv("VISITANT_DATABASE", f"postgresql://me:{CORE}@{closed}/faces")
            for command in (
                ["doctor", "--config", config, "--listen", f"127.0.0.1:{agent.port}"],
                ["people"],
                ["scan", failing[0]],
                ["run", f"rtps://{login}@{closed}/"],
                ["run", f"rtsp:/{login}@{closed}/"],
                ["run", failing[0], failing[0]],
                ["watch", "--mqtt", f"{mqtt}/path"],
            ):
                result = cli(*command)
                assert result.returncode == 1
                shown += [result.stdout, result.stderr]
            assert agent.stop() == 0
    shown += [agent.output, *(f"{each.topic} {each.payload}" for each in listener.messages)]
    assert not [text for text in shown if CORE.lower() in text.lower()]
    assert not traces(state, CORE)


def test_only_configured_addresses_are_reached(
    cli, token, server, door, pair_video, broker, listener, tmp_path, monkeypatch
):
    """strace sees what native libraries do too, and any look-up of a name."""
    trace = tmp_path / "trace"
    traced = [program("strace"), "-DfA", "-o", str(trace), "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
    monkeypatch.setenv("VISITANT_DEVICE", "auto")  # with OpenVINO, which has telemetry to turn off
    cameras = [server.url("door", scheme) for scheme in ("rtsp", "http", "whep")]
    for command in (["enroll", "--name", "Grace Hopper", HOPPER.photo], ["scan", pair_video]):
        with Process(
            [*traced, sys.executable, "-m", "visitant", *command], tmp_path / "command.log"
        ) as process:
            assert process.wait() == 0, process.output
    agent = RunningAgent(tmp_path, *cameras, "--mqtt", broker.url, prelude=WEBRTC_ON_LOOPBACK)
    agent.command[:0] = traced
    with agent:
        until(lambda: len({event["camera"] for event in listener.events(verdict="known")}) == len(cameras))
        assert agent.get("/api/people", token).is_success
        assert agent.stop() == 0
    reached = set(re.findall(r'port=htons\((\d+)\), [^"]*"([^"]+)"', trace.read_text()))
    ports = [broker.port, *(server.ports[name] for name in ("rtsp", "http", "whep", "ice"))]
    assert reached == {(str(port), "127.0.0.1") for port in ports}
