"""The compose project as a fresh clone has it, and its broker for real."""

import getpass
import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from tests.deploy.files import DEPLOY, image_environment, output, settings_under
from tests.support.agent import RunningAgent
from tests.support.needs import free_port, program
from tests.support.process import Process
from tests.support.waiting import until


@pytest.fixture
def project(tmp_path):
    copy = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("private"))
    output(copy / "compose" / "setup.sh")
    return copy / "compose"


def configuration(project, *files):
    options = [f"--file={name}" for name in ("compose.yaml", *files)]
    return json.loads(output("docker-compose", *options, "config", "--format=json", cwd=project))


def test_setup_makes_private_random_passwords_and_keeps_what_exists(project):
    private = project / "private"
    (private / "config" / "visitant.yaml").write_text("agent: mine\n")
    before = {path: path.read_text() for path in private.rglob("*") if path.is_file()}
    output(project / "setup.sh")
    assert {path: path.read_text() for path in before} == before
    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    assert before[private / "mqtt"] != before[private / "grafana"]
    assert len(before[private / "mqtt"]) == 48


@pytest.mark.parametrize("files", [(), ("cuda.yaml",)], ids=["cpu", "cuda"])
def test_ports_are_on_loopback_and_every_mounted_file_exists(project, files):
    config = configuration(project, *files)
    services = config["services"].values()
    assert [port["host_ip"] for service in services for port in service["ports"]] == ["127.0.0.1"] * 4
    paths = [each["source"] for service in services for each in service["volumes"] if each["type"] == "bind"]
    paths += [secret["file"] for secret in config["secrets"].values()]
    assert [path for path in paths if not Path(path).exists()] == []
    assert any("cuda" in Path(path).name for path in paths) == bool(files)


def test_the_broker_admits_the_agent_and_nobody_without_the_password(cli, project, tmp_path, monkeypatch):
    port, folder, private = free_port(), project / "mosquitto", project / "private"
    places = {"/tmp": tmp_path, "/run/secrets": private, "/mosquitto/config": folder}
    places |= {
        "/mosquitto/data": tmp_path,
        "listener 1883": f"user {getpass.getuser()}\nlistener {port} 127.0.0.1",
    }
    for path in folder.iterdir():
        text = path.read_text()
        for inside, local in places.items():
            text = text.replace(inside, str(local))
        path.write_text(text)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{Path(program('mosquitto')).parent}")

    environment = image_environment() | configuration(project)["services"]["agent"]["environment"]
    del environment["XDG_CACHE_HOME"]
    mounts = {"/data": tmp_path, "/run/secrets": private, "/etc/visitant": private / "config"}
    with Process(["sh", folder / "start.sh"], tmp_path / "broker.log", port):
        with monkeypatch.context() as deployed:
            settings_under(environment, mounts | {"mosquitto:1883": f"127.0.0.1:{port}"}, deployed)
            with RunningAgent(tmp_path) as agent:
                until(lambda: agent.metric("broker_up"), lambda: agent.output)
        with RunningAgent(tmp_path, "--mqtt", f"mqtt://127.0.0.1:{port}") as anonymous:
            until(lambda: anonymous.metric("broker_faults_total", cause="login"))
