"""Sends the outbox to the broker, at least once and in order, and keeps the retained topics right."""

import asyncio
import itertools
import logging
from collections.abc import Container, Iterable, Mapping

import aiomqtt

from visitant.config.ids import short_hash
from visitant.config.settings import Settings
from visitant.delivery import wire_form
from visitant.events import Event
from visitant.outputs.client import RETRY_SECONDS, broker_condition, client_for, stay_connected
from visitant.outputs.home_assistant import HomeAssistant
from visitant.outputs.retained import Retained
from visitant.outputs.topics import Topics
from visitant.sources.status import CameraStatus
from visitant.store.faults import StoreError
from visitant.store.journal import Journal

log = logging.getLogger(__name__)

_IN_FLIGHT = 20


def _named_in(events: Iterable[Event]) -> set[str]:
    people = [(event.person, event.previous and event.previous.person) for event in events]
    return {person.id for pair in people for person in pair if person}


async def _publish(
    client: aiomqtt.Client, messages: Iterable[tuple[str, str | bytes]], *, retain: bool
) -> None:
    """Several at a time. Tasks start in the order given, and so the messages leave in it."""
    remaining = iter(messages)
    while batch := list(itertools.islice(remaining, _IN_FLIGHT)):
        await asyncio.gather(*(client.publish(topic, payload, 1, retain) for topic, payload in batch))


class Publisher:
    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        cameras: Mapping[str, CameraStatus],
        paused: Container[str],
        home_assistant: HomeAssistant,
    ) -> None:
        self.broker = broker_condition(settings.mqtt)
        self.published = 0
        self._settings = settings
        self._journal = journal
        self._cameras = cameras
        self._paused = paused
        self._home_assistant = home_assistant
        self._topics = Topics(settings.mqtt.prefix)
        self._work = asyncio.Event()
        self._heard: dict[str, bytes] = {}
        self._review = False
        self._finishing = False

    def wake(self) -> None:
        """The outbox or a camera's status has changed."""
        self._work.set()

    def review(self) -> None:
        """Someone was forgotten, or sightings may have expired."""
        self._review = True
        self._work.set()

    def finish(self) -> None:
        """Makes `run` return once everything has been sent."""
        self._finishing = True
        self._work.set()

    async def run(self) -> None:
        await stay_connected(self._session, self.broker)

    async def _session(self) -> None:
        settings = self._settings
        status = self._topics.status(settings.agent)
        retained = Retained(settings, self._journal, self._cameras, self._paused)
        # With a fixed identifier a new connection replaces a dead one, whose will then cannot come later.
        identifier = f"visitant-{settings.agent}-{short_hash(settings.mqtt.prefix)}"
        will = aiomqtt.Will(status, "offline", qos=1, retain=True)
        self._heard = {}
        self._home_assistant.connected()
        async with client_for(settings.mqtt, identifier, will) as client, asyncio.TaskGroup() as tasks:
            listening = tasks.create_task(self._listen(client))
            topics = [*retained.subscriptions, *self._home_assistant.subscriptions]
            await client.subscribe([(topic, 0) for topic in topics])
            # States first: `online` vouches for them, and a crash may have left them stale.
            await _publish(client, (await asyncio.to_thread(retained.camera_states)).items(), retain=True)
            await _publish(client, [(status, "online")], retain=True)
            self.broker.worked()
            self.review()
            await self._send_until_finished(client, retained)
            await _publish(client, [(status, "offline")], retain=True)
            listening.cancel()

    async def _listen(self, client: aiomqtt.Client) -> None:
        async for message in client.messages:
            topic = message.topic.value
            if not self._home_assistant.heard(topic, message.payload, message.retain):
                self._heard[topic] = message.payload
            # Answering live messages too could start an argument with another agent.
            if message.retain or topic == self._home_assistant.birth:
                self.review()

    async def _send_until_finished(self, client: aiomqtt.Client, retained: Retained) -> None:
        while self._work.is_set() or not self._finishing:
            await self._work.wait()
            self._work.clear()
            try:
                await self._send(client, retained)
            except StoreError as error:
                log.warning("publishing: %s", error)
                await asyncio.sleep(RETRY_SECONDS)
                self.review()

    async def _send(self, client: aiomqtt.Client, retained: Retained) -> None:
        batch = await asyncio.to_thread(self._journal.outbox.oldest, _IN_FLIGHT)
        events = batch.values()
        await _publish(client, ((self._topics.event(e.camera), wire_form(e)) for e in events), retain=False)
        if batch:
            self.published += len(batch)
            await asyncio.to_thread(self._journal.outbox.acknowledge, max(batch))
        if len(batch) == _IN_FLIGHT:
            self.wake()

        heard, people = self._heard, None if self._review else _named_in(events)
        self._heard, self._review = {}, False
        changes = await asyncio.to_thread(
            lambda: retained.heard(heard) | retained.last_seen(people) | retained.camera_states()
        )
        if people is None:
            await asyncio.to_thread(self._home_assistant.describe)
            changes = self._home_assistant.changes() | changes
        await _publish(client, changes.items(), retain=True)
        # Only now that the outbox has let go of them, so that none can fire an automation twice.
        await _publish(client, self._home_assistant.verdicts(events), retain=False)
