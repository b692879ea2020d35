"""Greets the people whom Visitant recognises. Usage: python subscriber.py [HOST [PORT]]"""

import asyncio
import json
import sys
from collections import deque

import aiomqtt


async def main(host: str = "127.0.0.1", port: str = "1883") -> None:
    handled: deque[str] = deque(maxlen=1000)
    async with aiomqtt.Client(host, int(port)) as client:
        await client.subscribe("visitant/camera/+/event", qos=1)
        print("Listening", flush=True)
        async for message in client.messages:
            event = json.loads(message.payload)
            if event["id"] in handled or event["late"]:  # a repeat, or a backlog after an outage
                continue
            handled.append(event["id"])
            if event["type"] in ("decided", "revised") and event["verdict"] == "known":
                print(f"Hello, {event['person']['name']}, at {event['camera']}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
