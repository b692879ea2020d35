"""Prometheus metrics of the service, read from its parts at each scrape so that frames pay nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from visitant.engine import Engine
from visitant.outputs.client import CAUSES
from visitant.outputs.condition import Condition
from visitant.outputs.publisher import Publisher
from visitant.sources.faults import Cause
from visitant.sources.status import CameraStatus
from visitant.store.journal import Journal


def _family(name: str, text: str, labels: str, values: Mapping[str, float] | float) -> Metric:
    """A counter if the name ends in _total. Several labels, or their values, are separated by spaces."""
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"visitant_{name}", text, labels=labels.split())
    for key, value in values.items() if isinstance(values, Mapping) else [("", values)]:
        family.add_metric(key.split(), float(value))
    return family


@dataclass(frozen=True, eq=False)
class ServiceCollector(Collector):
    engine: Engine
    cameras: Mapping[str, CameraStatus]
    journal: Journal
    publisher: Publisher
    stores: Sequence[Condition]

    def collect(self) -> Iterator[Metric]:
        yield _family("device", "1 for the device that the models run on.", "device", {self.engine.device: 1})
        yield _family("people", "People in the gallery.", "", len(self.engine.gallery))
        yield from self._cameras()
        yield from self._delivery()

    def _cameras(self) -> Iterator[Metric]:
        cameras = self.cameras.items()
        for name, text, field in (
            ("camera_up", "1 while video arrives.", "online"),
            ("camera_lag_seconds", "How long the latest frame waited.", "lag"),
            ("frames_read_total", "Frames received.", "read"),
            ("frames_analysed_total", "Frames that the pipeline looked at.", "analysed"),
        ):
            yield _family(name, text, "camera", {camera: getattr(s, field) for camera, s in cameras})
        reasons = ("unanalysed", "undecoded", "corrupt")
        dropped = {f"{camera} {reason}": getattr(s, reason) for camera, s in cameras for reason in reasons}
        yield _family("frames_dropped_total", "Frames lost to overload or damage.", "camera reason", dropped)
        faults = {f"{camera} {cause}": s.faults[cause] for camera, s in cameras for cause in get_args(Cause)}
        yield _family("camera_faults_total", "Connections that failed or were lost.", "camera cause", faults)

    def _delivery(self) -> Iterator[Metric]:
        outbox, broker, stores = self.journal.outbox, self.publisher.broker, self.stores
        yield _family("outbox_events", "Events waiting for the broker.", "", outbox.depth)
        yield _family("events_published_total", "Events that the broker took.", "", self.publisher.published)
        dropped = {"outbox": outbox.dropped_visits, "history": self.journal.visits.dropped}
        yield _family("visits_dropped_total", "Visits dropped from a full queue.", "queue", dropped)
        yield _family("broker_up", "1 while connected to the broker.", "", broker.up)
        faults = {cause: broker.faults[cause] for cause in CAUSES}
        yield _family("broker_faults_total", "Connections that failed or were lost.", "cause", faults)
        yield _family("store_up", "1 while it can be used.", "store", {s.name: s.up for s in stores})
        faults = {store.name: store.faults.total() for store in stores}
        yield _family("store_faults_total", "Attempts to use it that failed.", "store", faults)
