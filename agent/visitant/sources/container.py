"""Everything that FFmpeg reads: files, RTSP, HTTP and webcams."""

import time
from collections.abc import Iterator
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from visitant.config.camera import Camera
from visitant.sources.clock import Clock
from visitant.sources.decoding import Decoder
from visitant.sources.faults import SourceError
from visitant.sources.feed import FROZEN_AFTER, Chunk, Feed, check_size
from visitant.sources.opening import open_container

_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")
"""FFmpeg shows text files as video."""
_POLL_SECONDS = 0.01
_CATCH_UP = 1.02
"""Streams that come in bursts play this much faster than real time, so that no delay builds up."""


def _video_in(container: InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        codec = stream.codec_context
        if codec and codec.name not in _TEXT_CODECS and not stream.disposition & Disposition.attached_pic:
            check_size(codec.width, codec.height)
            return stream
    raise SourceError("unsupported", "there is no video in it")


class ContainerFeed(Feed):
    def __init__(self, camera: Camera) -> None:
        self._container = open_container(camera)
        try:
            self._stream = _video_in(self._container)
            self._decoder = Decoder(self._stream)
        except BaseException:
            self._container.close()
            raise
        super().__init__(camera, start=(self._container.start_time or 0) / av.time_base)
        self._tick = float(self._stream.time_base or 0)
        self._period = 1 / float(self._stream.average_rate or self._stream.guessed_rate or 25)
        self._duration = (self._container.duration or 0) / av.time_base

    def chunks(self) -> Iterator[Chunk]:
        bursts = not self._live or self._container.format.name == "hls" or self._duration > 0
        schedule, speed = Clock(live=False), _CATCH_UP if self._live else 1
        for count, packet in enumerate(self._live_packets() if self._live else self._file_packets()):
            nominal, due = count * self._period, None
            if bursts:
                due = schedule.advance(self._seconds(packet.dts), nominal) / speed
            yield Chunk(packet, packet.size, packet.is_keyframe, time.monotonic(), nominal, due)

    def _live_packets(self) -> Iterator["av.Packet[Any]"]:
        latest = time.monotonic()
        try:
            for packet in self._polled_packets():
                if packet is not None and packet.size and packet.stream_index == self._stream.index:
                    yield packet
                    latest = time.monotonic()
                elif time.monotonic() - latest > FROZEN_AFTER:  # though sound, or the polling, goes on
                    raise SourceError("frozen")
        except (av.ExitError, TimeoutError):
            raise SourceError("frozen") from None
        except av.FFmpegError as error:
            raise SourceError("closed", detail=error.strerror) from None
        raise SourceError("closed")

    def _polled_packets(self) -> Iterator["av.Packet[Any] | None"]:
        """None whenever a webcam has no frame ready."""
        while True:
            try:
                yield from self._container.demux()
                return
            except BlockingIOError:
                yield None
                time.sleep(_POLL_SECONDS)

    def _file_packets(self) -> Iterator["av.Packet[Any]"]:
        reached, cut = 0.0, False
        try:
            for packet in self._container.demux():
                if packet.pts is not None:
                    reached = max(reached, (packet.pts + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream_index == self._stream.index:
                    cut = cut or packet.is_corrupt
                    yield packet
        except av.FFmpegError as error:
            raise SourceError("corrupt", detail=error.strerror) from None
        if reached and reached < self._duration - self._period - 0.5:
            raise SourceError("corrupt", f"the file is cut off at {reached:.1f} s of {self._duration:.1f} s")
        if cut:
            raise SourceError("corrupt", "the file is cut off, or parts of it are missing")

    def _decode(self, chunk: Chunk, thin: bool) -> list[av.VideoFrame]:
        return self._decoder.decode(chunk.data, thin)

    def _stamp_of(self, frame: av.VideoFrame) -> float | None:
        return self._seconds(frame.pts)

    def _seconds(self, ticks: int | None) -> float | None:
        return None if ticks is None else ticks * self._tick

    def close(self) -> None:
        self._container.close()
