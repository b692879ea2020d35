import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import visitant

EXAMPLE = Path(__file__).parents[1] / "examples" / "library.py"


def test_the_example_names_an_enrolled_person(cli, data):
    photos = sorted((data / "stills" / "Alejandro_Toledo").iterdir())[:3]
    assert cli("enroll", "--name", "Alejandro", *photos).returncode == 0
    clip = data / "clips" / "Alejandro_Toledo" / "3.mp4"
    lines = subprocess.check_output([sys.executable, EXAMPLE, clip], text=True).splitlines()
    assert lines[0] == "started uncertain"
    assert {"decided Alejandro", "ended Alejandro"} <= set(lines)


def test_bad_frames_are_refused_and_nothing_is_stored(models, monkeypatch, tmp_path):
    monkeypatch.setenv("VISITANT_MODELS", str(models))
    stream = visitant.Recognizer().stream()
    for size in (1, 1), (3, 500), (240, 320):
        assert stream.process(np.zeros((*size, 3), np.uint8), 5 + size[0]) == []
    with pytest.raises(visitant.VisitantError, match="forwards"):
        stream.process(np.zeros((240, 320, 3), np.uint8), 1)
    for image in None, np.zeros((240, 320), np.uint8), np.zeros((240, 320, 3)):
        with pytest.raises(visitant.VisitantError, match="BGR"):
            stream.process(image, 999)
    assert not (tmp_path / "state").exists()
