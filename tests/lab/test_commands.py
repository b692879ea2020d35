import hashlib
import json
import shutil

import numpy as np
import pytest
import yaml
from onnx import TensorProto, helper

from tests.support.people import unseen_people
from visitant.vision.graphs import Graph
from visitant.vision.manifest import read_manifest


@pytest.fixture
def second_model(models, tmp_path):
    """Derived from SFace: it wants BGR from -1 to 1, and gives 192 numbers of unit length."""
    folder = tmp_path / "models"
    folder.mkdir()
    manifest = read_manifest(None)
    shutil.copyfile(models / manifest.detector.file, folder / manifest.detector.file)
    graph = Graph(models / manifest.embedder("sface").file)
    body, graph.nodes = graph.nodes, []
    pixels = graph.add(
        "Mul", graph.add("Add", "faces", np.ones(1, np.float32)), np.full(1, 127.5, np.float32)
    )
    graph.add("Gather", pixels, np.array([2, 1, 0]), axis=1, output=graph.inputs[0].name)
    graph.nodes += body
    spread = np.linalg.qr(np.random.default_rng(0).standard_normal((192, 128)))[0].T.astype(np.float32)
    graph.add("LpNormalization", graph.add("MatMul", graph.outputs[0].name, spread), output="vector")
    graph.inputs = [helper.make_tensor_value_info("faces", TensorProto.FLOAT, [1, 3, 112, 112])]
    graph.outputs = [helper.make_tensor_value_info("vector", TensorProto.FLOAT, [1, 192])]
    content = graph.model().SerializeToString()
    (folder / "other.onnx").write_bytes(content)
    entry = {"file": "other.onnx", "sha256": hashlib.sha256(content).hexdigest(), "channels": "bgr"}
    (folder / "manifest.yaml").write_text(yaml.safe_dump({"embedders": {"other": entry}}))
    return folder


def copy_people(folders, into, photos):
    for folder in folders:
        (into / folder.name).mkdir(parents=True)
        for photo in sorted(folder.iterdir())[:photos]:
            shutil.copyfile(photo, into / folder.name / photo.name)
    return into


def test_another_embedder_is_refused_until_trained_and_then_names_people(
    cli, data, second_model, tmp_path, monkeypatch
):
    clip = data / "clips" / "Alejandro_Toledo" / "3.mp4"
    assert (
        cli("enroll", copy_people([data / "stills" / "Alejandro_Toledo"], tmp_path / "home", 3)).returncode
        == 0
    )
    monkeypatch.setenv("VISITANT_MODELS", str(second_model))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("VISITANT_RECOGNITION__EMBEDDER", "other")
    refused = cli("scan", clip)
    assert refused.returncode == 1
    assert "visitant train --embedder other" in refused.stderr

    others = [folder for folder in unseen_people(data, 4, 61) if folder.name != "Alejandro_Toledo"]
    trained = cli("train", "--embedder", "other", copy_people(others, tmp_path / "faces", 4))
    assert trained.returncode == 0, trained.stderr
    events = [json.loads(line) for line in cli("scan", clip).stdout.splitlines()]
    assert {event["person"]["name"] for event in events if event["person"]} == {"Alejandro Toledo"}


def test_training_on_too_few_people_is_refused(cli, data, tmp_path):
    result = cli("train", copy_people(unseen_people(data, 3, 2), tmp_path / "faces", 3))
    assert result.returncode == 1
    assert "at least 20 people" in result.stderr


def test_evaluate_reports_on_a_users_own_small_folder(cli, data, tmp_path):
    people = [folder for folder in unseen_people(data, 2, 300) if (data / "tracks" / folder.name).is_dir()][
        :4
    ]
    copy_people(people, tmp_path / "own" / "stills", 3)
    for person in people:
        video = min((data / "tracks" / person.name).iterdir())
        copy_people([video], tmp_path / "own" / "tracks" / person.name, 3)
    result = cli("evaluate", tmp_path / "own", "--out", tmp_path / "out", "--rounds", 1)
    assert result.returncode == 0, result.stderr
    sections = json.loads((tmp_path / "out" / "report.json").read_text())["sections"]
    assert sections["open-set"][0]["rows"][0]["enrolled: named right"]["percent"] >= 50
    assert len(sections["closed-set"][0]["rows"]) == 20
    assert "<svg" in (tmp_path / "out" / "report.html").read_text()


def test_bench_reports_every_contender_and_what_it_recognised(cli, data, tmp_path):
    cli("enroll", copy_people([data / "stills" / "Alejandro_Toledo"], tmp_path / "home", 3))
    result = cli("bench", data / "clips" / "Alejandro_Toledo" / "3.mp4", "--json", "--cameras", 2)
    assert result.returncode == 0, result.stderr
    contenders = json.loads(result.stdout)["contenders"]
    assert "frames" in contenders.pop("decoding alone")["recognised"]
    assert len(contenders) == 4
    assert all("named Alejandro Toledo" in each["recognised"] for each in contenders.values())
