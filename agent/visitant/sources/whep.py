"""WebRTC cameras, through WHEP. aiortc decodes, so each chunk is already a frame."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

import av
import httpx
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from aiortc.exceptions import OperationError
from aiortc.mediastreams import MediaStreamError

from visitant.config.camera import Camera
from visitant.config.urls import Url
from visitant.sources.faults import SourceError
from visitant.sources.feed import FROZEN_AFTER, OPEN_TIMEOUT, Chunk, Feed
from visitant.sources.http import check_status, client_for, explained

_FIRST_FRAME_TIMEOUT = 70.0
"""A server may ignore the request for a keyframe, and some cameras send one a minute."""
_MAX_DELAY = 5.0
"""aiortc queues without bound what it has yet to decode, and only a new connection empties that queue."""
_NO_CODEC = "no video in common; WebRTC here takes VP8, or H.264 without B-frames"


class WhepFeed(Feed):
    def __init__(self, camera: Camera, url: Url) -> None:
        super().__init__(camera)
        self._http = client_for(
            camera,
            auth=(url.username, url.password) if url.username else None,
            headers={"Authorization": f"Bearer {url.password}"} if url.password and not url.username else {},
            timeout=OPEN_TIMEOUT,
        )
        self._session: httpx.URL | None = None
        self._runner = asyncio.Runner()
        self._peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))  # the default asks a public server
        endpoint = replace(url, scheme=url.scheme.replace("whep", "http")).reveal(login=False)
        try:
            self._runner.run(self._negotiate(httpx.URL(endpoint)))
        except BaseException:
            self.close()
            raise

    async def _negotiate(self, endpoint: httpx.URL) -> None:
        self._receiver = self._peer.addTransceiver("video", direction="recvonly").receiver
        await self._peer.setLocalDescription(await self._peer.createOffer())
        answer = self._post(endpoint, self._peer.localDescription.sdp)
        try:
            await self._peer.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        except (OperationError, ValueError):
            raise SourceError("unsupported", _NO_CODEC) from None

    def _post(self, endpoint: httpx.URL, offer: str) -> str:
        with explained():
            response = self._http.post(endpoint, content=offer, headers={"Content-Type": "application/sdp"})
        if response.status_code in (400, 406, 415):
            raise SourceError("unsupported", _NO_CODEC)
        check_status(response)
        session = endpoint.join(response.headers.get("Location", ""))
        if session != endpoint and session.netloc == endpoint.netloc:  # the login goes to no other host
            self._session = session
        return response.text

    def chunks(self) -> Iterator[Chunk]:
        frame = self._runner.run(self._first_frame())
        least_delay = float("inf")
        while True:
            now = time.monotonic()
            delay = now - (frame.time or 0)
            least_delay = min(least_delay, delay)
            if delay - least_delay > _MAX_DELAY:
                raise SourceError("frozen", "the video fell behind real time")
            yield Chunk(frame, frame.width * frame.height * 3 // 2, keyframe=True, arrived=now)
            frame = self._runner.run(self._receive(FROZEN_AFTER))

    async def _first_frame(self) -> av.VideoFrame:
        for _ in range(int(OPEN_TIMEOUT * 10)):
            if self._peer.connectionState == "connected":
                return await self._receive(_FIRST_FRAME_TIMEOUT)
            await asyncio.sleep(0.1)
        raise SourceError("unreachable", "the server answered, but its UDP port for video cannot be reached")

    async def _receive(self, seconds: float) -> av.VideoFrame:
        try:
            async with asyncio.timeout(seconds):
                frame = await self._receiver.track.recv()
        except TimeoutError:
            raise SourceError("frozen") from None
        except MediaStreamError:
            raise SourceError("closed") from None
        assert isinstance(frame, av.VideoFrame)
        return frame

    def _decode(self, chunk: Chunk, thin: bool) -> list[av.VideoFrame]:
        return [chunk.data]

    def close(self) -> None:
        with self._runner, closing(self._http), suppress(httpx.HTTPError):
            self._runner.run(self._peer.close())
            if self._session:
                self._http.delete(self._session, timeout=1)
