"""The agent as a process."""

import asyncio
import signal

from visitant.config.settings import Settings
from visitant.heap import return_free_memory, share_one_heap
from visitant.service.agent import Agent
from visitant.service.resources import Resources, open_resources
from visitant.service.systemd import keep_systemd_informed


async def serve(resources: Resources) -> None:
    """Runs an agent that stops cleanly on SIGTERM and Ctrl-C."""
    agent = Agent(resources)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, agent.stop)
    informing = asyncio.create_task(keep_systemd_informed(agent.health, started=lambda: agent.started))
    try:
        await agent.run()
    finally:
        informing.cancel()


def run_agent(settings: Settings) -> None:
    share_one_heap()
    with open_resources(settings) as resources:
        return_free_memory()  # loading the models frees about 35 MB
        asyncio.run(serve(resources))
