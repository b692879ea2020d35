import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import onnxruntime
import pytest

from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.vision import manifest


def test_missing_models_are_named_with_where_to_get_and_put_them(settings, tmp_path):
    with pytest.raises(VisitantError) as raised:
        Engine.load(settings.model_copy(update={"models": tmp_path}))
    for part in (
        "VISITANT_MODELS",
        "yunet_2023mar_int8bq.onnx",
        "huggingface.co/opencv/face_recognition_sface",
    ):
        assert part in str(raised.value)


def test_a_truncated_model_is_refused(settings, models, tmp_path):
    for path in models.glob("*.onnx"):
        (tmp_path / path.name).write_bytes(path.read_bytes()[:5000])
    with pytest.raises(VisitantError, match="truncated"):
        Engine.load(settings.model_copy(update={"models": tmp_path}))


def test_a_damaged_prepared_graph_is_made_again(settings, tmp_path, monkeypatch):
    monkeypatch.setattr("visitant.vision.loading.cache_folder", lambda: tmp_path)
    Engine.load(settings)
    whole = {path: path.read_bytes() for path in (tmp_path / "graphs").iterdir()}
    for path, content in whole.items():
        path.write_bytes(content[: len(content) // 2])
    Engine.load(settings)
    assert len(whole) == 2
    assert all(path.read_bytes() == content for path, content in whole.items())


@pytest.mark.skipif(
    "CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="CUDA may work here"
)
def test_cuda_fails_clearly_and_auto_takes_the_cpu(settings):
    with pytest.raises(VisitantError, match=r"CUDA does not work here.*onnxruntime-gpu"):
        Engine.load(settings.model_copy(update={"device": "cuda"}))
    assert Engine.load(settings.model_copy(update={"device": "auto"})).device == "cpu"


def test_models_come_from_a_hub_once(models, tmp_path):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.content = (models / self.path.rpartition("/")[2]).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(self.content).hexdigest())
            self.send_header("Content-Length", str(len(self.content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        own = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "XDG_CACHE_HOME": str(tmp_path),
            "HOME": str(tmp_path),
        }
        load = [sys.executable, "-c", "import visitant; visitant.Recognizer()"]
        subprocess.run(load, env=os.environ | own, check=True)
        first = list(asked)
        subprocess.run(load, env=os.environ | own, check=True)
        hub.shutdown()
    assert f"/opencv/face_detection_yunet/resolve/main/{manifest.read_manifest(None).detector.file}" in first
    assert asked == first
