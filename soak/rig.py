"""What both soaks have: an agent with one person enrolled, a broker, a subscriber and the checks."""

import os
import subprocess
import sys
from contextlib import ExitStack

import yaml

from soak.ledger import Ledger
from soak.usage import Usage
from tests.support.agent import RunningAgent
from tests.support.mosquitto import Listener, Mosquitto
from tests.support.waiting import until
from visitant.demo.video import HOPPER


class Rig(ExitStack):
    def __init__(self, folder):
        super().__init__()
        folder.mkdir(parents=True)
        self.folder = folder
        self.problems = []

    def start(self, state, cameras, prelude):
        self.state = state
        self.broker = self.enter_context(Mosquitto(self.folder))
        self.ledger = Ledger(self.folder / "produced")
        self.listener = Listener(self.broker.port)
        self.listener.messages = self.ledger
        self.enter_context(self.listener)

        config = self.folder / "visitant.yaml"
        config.write_text(yaml.safe_dump({"state": str(state), "mqtt": self.broker.url, "cameras": cameras}))
        os.environ["VISITANT_CONFIG"] = str(config)
        self.command("enroll", "--name", "Grace Hopper", HOPPER.photo)
        prelude = f"import soak.ledger; soak.ledger.note_events_in({str(self.ledger.folder)!r})\n{prelude}"
        self.agent = self.enter_context(RunningAgent(self.folder, prelude=prelude))
        self.agent.says("is at http")
        self.usage = Usage(self.agent.pid, self.folder / "usage.csv")

    def command(self, *arguments):
        command = [sys.executable, "-m", "visitant", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, input="y\n", timeout=120)
        self.expect(done.returncode == 0, f"{arguments[0]} failed: {done.stderr}")

    def expect(self, condition, problem):
        if not condition:
            print(f"problem: {problem}", flush=True)
            self.problems.append(problem)

    def finish(self):
        """Stops the agent, and returns all that went wrong."""
        until(lambda: self.agent.metric("outbox_events") == 0, "the outbox to empty")
        self.expect(self.agent.metric("visits_dropped_total") == 0, "visits were dropped")
        self.expect(self.agent.stop() == 0, "the agent did not stop cleanly")
        self.listener.publish("soak/done", "")
        until(lambda: self.ledger.last_topic == "soak/done", "the subscriber to catch up")
        self.expect("Traceback" not in self.agent.output, "the agent logged a traceback")
        return self.problems + self.ledger.review()
