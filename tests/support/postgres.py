"""A real PostgreSQL on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg

from tests.support.needs import free_port, program

PASSWORD = "pg-s3cret"


class Postgres:
    """Use it as a context manager. `stop` and `start` keep the port and the data."""

    def __init__(self):
        self._bin = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
        self._user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
        self.port = free_port()

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="visitant-postgres-"))
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        options = ["-D", "data", "-U", "visitant", "-E", "UTF8", "--locale=C", "--no-sync"]
        assert self._spawn("initdb", *options, "--auth=md5", "--pwfile=password").wait() == 0
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._server = self._spawn(
            "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", "", "-F"
        )
        while self._spawn("pg_isready", "-h", "127.0.0.1", "-p", self.port, "-U", "visitant").wait():
            assert self._server.poll() is None, (self._folder / "log").read_text()
            time.sleep(0.05)

    def stop(self):
        self._server.send_signal(signal.SIGINT)
        self._server.wait()

    def empty_database(self):
        """The URL of the server's one database, emptied."""
        url = f"postgresql://visitant:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        with psycopg.connect(url) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return url

    def _spawn(self, name, *arguments):
        with (self._folder / "log").open("a") as log:
            command = [self._bin / name, *map(str, arguments)]
            return subprocess.Popen(command, cwd=self._folder, user=self._user, stdout=log, stderr=log)
