import sqlite3
from contextlib import closing

import pytest

from tests.service.conftest import enrolled, server  # noqa: F401
from tests.support.agent import RunningAgent
from tests.support.mediamtx import H264, ffmpeg
from visitant.demo.video import ASTRONAUT, HOPPER
from visitant.store.records import Records


@pytest.fixture(scope="session")
def pair_video(tmp_path_factory):
    """Three seconds of Grace Hopper beside the astronaut."""
    path = tmp_path_factory.mktemp("video") / "door.mp4"
    stills = [
        part for each in (HOPPER, ASTRONAUT) for part in ("-loop", 1, "-framerate", 10, "-i", each.photo)
    ]
    pair = "[0]scale=256:300[a];[1]crop=240:300:105:0[b];[a][b]hstack,crop=480:280:8+8*sin(t*PI):10"
    ffmpeg(*stills, "-filter_complex", pair, "-t", 3, *H264, path)
    return path


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def token(state):
    with Records.open(state) as records:
        return records.tokens.issue("api", "admin", "test")[1]


@pytest.fixture
def door(server, pair_video):  # noqa: F811
    with server.camera("door", pair_video) as camera:
        yield camera


@pytest.fixture
def start(enrolled, server, door, broker, listener, tmp_path, monkeypatch):  # noqa: F811
    """Starts an agent that knows Grace Hopper, watches `door` and talks to Home Assistant."""
    monkeypatch.setenv("VISITANT_HOME_ASSISTANT__ENABLED", "true")
    return lambda prelude="": RunningAgent(
        tmp_path, server.url("door"), "--mqtt", broker.url, prelude=prelude
    )


@pytest.fixture
def one_visit_each(door, listener):
    """Waits for both to be judged, then turns the camera off. Gives the visits' ids by verdict."""

    def wait():
        visits = {verdict: listener.event(verdict=verdict)["visit"] for verdict in ("known", "stranger")}
        door.kill()
        for visit in visits.values():
            listener.event(type="ended", visit=visit)
        return visits

    return wait


@pytest.fixture
def blobs(state):
    """Every value in the state's databases that is long enough to be a picture or an embedding."""

    def find():
        values = set()
        for file in state.glob("*.db"):
            with closing(sqlite3.connect(file)) as database:
                for (table,) in database.execute(
                    "SELECT name FROM sqlite_master WHERE type = 'table'"
                ).fetchall():
                    values.update(*database.execute(f'SELECT * FROM "{table}"'))
        return {each for each in values if isinstance(each, bytes) and len(each) >= 128}

    return find
