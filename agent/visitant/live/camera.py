"""One camera, as the console sees it."""

from visitant.config.camera import Camera
from visitant.engine import Engine
from visitant.live.tap import AlsoLooking, Tap
from visitant.live.traces import Traces
from visitant.sources.status import CameraStatus
from visitant.visits.observer import Observer


class LiveCamera:
    def __init__(self, settings: Camera, engine: Engine, observer: Observer) -> None:
        self.settings = settings
        self.status = CameraStatus()
        self.traces = Traces()
        self.tap = Tap(engine.pipeline(settings.id, settings, AlsoLooking(observer, self.traces.looked)))
