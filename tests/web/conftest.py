"""A real agent in its own process, and clients for it."""

import json
import os
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import PIL.Image
import pytest

from tests.support.agent import RunningAgent
from tests.support.mediamtx import H264, ffmpeg
from tests.support.needs import free_port
from tests.support.waiting import DEADLINE
from visitant.demo.video import ASTRONAUT, HOPPER
from visitant.store.records import Records


@dataclass
class Site:
    agent: RunningAgent
    state: Path
    records: Records
    api: httpx.Client
    """With an admin token."""

    def headers(self, role):
        return {"Authorization": f"Bearer {self.records.tokens.issue('api', role)[1]}"}

    def json(self, path, **parameters):
        return self.api.get(path, params=parameters).raise_for_status().json()

    def enrol(self, name, photo, **more):
        response = self.api.post("photos", params={"name": name, **more}, content=photo.read_bytes())
        return response.raise_for_status().json()["person"]["id"]


@pytest.fixture(scope="session")
def open_site(models):
    @contextmanager
    def run(folder, **settings):
        state, config = folder / "state", folder / "visitant.yaml"
        own = {"state": state, "models": models, "device": "cpu", "mqtt": {"embedded_port": free_port()}}
        config.write_text(json.dumps(own | settings, default=str))
        with ExitStack() as stack:
            records = stack.enter_context(Records.open(state))
            with pytest.MonkeyPatch.context() as patch:
                for name in [name for name in os.environ if name.startswith("VISITANT_")]:
                    patch.delenv(name)
                agent = stack.enter_context(RunningAgent(folder, "--config", config))
            api = stack.enter_context(
                httpx.Client(base_url=f"{agent.url}/api/", timeout=DEADLINE, trust_env=False)
            )
            site = Site(agent, state, records, api)
            api.headers = site.headers("admin")
            yield site
            assert "Traceback" not in agent.output

    return run


@pytest.fixture(scope="session")
def group_photo(tmp_path_factory):
    """Grace Hopper on the left and the astronaut on the right, equally large."""
    photo = PIL.Image.new("RGB", (640, 360), "grey")
    for actor, left in ((HOPPER, 20), (ASTRONAUT, 340)):
        with PIL.Image.open(actor.photo) as portrait:
            photo.paste(portrait.crop(actor.bust).resize((280, 350)), (left, 5))
    photo.save(path := tmp_path_factory.mktemp("group") / "group.jpg", quality=95)
    return path


@pytest.fixture(scope="session")
def door(group_photo):
    """The settings of a camera that always shows those two."""
    video = group_photo.with_name("door.mp4")
    drift = "crop=624:352:8+8*sin(t*PI):4"
    ffmpeg("-loop", 1, "-framerate", 10, "-t", 2, "-i", group_photo, "-vf", drift, *H264, video)
    ffmpeg("-stream_loop", 300, "-i", video, "-c", "copy", long := video.with_name("long.mp4"))
    return {"id": "door", "url": long}
