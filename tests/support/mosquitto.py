"""A real broker on loopback, and a subscriber that shares no code with the agent."""

import getpass
import json
import secrets
import subprocess
import threading

from paho.mqtt.client import CallbackAPIVersion, Client

from tests.support.needs import free_port, program
from tests.support.process import Process
from tests.support.tls import self_signed
from tests.support.waiting import DEADLINE, until


class Mosquitto(Process):
    """Over `stop` and `start` it keeps its subscribers' sessions and its retained messages.

    `port` is open to all. With `login`, a (user, password), `secure_port` wants that and TLS.
    """

    def __init__(self, folder, login=None):
        port, self.secure_port = free_port(), free_port()
        self.url = f"mqtt://127.0.0.1:{port}"
        lines = [f"user {getpass.getuser()}", "per_listener_settings true", "max_queued_messages 0"]
        lines += ["persistence true", f"persistence_location {folder}/"]
        if login:
            self.certificate, key = self_signed(folder)
            passwords = folder / "mosquitto.passwords"
            subprocess.run([program("mosquitto_passwd"), "-b", "-c", passwords, *login], check=True)
            lines += [f"listener {self.secure_port} 127.0.0.1", f"password_file {passwords}"]
            lines += [f"certfile {self.certificate}", f"keyfile {key}"]
        lines += [f"listener {port} 127.0.0.1", "allow_anonymous true"]
        config = folder / "mosquitto.conf"
        config.write_text("\n".join(lines) + "\n")
        super().__init__([program("mosquitto"), "-c", config], folder / "mosquitto.log", port)


class Listener:
    """Hears every topic, in a session that outlasts a restart of the broker. A context manager."""

    def __init__(self, port):
        self.messages = []
        self._port = port
        self._client = Client(CallbackAPIVersion.VERSION2, secrets.token_hex(8), clean_session=False)
        self._client.on_message = lambda client, _, message: self.messages.append(message)
        self._client.reconnect_delay_set(1, 1)

    def __enter__(self):
        subscribed = threading.Event()
        self._client.on_subscribe = lambda *_: subscribed.set()
        self._client.connect("127.0.0.1", self._port)
        self._client.subscribe("#", qos=1)
        self._client.loop_start()
        assert subscribed.wait(DEADLINE)
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(DEADLINE)

    def events(self, **fields):
        """Those with these values, in order of arrival and without repeats."""
        events = [json.loads(each.payload) for each in list(self.messages) if each.topic.endswith("/event")]
        unique = {event["id"]: event for event in events}.values()
        return [event for event in unique if fields.items() <= event.items()]

    def event(self, **fields):
        """Waits for the first such event."""
        return until(lambda: self.events(**fields), lambda: f"{fields} among {self.events()}")[0]

    def latest(self, topic):
        """The newest payload as text, or None."""
        return next((m.payload.decode() for m in reversed(self.messages) if m.topic == topic), None)


def retained(port):
    """What a new subscriber is given, as text by topic."""
    with Listener(port) as listener:
        token = secrets.token_hex(8)
        listener.publish("test/sync", token)
        until(lambda: listener.latest("test/sync") == token)
        return {each.topic: each.payload.decode() for each in listener.messages if each.retain}
