"""What a test needs from the machine. Without it, CI fails and a user's run skips."""

import os
import shutil
import socket

import pytest


def lacking(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"needs {what}")


def program(name, *folders):
    """The path of an installed program."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, folders)])
    return shutil.which(name, path=path) or lacking(f"the program {name}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
