"""A small file system of the test's own, which can be filled up or made read-only."""

import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.support.needs import program


class SmallDisk:
    """A context manager that mounts it on a new folder. Only root may, so others skip, in CI too."""

    def __init__(self, folder, megabytes=8):
        self.folder = folder
        self._size = f"size={megabytes}m"

    def __enter__(self):
        self.folder.mkdir()
        command = [program("mount"), "-t", "tmpfs", "-o", self._size, "tmpfs", self.folder]
        if (mounted := subprocess.run(command, capture_output=True, text=True)).returncode:
            pytest.skip(f"needs to mount a tmpfs: {mounted.stderr}")
        return self

    def __exit__(self, *_):
        subprocess.run([program("umount"), "--lazy", self.folder], check=True)

    @contextmanager
    def full(self):
        filler = self.folder / "filler"
        with suppress(OSError), filler.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(1 << 20))
        try:
            yield
        finally:
            filler.unlink()

    def make_read_only(self):
        """No file on it may be open for writing."""
        subprocess.run([program("mount"), "-o", "remount,ro", self.folder], check=True)
