"""The unit, and the real agent's notifications on a real socket."""

import re
import secrets
import shutil
import socket
import sys

import pytest

from tests.deploy.files import DEPLOY, output, settings_under
from tests.fleet.scenery import doorway
from tests.support.agent import RunningAgent
from tests.support.mosquitto import Mosquitto
from tests.support.needs import free_port
from tests.support.waiting import DEADLINE, until

UNIT = DEPLOY / "systemd" / "visitant.service"
HANG_WHILE_FLAG_EXISTS = """
import time, visitant.service.health as health, visitant.visits.pipeline as module
health.STUCK_AFTER, health.GRACE = 1, 600
process = module.Pipeline.process
def hanging(self, frame):
    while os.path.exists({flag!r}):
        time.sleep(0.05)
    return process(self, frame)
module.Pipeline.process = hanging
"""


@pytest.fixture
def manager():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as receiver:
        receiver.settimeout(DEADLINE)
        yield receiver


def report(manager, status=""):
    """The next notification whose status holds this text."""

    def matching():
        fields = dict(line.split("=", 1) for line in manager.recv(4096).decode().splitlines())
        return status in fields["STATUS"] and fields

    return until(matching, f"the status {status!r}")


def test_the_watchdog_is_fed_only_while_the_pipeline_works(cli, manager, tmp_path):
    name, flag = f"visitant-test-{secrets.token_hex(8)}", tmp_path / "hang"
    manager.bind(f"\0{name}")
    video, prelude = doorway(tmp_path, visits=40), HANG_WHILE_FLAG_EXISTS.format(flag=str(flag))
    prelude += f"os.environ['NOTIFY_SOCKET'] = '@{name}'"  # mosquitto would report there too
    with (
        Mosquitto(tmp_path) as broker,
        RunningAgent(tmp_path, video, "--mqtt", broker.url, prelude=prelude) as agent,
    ):
        assert report(manager)["READY"] == "1"
        assert " is at http" in agent.output
        assert report(manager, "working")["WATCHDOG"] == "1"
        flag.touch()
        assert "WATCHDOG" not in report(manager, "stuck")
        flag.unlink()
        assert report(manager, "working")["WATCHDOG"] == "1"
        assert agent.stop() == 0


def test_neither_a_missing_socket_nor_a_missing_broker_stops_the_reports(
    cli, manager, tmp_path_factory, monkeypatch
):
    folder = tmp_path_factory.mktemp("n")  # a socket's path is limited to 108 bytes
    monkeypatch.setenv("NOTIFY_SOCKET", str(folder / "socket"))
    monkeypatch.setenv("VISITANT_MQTT", f"mqtt://127.0.0.1:{free_port()}")
    with RunningAgent(folder) as agent:
        agent.says("notification socket")
        manager.bind(str(folder / "socket"))
        assert report(manager) == {"READY": "1", "WATCHDOG": "1", "STATUS": "the broker is not connected"}


def test_the_unit_is_valid_and_hardened(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/visitant/bin/visitant", sys.executable))
    output("systemd-analyze", "verify", "--recursive-errors=no", unit)
    review = output("systemd-analyze", "security", "--offline=true", unit)
    assert float(re.search(r"Overall exposure level for \S+ ([0-9.]+)", review)[1]) <= 2.5


def test_the_services_settings_name_a_broker_and_read_its_credential(tmp_path, monkeypatch):
    shutil.copy(UNIT.with_name("visitant.yaml"), tmp_path)
    (tmp_path / re.search("^LoadCredential=(.*):", UNIT.read_text(), re.M)[1]).write_text("s3cret\n")
    environment = dict(re.findall(r"^(\w+)=(.*)", UNIT.with_name("environment").read_text(), re.M))
    environment["CREDENTIALS_DIRECTORY"] = str(tmp_path)
    settings = settings_under(environment, {"/etc/visitant": tmp_path}, monkeypatch)
    assert settings.mqtt.url is not None
    assert (settings.mqtt.broker.username, settings.mqtt.broker.password) == ("visitant", "s3cret")
    assert str(settings.state) == "/var/lib/visitant"
