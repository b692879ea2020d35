import pytest

from tests.support.mediamtx import H264, MediaMtx, ffmpeg
from visitant.demo.video import HOPPER


@pytest.fixture(scope="session")
def portrait_video(tmp_path_factory):
    """Two seconds of Grace Hopper, drifting a little."""
    path = tmp_path_factory.mktemp("video") / "door.mp4"
    drift = "scale=256:300,crop=240:280:8+8*sin(t*PI):10"
    ffmpeg("-loop", 1, "-framerate", 15, "-t", 2, "-i", HOPPER.photo, "-vf", drift, *H264, path)
    return path


@pytest.fixture
def enrolled(cli):
    result = cli("enroll", "--name", "Grace Hopper", HOPPER.photo)
    assert result.returncode == 0, result.stderr


@pytest.fixture
def server(tmp_path):
    with MediaMtx(tmp_path) as running:
        yield running


@pytest.fixture
def door(server, portrait_video, tmp_path, monkeypatch):
    """The configured camera `door`, which always shows Grace Hopper."""
    config = tmp_path / "visitant.yaml"
    config.write_text(f"cameras:\n- id: door\n  url: {server.url('door', login='admin:s3cret')}\n")
    monkeypatch.setenv("VISITANT_CONFIG", str(config))
    with server.camera("door", portrait_video) as camera:
        yield camera
