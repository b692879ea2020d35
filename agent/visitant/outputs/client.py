"""Connections to the broker, for the publisher and for subscribers."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Awaitable, Callable

import aiomqtt

from visitant.config.mqtt import Mqtt
from visitant.outputs.condition import Condition

RETRY_SECONDS = 1.0
TIMEOUT = 5.0
CAUSES = ("unreachable", "login", "tls", "stalled", "closed")

_quiet = logging.getLogger(f"{__name__}.paho")
_quiet.setLevel(logging.CRITICAL)  # it would repeat at every retry what the condition logs once


def explain(error: BaseException) -> tuple[str, str]:
    """A message, and one of CAUSES."""
    if isinstance(error, aiomqtt.exceptions.MqttConnectError):
        return f"it refused the connection; check the user name and password ({error})", "login"
    if "SSL" in str(error):
        return f"no trusted TLS connection; check the port, and mqtt.ca_file ({error})", "tls"
    if str(error) == "Operation timed out":
        return "it does not answer; check that it is an MQTT broker, and whether it wants mqtts://", "stalled"
    if isinstance(error, aiomqtt.MqttCodeError) or "Disconnected" in str(error):
        return "the connection was lost", "closed"
    return f"cannot connect; check the address and that it is running ({error})", "unreachable"


def broker_condition(mqtt: Mqtt) -> Condition:
    return Condition(f"broker {mqtt.broker}", up=False)


def client_for(mqtt: Mqtt, identifier: str | None = None, will: aiomqtt.Will | None = None) -> aiomqtt.Client:
    broker = mqtt.broker
    return aiomqtt.Client(
        broker.host,
        broker.port or 0,
        username=broker.username or None,
        password=broker.password or None,
        tls_context=ssl.create_default_context(cafile=mqtt.ca_file) if broker.scheme == "mqtts" else None,
        identifier=identifier,
        will=will,
        timeout=TIMEOUT,
        keepalive=15,
        socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        logger=_quiet,
    )


async def stay_connected(session: Callable[[], Awaitable[None]], condition: Condition) -> None:
    """Runs `session` again whenever its connection fails, until it returns."""
    while True:
        try:
            await session()
            break
        except* aiomqtt.MqttError as errors:
            condition.failed(*explain(errors.exceptions[0]))
        await asyncio.sleep(RETRY_SECONDS)
