"""The deployment files, and the tools that check them."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.needs import program
from visitant.config.settings import load_settings

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def attempt(name, *arguments, **options):
    command = [program(str(name), Path(sys.executable).parent), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def output(name, *arguments, **options):
    """What a tool that must succeed prints."""
    result = attempt(name, *arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def image_environment():
    """What the Dockerfile's ENV sets."""
    lines = (DEPLOY / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    return dict(pair.split("=", 1) for line in lines if line.startswith("ENV ") for pair in line.split()[1:])


def settings_under(environment, mounts, monkeypatch):
    """The settings that a deployed agent would load. `mounts` maps its folders to local ones."""
    for name, value in environment.items():
        for inside, local in mounts.items():
            value = value.replace(inside, str(local))
        if name != "PATH":
            monkeypatch.setenv(name, value)
    return load_settings(Path(os.environ["VISITANT_CONFIG"]))
