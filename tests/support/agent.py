"""The real `visitant run`, on the test's own state."""

import sys

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.needs import free_port
from tests.support.process import Process
from tests.support.waiting import DEADLINE

WEBRTC_ON_LOOPBACK = "import aioice.ice; aioice.ice.get_host_addresses = lambda **_: ['127.0.0.1']"
"""A prelude. aiortc offers no loopback address of its own."""


class RunningAgent(Process):
    """Needs the `cli` fixture, which points VISITANT_MODELS at the models. Its id is `box`.

    `prelude` is Python that runs first in its process, to inject a fault or shorten a timeout.
    """

    def __init__(self, folder, *arguments, prelude=""):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        code = f"import os; os.environ.setdefault('VISITANT_AGENT', 'box')\n{prelude}\n"
        code += "from visitant.cli.app import main; main()"
        command = [sys.executable, "-c", code, "run", "--listen", f"127.0.0.1:{port}", *arguments]
        super().__init__(command, folder / f"agent-{port}.log", port)

    def get(self, path, token=None):
        return self.request("GET", path, token)

    def request(self, method, path, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.request(method, self.url + path, headers=headers, timeout=DEADLINE, trust_env=False)

    def metric(self, name, **labels):
        """The sum of the samples of visitant_<name> that have these labels."""
        return self.metrics()(name, **labels)

    def metrics(self):
        """A function like `metric` that answers from one scrape, made now."""
        families = text_string_to_metric_families(self.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]

        def metric(name, **labels):
            named = [sample for sample in samples if sample.name == f"visitant_{name}"]
            values = [sample.value for sample in named if labels.items() <= sample.labels.items()]
            assert values, f"no metric {name} with {labels}"
            return sum(values)

        return metric
