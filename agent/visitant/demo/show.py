"""Enrols one person, plays the video to an agent, and prints what an MQTT subscriber receives."""

import asyncio
import logging
import socket
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from visitant.config.settings import Settings
from visitant.demo.video import HOPPER, SECONDS, make_video
from visitant.errors import VisitantError
from visitant.events import Event
from visitant.outputs.broker import FAREWELL_SECONDS, embedded_broker
from visitant.outputs.subscriber import Subscriber
from visitant.outputs.text import as_json, as_sentence
from visitant.people.enrolment import enrol
from visitant.people.files import Applicant, File
from visitant.service.resources import Resources, open_resources
from visitant.service.running import serve

_INTRODUCTION = f"""\
This {SECONDS}-second video is synthetic: two public-domain portraits, moved about and at times blurred.
Grace Hopper is enrolled from her portrait. The astronaut is not, and so is a stranger.
"""
_STAYING = """\
It repeats until Ctrl-C, and then everything that the demo stored is deleted.
Commands such as `visitant login` reach the demo with VISITANT_STATE={state}
"""
_ENDING = "To look round the console for longer than it lasts, run `visitant demo --stay`.\n"
_NEXT = """
Now with your own photos and camera:
  visitant enroll --name "Your Name" photo1.jpg photo2.jpg
  visitant run rtsp://user:password@camera/stream"""


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def _own_settings(user: Settings, folder: Path, video: Path, stay: bool) -> Settings:
    """Only the user's models and device count, so their state and broker are left alone."""
    broker_port, http_port = _free_ports()
    own = {
        "state": folder / "state",
        "models": user.models,
        "device": user.device,
        "agent": "demo",
        "listen": f"127.0.0.1:{http_port}",
        "cameras": [{"url": video, "loop": stay}],
        "history": {"pictures": "all"},  # so that the stranger can be taught
        "mqtt": f"mqtt://127.0.0.1:{broker_port}",
    }
    defaults = {
        name: field.get_default(call_default_factory=True) for name, field in Settings.model_fields.items()
    }
    return Settings.model_validate(defaults | own)


async def _play(resources: Resources) -> None:
    mqtt = resources.settings.mqtt
    firsts: dict[str, Event] = {}

    def show(event: Event) -> None:
        firsts.setdefault(event.type, event)
        print(as_sentence(event), flush=True)

    subscriber = Subscriber(mqtt, show)
    async with embedded_broker(mqtt.broker.port or 0):
        listening = asyncio.create_task(subscriber.run())
        try:
            await subscriber.subscribed.wait()
            _say(f"Subscribed to {mqtt.prefix}/camera/+/event on {mqtt.broker}")
            _say(f"Metrics are at http://{resources.settings.listen}/metrics")
            await serve(resources)
            await asyncio.sleep(FAREWELL_SECONDS)
        finally:
            listening.cancel()
            await asyncio.wait([listening])
    if decided := firsts.get("decided"):
        _say(f"\nEach line was an MQTT message like this one:\n{as_json(decided)}")


def run_demo(user: Settings, stay: bool) -> None:
    with TemporaryDirectory(prefix="visitant-demo-") as folder:
        video = Path(folder) / "front-door.mp4"
        make_video(video)
        with open_resources(_own_settings(user, Path(folder), video, stay)) as resources:
            applicant = Applicant("Grace Hopper", [File(HOPPER.photo.name, HOPPER.photo)])
            enrolment = enrol(resources.records, resources.engine, applicant, "demo")
            if enrolment.person_id is None:
                raise VisitantError(f"the demo's portrait was left out: {enrolment.outcomes[0].reason}")
            _say(_INTRODUCTION + (_STAYING.format(state=resources.settings.state) if stay else _ENDING))
            logging.getLogger("visitant").setLevel(logging.WARNING)
            asyncio.run(_play(resources))
    _say(_NEXT)
