"""The events that a subscriber received, against those that the pipelines produced."""

import json
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from visitant.events import iso
from visitant.visits.pipeline import Pipeline

_WHOLE_VISIT = re.compile(r"started (decided (revised )*)?ended ")


def note_events_in(folder):
    """Runs in the agent: each event is written down as it leaves its pipeline, before the journal sees it."""
    notes = (Path(folder) / str(os.getpid())).open("ab", buffering=0)

    def noting(method):
        def noted(*arguments):
            if events := method(*arguments):
                notes.write("".join(f"{e.camera} {e.id} {iso(e.time)}\n" for e in events).encode())
            return events

        return noted

    Pipeline.process, Pipeline.close = noting(Pipeline.process), noting(Pipeline.close)


class Ledger:
    """Takes the place of a Listener's list of messages, and keeps only what the checks need."""

    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self.killed = set()
        """Process ids."""
        self.last_topic = None
        self.verdicts = Counter()
        self._times = {}
        self._seqs = defaultdict(list)
        self._visits = defaultdict(str)
        self._ended_at_start = set()
        self._repeats = self._late = 0

    def append(self, message):
        if message.topic.endswith("/event"):
            self._receive(json.loads(message.payload))
        self.last_topic = message.topic

    def _receive(self, event):
        if event["id"] in self._times:
            self._repeats += 1
            return
        self._times[event["id"]] = event["time"]
        self._seqs[event["camera"]].append(event["seq"])
        self._visits[event["visit"]] += event["type"] + " "
        self._late += event["late"]
        if event["type"] == "ended":
            self.verdicts[event["verdict"]] += 1
        if event.get("reason") == "agent_stopped":
            self._ended_at_start.add(event["id"])

    def review(self):
        produced, cut_off = self._produced()
        added = self._times.keys() - produced.keys()
        print(
            f"{len(self._visits):,} visits {dict(self.verdicts)} on {len(self._seqs)} cameras\n"
            f"{len(produced):,} events produced, {cut_off} more cut off by a kill before their commit, "
            f"{len(added)} endings added after one\n"
            f"{len(self._times):,} received, {self._late} of them late, and {self._repeats} repeats"
        )
        counts = {
            "events were lost or have another time": sum(
                self._times.get(k) != v for k, v in produced.items()
            ),
            "events came from no pipeline": len(added - self._ended_at_start),
            "cameras have a seq missing or out of order": sum(
                seqs != list(range(1, len(seqs) + 1)) for seqs in self._seqs.values()
            ),
            "visits are not whole": sum(not _WHOLE_VISIT.fullmatch(each) for each in self._visits.values()),
        }
        problems = [f"{count} {what}" for what, count in counts.items() if count]
        return problems if produced else ["no events were produced"]

    def _produced(self):
        """Times by id, less the last of a killed agent's events that never arrived, and their count."""
        produced, cut_off = {}, 0
        for notes in self.folder.iterdir():
            by_camera = defaultdict(list)
            for camera, *event in map(str.split, notes.read_text().splitlines()):
                by_camera[camera].append(event)
            for events in by_camera.values():
                while int(notes.name) in self.killed and events and events[-1][0] not in self._times:
                    events.pop()
                    cut_off += 1
                produced.update(events)
        return produced, cut_off
