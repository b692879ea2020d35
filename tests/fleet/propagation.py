"""Measures how soon a change reaches every agent: pytest -s tests/fleet/propagation.py"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.waiting import until
from visitant.demo.video import HOPPER

ROUNDS = 10
CHANGES = {1: ("enroll", "--name", "Grace", HOPPER.photo), 0: ("forget", "--yes", "Grace")}
"""By the number of people that they leave."""


def test_measure(agents, command_on, records):
    def seconds(people, command):
        before = records.revision()
        running = pool.submit(command_on, "hall", *command)
        until(lambda: records.revision() != before)
        committed = time.monotonic()
        for agent in agents.values():
            until(lambda agent=agent: agent.metric("people") == people)
        taken = time.monotonic() - committed
        running.result()
        return taken

    with ThreadPoolExecutor(1) as pool:
        rounds = [[seconds(*change) for change in CHANGES.items()] for _ in range(ROUNDS)]
    for command, times in zip(CHANGES.values(), zip(*rounds, strict=True), strict=True):
        print(f"\n{command[0]}: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")
