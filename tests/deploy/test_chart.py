"""The Helm chart, rendered and checked against Kubernetes' schemas and the agent's own settings."""

import base64

import pytest
import yaml

from tests.deploy.files import DEPLOY, attempt, image_environment, output, settings_under

CHART = (DEPLOY / "helm" / "visitant", "--values", DEPLOY / "helm" / "example.yaml")


def render(*options):
    documents = yaml.safe_load_all(output("helm", "template", "site", *CHART, *options))
    return {(each["kind"], each["metadata"]["name"]): each for each in documents if each}


def pod(objects, group):
    return objects["StatefulSet", f"site-{group}"]["spec"]["template"]


def test_the_chart_meets_the_schemas_with_every_option_set(tmp_path):
    output("helm", "lint", "--strict", *CHART)
    options = "image.pullSecrets[0]=pull,groups.yard.runtimeClassName=nvidia,groups.yard.nodeSelector.site=a,"
    options += "groups.yard.tolerations[0].operator=Exists,defaults.storageClassName=fast"
    objects = render("--set", options + ",podMonitor.enabled=false")
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(objects.values()))
    assert (
        output("kubernetes-validate", "--strict", tmp_path / "all.yaml").count("passed") == len(objects) == 5
    )
    assert pod(objects, "yard")["spec"]["nodeSelector"] == {"site": "a"}
    assert "nodeSelector" not in pod(objects, "hall")["spec"]


def test_an_agent_reads_its_own_cameras_and_the_secrets(tmp_path, monkeypatch):
    objects = render()
    settings_file = base64.b64decode(objects["Secret", "site-hall-settings"]["data"]["visitant.yaml"])
    (tmp_path / "visitant.yaml").write_bytes(settings_file)
    for key in ("database", "mqtt", "front-door"):
        (tmp_path / key).write_text(f"{key} secret")
    variables = {each["name"]: each["value"] for each in pod(objects, "hall")["spec"]["containers"][0]["env"]}
    settings = settings_under(image_environment() | variables, {"/etc/visitant": tmp_path}, monkeypatch)
    assert (settings.agent, settings.history.days, str(settings.state)) == ("site-hall", 14, "/data/state")
    assert [(each.id, each.source.password) for each in settings.cameras] == [
        ("front-door", "front-door secret")
    ]
    assert (settings.mqtt.broker.host, settings.mqtt.broker.password) == ("broker.example", "mqtt secret")
    assert settings.database.get_secret_value() == "database secret"


def test_only_a_gpu_group_gets_a_gpu_and_the_monitor_passes_that_on():
    objects = render("--set", "groups.zone.cameras[0].id=z,groups.zone.cameras[0].url=rtsp://z/")
    monitor = objects["PodMonitor", "site"]["spec"]
    for group, gpu in (("hall", False), ("yard", True), ("zone", False)):
        labels, [container] = (
            pod(objects, group)["metadata"]["labels"],
            pod(objects, group)["spec"]["containers"],
        )
        assert container["image"].endswith("-cuda") == gpu
        assert container["resources"].get("limits") == ({"nvidia.com/gpu": 1} if gpu else None)
        assert monitor["selector"]["matchLabels"].items() <= labels.items()
        assert [labels[name] for name in monitor["podTargetLabels"]] == [str(gpu).lower()]
        assert labels[monitor["jobLabel"]] == "visitant"


def test_changing_a_groups_cameras_restarts_only_its_agent():
    before, after = render(), render("--set", "groups.hall.cameras[0].rotation=90")
    assert pod(before, "hall") != pod(after, "hall")
    assert pod(before, "yard") == pod(after, "yard")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("settings.mqtt.url=", "url"),
        ("settings.mqtt=null", "mqtt"),
        ("settings.agent=one", "remove settings.agent"),
        ("groups.hall.cameras[0].id=gate", "gate is used twice"),
        ("groups.hall.gpus=true", "gpus"),
        (f"groups.{'a' * 50}.cameras[0].id=a,groups.{'a' * 50}.cameras[0].url=a", "at most 52"),
    ],
)
def test_a_mistake_is_refused(mistake, message):
    result = attempt("helm", "template", "site", *CHART, "--set", mistake)
    assert result.returncode and message in result.stderr, result.stderr
