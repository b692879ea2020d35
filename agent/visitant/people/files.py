"""The files that people bring to enrol, the limits on them, and why one may be left out."""

import hashlib
import io
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from visitant.errors import VisitantError

MAX_MEGABYTES = 250
MAX_MEGAPIXELS = 120
MAX_VIDEO_SECONDS = 60


class Unusable(VisitantError):
    """A file that cannot be enrolled. The message says why, in words that follow the file's name."""


@dataclass(frozen=True)
class File:
    """A photo or a short video, on disk or uploaded. Its content says which, not its name."""

    label: str
    """What messages call it."""
    content: Path | bytes
    face: int | None = None
    """Which face of a group photo to take, counting from 1 at the left."""

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if isinstance(self.content, bytes):
            _check_size(len(self.content))
            yield io.BytesIO(self.content)
            return
        try:
            status = self.content.stat()
            if not stat.S_ISREG(status.st_mode):
                raise Unusable("not a file")
            _check_size(status.st_size)
            with self.content.open("rb") as stream:
                yield stream
        except OSError as error:
            raise Unusable(f"cannot be read: {error.strerror}") from None

    def digest(self) -> str:
        digest = hashlib.sha256()
        with self.open() as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()


@dataclass(frozen=True)
class Applicant:
    """Someone to enrol, as the user described them."""

    name: str
    files: list[File]
    id: str | None = None


@dataclass(frozen=True)
class Intake:
    """What a folder or a sheet holds."""

    applicants: list[Applicant] = field(default_factory=list)
    strays: list[tuple[str, str]] = field(default_factory=list)
    """What is in it that cannot be enrolled, and why."""


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise too_many_pixels()


def too_many_pixels() -> Unusable:
    return Unusable(f"more than the limit of {MAX_MEGAPIXELS} megapixels; save it smaller")


def _check_size(size: int) -> None:
    if size == 0:
        raise Unusable("an empty file")
    if size > MAX_MEGABYTES * 1_000_000:
        raise Unusable(f"more than the limit of {MAX_MEGABYTES} MB")
