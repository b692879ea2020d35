"""A stretch of network between a client and a server on loopback, which can go wrong."""

import select
import socket
import socketserver
import threading
from contextlib import suppress

from tests.support.needs import free_port

_POLL = 0.1


class Proxy:
    """A context manager. While `frozen`, sockets stay open and nothing passes.

    `garble` is applied to what the server sends. With `tls`, a server's SSLContext, clients must speak TLS.
    """

    def __init__(self, server_port, tls=None):
        self.port = free_port()
        self.frozen = False
        self.garble = bytes
        self._server_port = server_port
        self._tls = tls

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._stopped = stopped = threading.Event()
        self._listener = _Listener(("127.0.0.1", self.port), lambda client, *_: self._serve(client, stopped))
        threading.Thread(target=self._listener.serve_forever, args=[_POLL], daemon=True).start()

    def stop(self):
        """Closes every connection, and refuses new ones."""
        self._stopped.set()
        self._listener.shutdown()
        self._listener.server_close()

    def _serve(self, client, stopped):
        with (
            suppress(OSError),
            self._tls.wrap_socket(client, server_side=True) if self._tls else client as client,
            socket.create_connection(("127.0.0.1", self._server_port)) as server,
        ):
            self._relay(client, server, stopped)

    def _relay(self, client, server, stopped):
        while not stopped.is_set():
            ready = select.select([client, server], [], [], _POLL)[0]
            if self.frozen or stopped.is_set():
                stopped.wait(_POLL)
                continue
            for side in ready:
                if not (data := side.recv(1 << 16)):
                    return
                if side is client:
                    server.sendall(data)
                else:
                    client.sendall(self.garble(data))


class _Listener(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
