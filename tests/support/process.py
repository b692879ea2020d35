"""A child process that a test can stop, freeze, kill and start again."""

import signal
import subprocess

from tests.support.waiting import DEADLINE, accepts, until


class Process:
    """Use it as a context manager, which starts it. With a `port`, starting waits until that is open."""

    def __init__(self, command, log, port=None, **options):
        self.command = list(map(str, command))
        self.port = port
        self._log = log
        self._options = options
        self._process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def output(self):
        """Its stdout and stderr, over all its runs."""
        return self._log.read_text(errors="replace")

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    def start(self):
        with self._log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self._process = subprocess.Popen(self.command, **streams, **self._options)
        if self.port:
            until(lambda: accepts(self.port) or not self.running, lambda: self.output)
            assert self.running, self.output

    def says(self, text):
        until(lambda: text in self.output, lambda: f"{text!r} in:\n{self.output}")

    def wait(self):
        return self._process.wait(DEADLINE)

    def stop(self):
        """SIGTERM. Returns the exit status."""
        self._process.terminate()
        return self.wait()

    def kill(self):
        if self._process:
            self._process.kill()
            self.wait()

    def freeze(self):
        """Its sockets stay open, and nothing comes out of them."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)
