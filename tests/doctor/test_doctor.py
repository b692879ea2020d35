import os
import shutil
import socket
import sqlite3
from contextlib import closing

import psycopg
import pytest
from pydantic import SecretStr

from tests.support.agent import RunningAgent
from tests.support.disk import SmallDisk
from tests.support.mediamtx import MediaMtx, pattern
from tests.support.mosquitto import Listener, Mosquitto
from tests.support.needs import free_port
from tests.support.postgres import PASSWORD, Postgres
from tests.support.waiting import until
from visitant.config.settings import load_settings
from visitant.doctor import checks
from visitant.doctor import models as model_checks
from visitant.errors import VisitantError
from visitant.store import inspection
from visitant.store.journal import Journal
from visitant.store.records import Records


@pytest.fixture(autouse=True)
def _own_ports(_own_state, monkeypatch):
    monkeypatch.setenv("VISITANT_LISTEN", f"127.0.0.1:{free_port()}")
    monkeypatch.setenv("VISITANT_MQTT__EMBEDDED_PORT", str(free_port()))


@pytest.fixture
def faults(models, monkeypatch):
    """The sentences of the faults that are found with these settings, by subject. No model is loaded."""
    monkeypatch.setattr(checks, "check_device", lambda settings: "")

    def find(**given):
        findings = checks.examine(load_settings(**{"models": models, **given}))
        return {each.subject: each.sentence for each in findings if not each.ok}

    return find


@pytest.fixture
def server(tmp_path):
    with (
        MediaMtx(tmp_path, ("viewer", "s3cret")) as server,
        server.camera("door", pattern(tmp_path / "a.mp4")),
    ):
        server.says("is publishing")
        yield server


def contents(folder):
    return {path: (path.stat().st_mode, path.read_bytes()) for path in folder.iterdir()}


def test_a_new_set_up_passes_and_nothing_is_created(cli, server, tmp_path):
    result = cli("doctor", server.url("door", login="viewer:s3cret"))
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert "160 x 120" in result.stdout
    assert "run on" in result.stdout
    assert not (tmp_path / "state").exists()


def test_each_fault_is_one_line_with_no_password(cli, server, tmp_path, monkeypatch):
    cameras = {
        server.url("door", login="viewer:wr0ng"): "check the user name and password",
        server.url("nothing", login="viewer:s3cret"): "check the path",
        server.url("door", "rtsps", "viewer:s3cret"): "set ca_file",
        f"rtsp://viewer:s3cret@127.0.0.1:{free_port()}/": "check the address",
        "missing\x1b[2J.mp4": "there is no file",
    }
    monkeypatch.setenv("VISITANT_DATABASE", f"postgresql://me:s3cret@127.0.0.1:{free_port()}/faces")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setenv("VISITANT_MQTT__EMBEDDED_PORT", str(port))
        result = cli("doctor", *cameras, "--listen", f"127.0.0.1:{port}")
    assert (result.returncode, result.stderr) == (1, "error: 8 faults to fix\n"), result.stdout
    lines = [line for line in result.stdout.splitlines() if not line.startswith("ok")]
    advice = ["server is running", "--listen", f"--mqtt mqtt://127.0.0.1:{port}", *cameras.values()]
    for line, expected in zip(lines, advice, strict=True):
        assert line.startswith("FAULT")
        assert expected in line
    assert not any(text in result.stdout for text in ("s3cret", "wr0ng", "\x1b"))


def test_beside_a_running_agent(cli, faults, server, tmp_path):
    url = server.url("door", login="viewer:s3cret")
    with Mosquitto(tmp_path) as broker, RunningAgent(tmp_path, url, "--mqtt", broker.url) as agent:
        until(lambda: agent.get("/readyz").is_success and agent.metric("camera_up"))
        same = {"cameras": [url], "mqtt": broker.url, "listen": f"127.0.0.1:{agent.port}", "agent": "box"}
        assert faults(**same) == {}
        assert faults(**same | {"listen": None}).keys() == {"agent"}
        elsewhere = faults(**same, state=tmp_path / "other")
        assert elsewhere.keys() == {"port", "broker"}
        assert "set `agent` to another name" in elsewhere["broker"]
        assert agent.metric("broker_faults_total") + agent.metric("camera_faults_total") == 0

        broker.stop()
        until(lambda: not agent.metric("broker_up"))
        assert faults(**same).keys() == {"agent", "broker"}


