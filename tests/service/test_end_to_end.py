"""An RTSP camera in, the right name out over MQTT."""

import json
import shutil

import pytest

from tests.support.agent import RunningAgent
from tests.support.mediamtx import H264, ffmpeg
from tests.support.mosquitto import retained
from tests.support.waiting import until

PERSON, CLIP = "Alejandro_Toledo", "3.mp4"


@pytest.mark.parametrize("is_enrolled", [True, False], ids=["known", "stranger"])
def test_a_clip_through_mediamtx_and_mosquitto(cli, data, server, broker, listener, tmp_path, is_enrolled):
    others = [person.name for person in sorted((data / "stills").iterdir())[1000::90][:50]]
    for name in others + [PERSON] * is_enrolled:
        (tmp_path / "people" / name).mkdir(parents=True)
        for photo in sorted((data / "stills" / name).iterdir())[:3]:
            shutil.copy(photo, tmp_path / "people" / name)
    cli("enroll", tmp_path / "people")
    video = tmp_path / "clip.mp4"
    ffmpeg("-t", 4, "-i", data / "clips" / PERSON / CLIP, "-vf", "tpad=stop_duration=5", *H264, video)

    with (
        server.camera("door", video),
        RunningAgent(tmp_path, server.url("door"), "--mqtt", broker.url) as agent,
    ):
        decided = listener.event(type="decided")
        ended = listener.event(type="ended", visit=decided["visit"])
        assert agent.metric("people") >= 48
        assert agent.metric("visits_total", verdict=decided["verdict"]) >= 1
        for name in (
            "frames_analysed_total",
            "stage_seconds_count",
            "iconicity_count",
            "decision_seconds_count",
        ):
            assert agent.metric(name) > 0
        assert agent.metric("gate_total", outcome="kept") > 0
        assert (
            agent.metric("device", device="cpu") + agent.metric("broker_up") + agent.metric("camera_up") == 3
        )
        page = agent.get("/metrics").text
        assert all(line.startswith(("#", "visitant_")) for line in page.splitlines())
        assert "toledo" not in page.lower()
        assert [agent.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
        assert agent.stop() == 0

    assert [event["type"] for event in listener.events(visit=decided["visit"])] == [
        "started",
        "decided",
        "ended",
    ]
    person = {"id": "alejandro-toledo", "name": "Alejandro Toledo"}
    for event in (decided, ended):
        assert (event["verdict"], event["person"]) == (
            ("known", person) if is_enrolled else ("stranger", None)
        )
        assert not event["late"]
    assert ended["reason"] == "left"
    until(lambda: listener.latest("visitant/agent/box/status") == "offline")
    held = retained(broker.port)
    state = json.loads(held[f"visitant/camera/{decided['camera']}/state"])
    assert (state["status"], state["visits"]) == ("offline", [])
    assert ("visitant/person/alejandro-toledo/last_seen" in held) == is_enrolled
