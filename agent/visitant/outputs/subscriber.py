"""Events as a subscriber gets them, for `watch` and `demo`."""

import asyncio
import logging
from collections.abc import Callable

from pydantic import ValidationError

from visitant.config.mqtt import Mqtt
from visitant.events import Event
from visitant.outputs.client import broker_condition, client_for, stay_connected
from visitant.outputs.topics import Topics

log = logging.getLogger(__name__)


class Subscriber:
    def __init__(self, mqtt: Mqtt, on_event: Callable[[Event], None]) -> None:
        self.subscribed = asyncio.Event()
        self._broker = broker_condition(mqtt)
        self._mqtt = mqtt
        self._on_event = on_event

    async def run(self) -> None:
        """Reconnects until it is cancelled."""
        await stay_connected(self._session, self._broker)

    async def _session(self) -> None:
        async with client_for(self._mqtt) as client:
            await client.subscribe(Topics(self._mqtt.prefix).event("+"), qos=1)
            self._broker.worked()
            self.subscribed.set()
            async for message in client.messages:
                try:
                    event = Event.model_validate_json(message.payload)
                except ValidationError:
                    log.warning("skipped a message that is no known event, on %r", message.topic.value)
                else:
                    self._on_event(event)
