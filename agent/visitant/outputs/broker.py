"""The embedded broker, for users who have none. It is open to this machine alone, and stores nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from amqtt.broker import Broker
from amqtt.errors import BrokerError

from visitant.errors import VisitantError

FAREWELL_SECONDS = 0.25
"""amqtt acknowledges a message before passing it on, and drops at shutdown what it has not passed on."""


@asynccontextmanager
async def embedded_broker(port: int) -> AsyncIterator[None]:
    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    broker = Broker(
        {
            "listeners": {"default": {"type": "tcp", "bind": f"127.0.0.1:{port}"}},
            "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
        }
    )
    try:
        await broker.start()
    except BrokerError:
        raise VisitantError(
            f"the embedded broker cannot listen on port {port}. If a broker runs there, use it with "
            f"--mqtt mqtt://127.0.0.1:{port}; otherwise set mqtt.embedded_port to a free port"
        ) from None
    try:
        yield
    finally:
        await asyncio.sleep(FAREWELL_SECONDS)
        await broker.shutdown()
