"""The broker. The check has a client id of its own and publishes nothing, so it disturbs no agent."""

import asyncio
import socket
from contextlib import suppress

import aiomqtt

from visitant.config.settings import Settings
from visitant.doctor.agent import Neighbour
from visitant.errors import VisitantError
from visitant.outputs.client import client_for, explain
from visitant.outputs.topics import Topics

_RETAINED_WITHIN = 1.0


def check_broker(settings: Settings, neighbour: Neighbour) -> str:
    broker = settings.mqtt.broker
    if settings.mqtt.url is None and not neighbour.running:
        return _check_embedded(settings.mqtt.embedded_port)
    try:
        status = asyncio.run(_agent_status(settings))
    except aiomqtt.MqttError as error:
        raise VisitantError(f"{broker}: {explain(error)[0]}") from None
    if status == b"online" and not neighbour.running:
        raise VisitantError(
            f"{broker} says that an agent named {settings.agent} is online already, and two of one name "
            "disconnect each other; set `agent` to another name"
        )
    return f"{broker} accepts the connection"


def _check_embedded(port: int) -> str:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise VisitantError(
            f"port {port} is not free for the embedded broker; use the broker that is there with "
            f"--mqtt mqtt://127.0.0.1:{port}, or set mqtt.embedded_port"
        ) from None
    return f"the embedded one can listen on 127.0.0.1:{port}"


async def _agent_status(settings: Settings) -> bytes | None:
    async with client_for(settings.mqtt) as client:
        await client.subscribe(Topics(settings.mqtt.prefix).status(settings.agent))
        with suppress(TimeoutError):
            return (await asyncio.wait_for(anext(client.messages), _RETAINED_WITHIN)).payload
    return None
