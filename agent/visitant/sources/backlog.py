"""The bounded queue between a camera's reader and its decoder."""

import threading
from collections import deque

from visitant.sources.feed import Chunk

MAX_SECONDS = 2.0
MAX_BYTES = 16 << 20


class Backlog:
    """Never blocks the reader. Past its bounds it skips to a keyframe, where decoding can resume."""

    def __init__(self) -> None:
        self._chunks: deque[Chunk] = deque()
        self._bytes = 0
        self._needs_keyframe = False
        self._changed = threading.Condition()
        self.closed = False

    def put(self, chunk: Chunk) -> int:
        """Returns the number of chunks that were skipped."""
        with self._changed:
            if self._needs_keyframe and not chunk.keyframe:
                return 1
            self._chunks.append(chunk)
            self._bytes += chunk.size
            before = len(self._chunks)
            while len(self._chunks) > 1 and self._is_over(chunk.arrived):
                self._pop()
                while self._chunks and not self._chunks[0].keyframe:
                    self._pop()
            self._needs_keyframe = not self._chunks
            self._changed.notify()
            return before - len(self._chunks)

    def get(self, timeout: float) -> Chunk | None:
        """None after `timeout` seconds with nothing, or at once when it is closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: self._chunks or self.closed, timeout)
            return self._pop() if self._chunks else None

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify()

    def _is_over(self, now: float) -> bool:
        return self._bytes > MAX_BYTES or now - self._chunks[0].arrived > MAX_SECONDS

    def _pop(self) -> Chunk:
        chunk = self._chunks.popleft()
        self._bytes -= chunk.size
        return chunk
