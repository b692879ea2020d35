"""What the API and the broker show of a real camera, from enrolment to erasure."""

import json
import sys
from pathlib import Path

import jsonschema

from tests.support.mediamtx import MediaMtx
from tests.support.mosquitto import Listener, Mosquitto, retained
from tests.support.process import Process
from tests.support.waiting import until
from visitant.delivery import event_schema
from visitant.demo.video import HOPPER

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/event.schema.json").read_text())


def streamed(site, count, **options):
    """The first events of a stream, and the id of the last."""
    events = []
    with site.api.stream("GET", "events", **options) as response:
        for line in response.raise_for_status().iter_lines():
            if line.startswith("id: "):
                cursor = line.removeprefix("id: ")
            elif line.startswith("data: "):
                events.append(json.loads(line.removeprefix("data: ")))
            if len(events) == count:
                return events, cursor
    raise AssertionError(f"the stream ended after {events}")


def pause(site, paused=True):
    site.api.patch("cameras/door", json={"paused": paused}).raise_for_status()


def test_the_published_schema_is_the_present_one():
    assert event_schema() == SCHEMA, "save /api/events/schema as docs/event.schema.json"


def test_from_enrolment_to_erasure(open_site, door, tmp_path):
    settings = {"cameras": [door], "home_assistant": {"enabled": True, "pictures": "known"}}
    with (
        Mosquitto(tmp_path) as broker,
        Listener(broker.port) as listener,
        Process(
            [sys.executable, ROOT / "examples/subscriber.py", "127.0.0.1", broker.port], tmp_path / "log"
        ) as example,
        open_site(tmp_path, mqtt=broker.url, **settings) as site,
    ):
        example.says("Listening")
        until(lambda: len(listener.events(type="decided", verdict="stranger")) == 2)
        site.enrol("Grace Hopper", HOPPER.photo)
        visit = listener.event(type="revised", verdict="known")["visit"]
        example.says("Hello, Grace Hopper, at door")
        looks = f"cameras/door/visits/{visit}/looks"
        until(lambda: any(c["probability"] > 0.9 for look in site.json(looks) for c in look["candidates"]))
        frame = until(lambda: site.json("cameras/door/live")["frame"])
        assert frame["picture"].startswith("data:image/jpeg;base64,/9j/")
        assert sorted(face["verdict"] for face in frame["faces"]) == ["known", "stranger"]

        pause(site)
        until(lambda: len(listener.events(type="ended")) == 2)
        sent = listener.events()
        for event in sent:
            jsonschema.validate(event, SCHEMA)
            assert set(SCHEMA["required"]) <= event.keys() <= SCHEMA["properties"].keys()
        head, cursor = streamed(site, 2, params={"after": 1})
        tail, _ = streamed(site, len(sent) - 3, headers={"Last-Event-ID": cursor})
        assert [event["id"] for event in head + tail] == [event["id"] for event in sent[1:]]

        until(lambda: [each["reason"] for each in site.json("visits")["visits"]] == ["agent_stopped"] * 2)
        pictures = {each["verdict"]: each["has_picture"] for each in site.json("visits")["visits"]}
        assert pictures == {"known": True, "stranger": False}
        assert "Grace Hopper" in str(retained(broker.port))

        site.api.delete("people/grace-hopper").raise_for_status()
        shown = site.json("cameras/door/live")["visits"]
        held = [shown, site.json(looks), *(site.json(looks.replace(visit, each["visit"])) for each in shown)]
        held.append(streamed(site, len(sent), params={"after": 0}))
        assert site.json(looks) == []
        assert "grace" not in str(held).lower()
        until(lambda: "grace" not in str(retained(broker.port)).lower())


def test_the_switch_closes_the_stream_until_it_is_turned_off(open_site, door, tmp_path):
    def status():
        return json.loads(listener.latest("visitant/camera/door/state") or "{}").get("status")

    with (
        Mosquitto(tmp_path) as broker,
        Listener(broker.port) as listener,
        MediaMtx(tmp_path) as server,
        server.camera("door", door["url"]),
    ):
        cameras = [{"id": "door", "url": server.url("door", login="admin:s3cret")}]
        settings = {
            "mqtt": broker.url,
            "cameras": cameras,
            "home_assistant": {"enabled": True, "pause_switch": True},
        }
        with open_site(tmp_path, **settings) as site:
            listener.event(type="started")
            listener.publish("visitant/camera/door/pause", "ON")
            until(lambda: status() == "paused" and site.agent.metric("camera_up") == 0)
            listener.event(type="ended")
            assert "s3cret" not in site.api.get("cameras").text
        listener.publish("visitant/camera/door/pause", "OFF", retain=True)
        with open_site(tmp_path, **settings) as site:
            until(lambda: site.agent.get("/readyz").is_success)
            assert site.json("cameras")[0]["status"] == "paused"
            assert site.agent.metric("frames_read_total") == 0
            listener.publish("visitant/camera/door/pause", "OFF")
            until(lambda: status() == "online")

            headers = site.headers("read")
            with site.api.stream("GET", "events", headers=headers) as stream:
                site.api.delete("session", headers=headers).raise_for_status()
                assert stream.read().startswith(b"id: door:")  # it returns because the token is revoked
