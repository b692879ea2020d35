import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from tests.support.mosquitto import Listener, Mosquitto
from tests.support.needs import lacking
from visitant.config.settings import Settings
from visitant.errors import VisitantError

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
hypothesis_settings.load_profile("seeded")

DATA = os.environ.get("VISITANT_TEST_DATA")
MODELS = os.environ.get("VISITANT_MODELS")


@pytest.fixture(autouse=True)
def _own_state(tmp_path, monkeypatch):
    """No test sees the user's settings or touches their state."""
    for name in [name for name in os.environ if name.startswith("VISITANT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("VISITANT_STATE", str(tmp_path / "state"))
    monkeypatch.setenv("VISITANT_DEVICE", "cpu")  # the same on every machine, whatever its extras


@pytest.fixture(scope="session")
def data():
    """Real faces and video; docs/accuracy.md describes the layout."""
    if not DATA or not Path(DATA).is_dir():
        lacking("real faces: set VISITANT_TEST_DATA to their folder")
    return Path(DATA).resolve()


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """A folder with the model files: VISITANT_MODELS, `models` beside the test data, or the hub's."""
    from visitant.vision.manifest import locate, read_manifest

    if MODELS:
        return Path(MODELS).resolve()
    if DATA and (beside := Path(DATA).resolve().parent / "models").is_dir():
        return beside
    manifest = read_manifest(None)
    try:
        return locate([manifest.detector, manifest.embedders["sface"]], None)[0].parent
    except VisitantError as error:
        lacking(f"the models: {error}")


@pytest.fixture
def settings(models, tmp_path):
    return Settings(models=models, state=tmp_path / "state", device="cpu")


@pytest.fixture
def engine(settings):
    """The real models, with nobody enrolled."""
    from visitant.engine import Engine

    return Engine.load(settings)


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as running:
        yield running


@pytest.fixture
def listener(broker):
    with Listener(broker.port) as listening:
        yield listening


@pytest.fixture
def cli(models, monkeypatch):
    """Runs the real command on this test's state."""
    monkeypatch.setenv("VISITANT_MODELS", str(models))

    def run(*arguments, **options):
        command = [sys.executable, "-m", "visitant", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return run
