"""Tells systemd that the agent has started, and that it still works. The protocol is sd_notify(3)."""

import asyncio
import os
import socket
from collections.abc import Callable

from visitant.outputs.condition import Condition
from visitant.service.health import Health

REPORT_SECONDS = 1.0


def _report(health: Health) -> str:
    """A broker that is away shows in the status only: a restart would not bring it back."""
    lines = ["READY=1", f"STATUS={'; '.join(health.unready()) or 'working'}"]
    if not health.unhealthy():
        lines.append("WATCHDOG=1")
    return "\n".join(lines)


async def keep_systemd_informed(health: Health, started: Callable[[], bool]) -> None:
    """Runs on the agent's loop, so a blocked loop starves the watchdog too. Without systemd, returns."""
    if not (name := os.environ.get("NOTIFY_SOCKET")):
        return
    address = "\0" + name[1:] if name.startswith("@") else name
    condition = Condition("systemd's notification socket")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        sender.setblocking(False)
        while True:
            if started():
                try:
                    sender.sendto(_report(health).encode(), address)
                except OSError as error:
                    condition.failed(str(error))
                else:
                    condition.worked()
            await asyncio.sleep(REPORT_SECONDS)
