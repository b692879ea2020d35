"""Wires the parts together, and starts and stops them in order."""

import asyncio
import logging
import sys
from collections.abc import Callable, Collection
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, cast

from prometheus_client import CollectorRegistry, ProcessCollector

from visitant.errors import VisitantError
from visitant.live.camera import LiveCamera
from visitant.outputs.collector import ServiceCollector
from visitant.outputs.home_assistant import HomeAssistant
from visitant.outputs.metrics import RecognitionMetrics
from visitant.outputs.publisher import Publisher
from visitant.service.cameras import Cameras
from visitant.service.chore import Chore, from_any_thread
from visitant.service.gallery import POLL_SECONDS, GalleryKeeper
from visitant.service.health import Health
from visitant.service.history import HistoryKeeper
from visitant.service.live import Live
from visitant.service.pauses import Pauses
from visitant.service.recorder import Recorder
from visitant.service.resources import Resources
from visitant.sources.watcher import Watcher
from visitant.store.faults import StoreError
from visitant.visits.pipeline import Pipeline
from visitant.web.app import create_app
from visitant.web.links import console_url, login_link, note_address
from visitant.web.server import serving
from visitant.web.site import Site

log = logging.getLogger(__name__)

FAREWELL_SECONDS = 3.0
"""How long a stopping agent waits for the broker and the records. What is left goes at the next start."""


class Agent:
    """Create it on the loop that will run it."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        settings, journal, engine = resources.settings, resources.journal, resources.engine
        self.started = False
        self._stopping = asyncio.Event()
        registry = CollectorRegistry()
        metrics = RecognitionMetrics(registry)
        cameras = {each.id: LiveCamera(each, engine, metrics.observer(each.id)) for each in settings.cameras}
        statuses = {name: camera.status for name, camera in cameras.items()}
        paused = Pauses(settings.state)
        self._live = Live(cameras, journal.forgetting)
        self._gallery = GalleryKeeper(resources.records, engine, journal)
        self._history = HistoryKeeper(settings.history, resources.records, journal, self._live.picture)
        self._history_writer = Chore("history", lambda: asyncio.to_thread(self._history.catch_up))
        gallery_reader = Chore("gallery", self._refresh_gallery, POLL_SECONDS)

        self.recorder = Recorder(journal)
        watchers = [
            partial(self._watcher, camera, from_any_thread(self._status_changed))
            for camera in cameras.values()
        ]
        self.cameras = Cameras(watchers, paused, self._status_changed)
        home_assistant = HomeAssistant(
            settings,
            journal.forgetting,
            lambda: engine.gallery.members,
            self._live.picture,
            self.cameras.pause,
        )
        self.publisher = Publisher(settings, journal, statuses, paused, home_assistant)
        self.health = Health(statuses, self.recorder, self.publisher.broker)
        self.recorder.listeners += [
            self._live.announce,
            lambda _: self.publisher.wake(),
            lambda _: self._history_writer.wake(),
            metrics.count,
        ]
        self._chores = [
            self.recorder.chore,
            self._history_writer,
            gallery_reader,
            Chore("expiry", self._expire, self._history.expiry_interval),
        ]
        conditions = [chore.condition for chore in self._chores]
        registry.register(ServiceCollector(engine, statuses, journal, self.publisher, conditions))
        ProcessCollector(namespace="visitant", registry=registry)
        site = Site(
            settings=settings,
            records=resources.records,
            engine=engine,
            cameras=cameras,
            feed=self._live.feed,
            captures=self._live.captures,
            paused=paused,
            pause=self.cameras.pause,
            enrolled=lambda: self._gallery.enrolled,
            refresh=gallery_reader.once,
            problems=self.health.unready,
        )
        self.app = create_app(self.health, registry, site)

    def stop(self) -> None:
        self._stopping.set()

    async def run(self) -> None:
        """Until `stop`, or until all cameras are files that have ended and the broker has their events."""
        settings = self._resources.settings
        async with AsyncExitStack() as stack:
            if settings.mqtt.url is None:
                from visitant.outputs.broker import embedded_broker  # amqtt is slow to import

                await stack.enter_async_context(embedded_broker(settings.mqtt.embedded_port))
            await self._refresh_gallery()
            if ended := await asyncio.to_thread(self._resources.journal.end_open_visits):
                log.info("ended %d visits that the last run left open", len(ended))
                self._live.announce(ended)
            await stack.enter_async_context(serving(self.app, self._resources.listener))
            stack.callback(self._live.feed.close)
            log.info(
                "agent %s is at http://%s, on %s",
                settings.agent,
                settings.listen,
                self._resources.engine.device,
            )
            await asyncio.to_thread(self._invite)
            self.started = True
            await self._supervise()

    def _watcher(self, camera: LiveCamera, changed: Callable[[], None]) -> Watcher:
        return Watcher(
            camera.settings, cast(Pipeline, camera.tap), camera.status, self.recorder.submit, changed
        )

    def _status_changed(self) -> None:
        self.publisher.wake()

    def _invite(self) -> None:
        try:
            note_address(settings := self._resources.settings)
            if not settings.print_login_link:
                return
            link = login_link(self._resources.records, console_url(settings))
        except StoreError as error:
            log.warning("no login link could be made. %s", error)
        else:
            print(
                f"Open the console (this link works once; `visitant login` makes another):\n  {link}",
                file=sys.stderr,
            )

    async def _supervise(self) -> None:
        stopping = asyncio.create_task(self._stopping.wait())
        watching = asyncio.create_task(self.cameras.run())
        publishing = asyncio.create_task(self.publisher.run())
        endless = [
            asyncio.create_task(each)
            for each in (self.health.watch(), self._live.run(), *(c.run() for c in self._chores))
        ]
        try:
            try:
                await _first_of([stopping, watching, publishing, *endless])
            finally:
                await self._wind_down(publishing)
            if not stopping.done():
                await _first_of([stopping, publishing, *endless])
                self.cameras.check_files()
        finally:
            tasks = [stopping, watching, publishing, *endless]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _wind_down(self, publishing: asyncio.Task[None]) -> None:
        await self.cameras.stop()
        stored = await self.recorder.close()
        self.publisher.finish()
        farewells = [asyncio.create_task(self._history_writer.once()), publishing]
        await asyncio.wait(farewells, timeout=FAREWELL_SECONDS)
        if waiting := self._resources.journal.outbox.depth:
            log.info("%d events are in the outbox, and go when the broker can be reached", waiting)
        if not stored:
            raise VisitantError("the last events could not be stored, because the journal cannot be written")

    async def _refresh_gallery(self) -> None:
        if await asyncio.to_thread(self._gallery.refresh):
            self._live.tidy()
            self.publisher.review()

    async def _expire(self) -> None:
        self.publisher.review()
        await asyncio.to_thread(self._history.expire)


async def _first_of(tasks: Collection[asyncio.Task[Any]]) -> None:
    """Waits for any one to end, and raises what it raised."""
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in done:
        task.result()
