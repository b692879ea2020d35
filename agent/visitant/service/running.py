"""The agent as a process."""

import asyncio
import ctypes
import platform
import signal

from visitant.config.settings import Settings
from visitant.service.agent import Agent
from visitant.service.resources import Resources, open_resources
from visitant.service.systemd import keep_systemd_informed


async def serve(resources: Resources) -> None:
    """Runs an agent that stops cleanly on SIGTERM and Ctrl-C."""
    agent = Agent(resources)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, agent.stop)
    cameras = agent.cameras.threads.values()  # starting them is the last step of the agent's start
    informing = asyncio.create_task(
        keep_systemd_informed(agent.health, started=lambda: all(camera.ident for camera in cameras))
    )
    try:
        await agent.run()
    finally:
        informing.cancel()


def run_agent(settings: Settings) -> None:
    with open_resources(settings) as resources:
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)  # loading the models frees about 35 MB that glibc would keep
        asyncio.run(serve(resources))
