"""The alert rules under promtool, and the dashboard on a real Prometheus that scrapes a real agent."""

import json
import math
import re
import shutil
from pathlib import Path

import httpx
import yaml

from tests.deploy.files import DEPLOY, output
from tests.fleet.scenery import doorway
from tests.support.agent import RunningAgent
from tests.support.mosquitto import Mosquitto
from tests.support.needs import free_port, program
from tests.support.process import Process
from tests.support.waiting import DEADLINE, until

DASHBOARD = json.loads((DEPLOY / "grafana" / "visitant.json").read_text())
RULES = yaml.safe_load((DEPLOY / "prometheus" / "alerts.yaml").read_text())["groups"][0]["rules"]
ALERT_TESTS = Path(__file__).with_name("alerts.yaml")
VARIABLES = {"$instance": ".+", "$camera": "door", "$__rate_interval": "1m", "$__range": "1h"}


def test_each_alert_fires_when_it_should_and_only_then():
    output("promtool", "test", "rules", ALERT_TESTS)
    cases = [
        case for test in yaml.safe_load(ALERT_TESTS.read_text())["tests"] for case in test["alert_rule_test"]
    ]
    for firing in (True, False):
        covered = {case["alertname"] for case in cases if ("exp_alerts" in case) == firing}
        assert covered == {rule["alert"] for rule in RULES}


class Prometheus(Process):
    """With the deployed configuration, but one target on loopback that it scrapes more often."""

    def __init__(self, folder, target):
        folder, port = shutil.copytree(DEPLOY / "prometheus", folder / "prometheus"), free_port()
        (folder / "targets.yaml").write_text(yaml.safe_dump([{"targets": [target]}]))
        config = folder / "prometheus.yaml"
        config.write_text(config.read_text().replace("15s", "1s"))
        command = [program("prometheus"), f"--config.file={config}", f"--web.listen-address=127.0.0.1:{port}"]
        super().__init__([*command, f"--storage.tsdb.path={folder / 'data'}"], folder / "log", port)

    def answers(self, query):
        """Whether it gives a number."""
        for name, value in VARIABLES.items():
            query = query.replace(name, value)
        url = f"http://127.0.0.1:{self.port}/api/v1/query"
        response = httpx.get(url, params={"query": query}, timeout=DEADLINE, trust_env=False)
        if response.status_code == 503:  # still starting
            return False
        assert response.status_code == 200, f"{query}: {response.text}"
        return any(math.isfinite(float(each["value"][1])) for each in response.json()["data"]["result"])


def test_every_panel_and_every_alert_has_data(cli, tmp_path):
    queries = {target["expr"] for panel in DASHBOARD["panels"] for target in panel.get("targets", ())}
    assert all(panel.get("targets") or panel["type"] == "row" for panel in DASHBOARD["panels"])
    for variable in DASHBOARD["templating"]["list"][1:]:
        queries.add(re.fullmatch(r"label_values\((.*), \w+\)", variable["query"])[1])
    queries |= {name for rule in RULES for name in re.findall(r"visitant_\w+", rule["expr"])}

    with (
        Mosquitto(tmp_path) as broker,
        RunningAgent(tmp_path, doorway(tmp_path, visits=20), "--mqtt", broker.url) as agent,
        Prometheus(tmp_path, f"127.0.0.1:{agent.port}") as prometheus,
    ):

        def all_answered():
            queries.difference_update([query for query in queries if prometheus.answers(query)])
            return not queries

        until(all_answered, lambda: f"data from {queries}")
