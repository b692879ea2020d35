"""What can be checked of the images without a container engine."""

import json
import re
import sys
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.deploy.files import DEPLOY, ROOT, attempt, output


def pins(runtime):
    lines = (DEPLOY / "requirements" / f"{runtime}.txt").read_text().splitlines()
    assert lines[0] == "-r common.txt"
    lines[:1] = (DEPLOY / "requirements" / "common.txt").read_text().splitlines()
    return dict(re.fullmatch(r"([a-z0-9-]+)==([\w.]+)", line).groups() for line in lines)


def test_the_dockerfile_passes_hadolint():
    output("hadolint", DEPLOY / "Dockerfile")


@pytest.mark.parametrize(("runtime", "package"), [("cpu", "onnxruntime"), ("cuda", "onnxruntime-gpu")])
def test_the_pins_meet_the_projects_requirements_with_one_runtime(runtime, package):
    pinned = pins(runtime)
    assert [name for name in pinned if name.startswith("onnxruntime")] == [package]
    pinned["onnxruntime"] = pinned[package]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for wanted in map(Requirement, project["dependencies"] + extras["heic"] + extras["postgres"]):
        version = pinned.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted}: run deploy/requirements/update.sh"


@pytest.mark.parametrize(("status", "exit_status"), [(200, 0), (503, 1)])
def test_the_health_check_follows_healthz(status, exit_status):
    class Probe(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.path == "/healthz" else 404)
            self.end_headers()

    _, option, code = json.loads(re.search(r"^ +CMD (.*)", (DEPLOY / "Dockerfile").read_text(), re.M)[1])
    with HTTPServer(("127.0.0.1", 0), Probe) as server:
        Thread(target=server.handle_request, daemon=True).start()
        result = attempt(sys.executable, option, code.replace("8642", str(server.server_port)))
    assert (result.returncode, result.stderr) == (exit_status, "")
