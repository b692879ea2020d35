"""Prometheus metrics of recognition. No name or label holds a person's name or id."""

from contextlib import AbstractContextManager
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics

from visitant.events import Event, Verdict
from visitant.visits.observer import Look, Observer, Outcome, Stage

disable_created_metrics()  # type: ignore[no-untyped-call]

_STAGE_BUCKETS = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
_DECISION_BUCKETS = (0.1, 0.25, 0.5, 1, 2, 5, 10, 30)
_CONFIDENCE_BUCKETS = (0.5, 0.8, 0.9, 0.95, 0.99, 0.999)
_TENTHS = tuple(tenth / 10 for tenth in range(1, 11))


class RecognitionMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, namespace="visitant", registry=registry)

        def histogram(name: str, text: str, label: str, buckets: tuple[float, ...]) -> Histogram:
            return Histogram(name, text, [label], namespace="visitant", registry=registry, buckets=buckets)

        self.stages = histogram("stage_seconds", "Time in each stage.", "stage", _STAGE_BUCKETS)
        self.gate = counter("gate", "Faces kept as evidence, or why not.", "camera", "outcome")
        self.iconicity = histogram("iconicity", "Iconicity of the faces embedded.", "camera", _TENTHS)
        self.visits = counter("visits", "Visits that ended, by their last verdict.", "camera", "verdict")
        self._revisions = counter("revisions", "Verdicts that were overturned.", "camera")
        self._decision = histogram(
            "decision_seconds", "From a face's appearance to its verdict.", "camera", _DECISION_BUCKETS
        )
        self._confidence = histogram("confidence", "Confidence when decided.", "verdict", _CONFIDENCE_BUCKETS)
        for verdict in "known", "stranger":
            self._confidence.labels(verdict)

    def observer(self, camera: str) -> Observer:
        for verdict in get_args(Verdict):  # a series must exist at 0 for its first increase to show
            self.visits.labels(camera, verdict)
        self._revisions.labels(camera)
        self._decision.labels(camera)
        return _CameraObserver(self, camera)

    def count(self, events: list[Event]) -> None:
        for event in events:
            if event.type == "decided" and event.confidence is not None:
                self._decision.labels(event.camera).observe(
                    max(0, (event.time - event.since).total_seconds())
                )
                self._confidence.labels(event.verdict).observe(event.confidence)
            elif event.type == "revised":
                self._revisions.labels(event.camera).inc()
            elif event.type == "ended":
                self.visits.labels(event.camera, event.verdict).inc()


class _CameraObserver(Observer):
    def __init__(self, metrics: RecognitionMetrics, camera: str) -> None:
        self._stages = {stage: metrics.stages.labels(stage) for stage in get_args(Stage)}
        self._outcomes = {outcome: metrics.gate.labels(camera, outcome) for outcome in get_args(Outcome)}
        self._iconicity = metrics.iconicity.labels(camera)

    def stage(self, stage: Stage) -> AbstractContextManager[object]:
        return self._stages[stage].time()

    def gated(self, outcome: Outcome) -> None:
        self._outcomes[outcome].inc()

    def looked(self, look: Look) -> None:
        self._iconicity.observe(look.iconicity)