def test_a_brokers_login_and_certificate(faults, tmp_path):
    with Mosquitto(tmp_path, ("me", "s3cret")) as broker, Listener(broker.port) as listener:
        url, trust = f"mqtts://me@127.0.0.1:{broker.secure_port}", {"ca_file": broker.certificate}
        assert faults(mqtt={"url": url, "password": "s3cret", **trust}) == {}
        assert "user name and password" in faults(mqtt={"url": url, "password": "no", **trust})["broker"]
        assert "ca_file" in faults(mqtt={"url": url, "password": "s3cret"})["broker"]
        assert not listener.messages


def test_models_that_are_truncated_missing_or_not_yet_downloaded(faults, models, tmp_path, monkeypatch):
    folder = shutil.copytree(models, tmp_path / "models", copy_function=shutil.copyfile)
    folder.chmod(0o700)
    os.truncate(detector := next(folder.glob("*yunet*")), 1000)
    assert "is truncated" in faults(models=folder)["models"]
    detector.unlink()
    assert detector.name in faults(models=folder)["models"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert "to download them" in faults(models=None)["models"]
    assert not (tmp_path / "cache").exists()


def test_two_runtimes_that_clash(settings, tmp_path, monkeypatch):
    for name in ("onnxruntime", "onnxruntime_gpu"):
        (tmp_path / f"{name}-1.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(VisitantError, match="pip uninstall"):
        model_checks.check_device(settings)


def test_stores_are_left_as_they_are_whatever_is_wrong(faults, tmp_path, monkeypatch):
    state = tmp_path / "state"
    Records.open(state).close()
    Journal(state, 100, True).close()
    (state / "records.db").chmod(0o640)
    before = contents(state)
    assert faults() == {}
    assert contents(state) == before

    monkeypatch.setattr(inspection, "_BUSY_SECONDS", 0.1)
    with closing(sqlite3.connect(state / "journal.db", isolation_level=None)) as other:
        other.execute("UPDATE alembic_version SET version_num = '9999'")
        assert "Upgrade Visitant" in faults()["journal"]
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in faults()["journal"]
    with (state / "records.db").open("r+b") as file:
        file.seek(-4096, os.SEEK_END)
        file.write(b"\xff" * 4096)
    before = contents(state)
    assert "damaged" in faults()["records"]
    assert contents(state) == before


def test_postgres_gets_no_tables_and_must_be_writable(faults):
    with Postgres() as postgres:
        url = postgres.empty_database()
        assert faults(database=url) == {}
        with psycopg.connect(url, autocommit=True) as connection:
            assert not connection.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall()
            Records.open(None, SecretStr(url)).close()
            assert faults(database=url) == {}
            connection.execute("ALTER DATABASE postgres SET default_transaction_read_only = on")
        assert "read-only" in faults(database=url)["records"]
        assert "authentication failed" in faults(database=url.replace(PASSWORD, "wr0ng"))["records"]


def test_a_state_folder_that_is_a_file(faults, tmp_path):
    (tmp_path / "state").touch()
    assert "is a file" in faults()["disk"]


def test_a_disk_that_is_full_or_read_only(faults, tmp_path):
    with SmallDisk(tmp_path / "disk") as disk:
        Records.open(disk.folder).close()
        with disk.full():
            assert "only 0 MB free" in faults(state=disk.folder / "new")["disk"]
        disk.make_read_only()
        found = faults(state=disk.folder)
        assert "read-only" in found["disk"]
        assert "read-only" in found["records"]
