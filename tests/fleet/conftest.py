"""Three agents, each with its own state and camera, that share a PostgreSQL and a mosquitto."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from pydantic import SecretStr

from tests.fleet.scenery import doorway
from tests.support.agent import RunningAgent
from tests.support.mediamtx import MediaMtx
from tests.support.postgres import Postgres
from tests.support.waiting import until
from visitant.store.records import Records

NAMES = ("hall", "yard", "shop")
"""Of the agents, and of their cameras."""


@pytest.fixture
def postgres(monkeypatch):
    with Postgres() as server:
        server.url = server.empty_database()
        monkeypatch.setenv("VISITANT_DATABASE", server.url)
        yield server


@pytest.fixture
def stream(tmp_path):
    with MediaMtx(tmp_path) as server, server.camera("door", doorway(tmp_path)):
        yield server.url("door")


@pytest.fixture
def agents(cli, postgres, broker, listener, stream, tmp_path):
    """By name. They start together on an empty database, so every test has them race to migrate it."""

    def agent(name):
        own = {
            "VISITANT_AGENT": name,
            "VISITANT_STATE": str(tmp_path / name),
            "VISITANT_CAMERAS": f'[{{"id": "{name}", "url": "{stream}"}}]',
        }
        return RunningAgent(tmp_path, "--mqtt", broker.url, prelude=f"os.environ.update({own!r})")

    fleet = {name: agent(name) for name in NAMES}
    with ExitStack() as stack:
        with ThreadPoolExecutor() as pool:
            list(pool.map(stack.enter_context, fleet.values()))
        until(
            lambda: all(listener.latest(f"visitant/agent/{name}/status") == "online" for name in fleet),
            lambda: "\n".join(each.output for each in fleet.values()),
        )
        yield fleet


@pytest.fixture
def records(agents, postgres, tmp_path):
    with Records.open(tmp_path / "reader", SecretStr(postgres.url)) as opened:
        yield opened


@pytest.fixture
def command_on(cli, tmp_path, monkeypatch):
    """Runs a command that must succeed on one agent's box."""

    def run(name, *arguments):
        monkeypatch.setenv("VISITANT_STATE", str(tmp_path / name))
        result = cli(*arguments)
        assert result.returncode == 0, result.stderr

    return run
