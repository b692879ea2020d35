"""Which broker gets the events."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from visitant.config.login import Login
from visitant.config.urls import Url

_PORTS = {"mqtt": 1883, "mqtts": 8883}


def _broker(value: Any) -> Url:
    url = value if isinstance(value, Url) else Url.parse(str(value), _PORTS)
    if url.path.strip("/"):
        raise ValueError("a broker's URL has no path; mqtt.prefix sets the start of the topics")
    return replace(url, port=url.port or _PORTS[url.scheme])


def _prefix(text: str) -> str:
    levels = text.split("/")
    if not all(levels) or not text.isprintable() or text.startswith("$") or set(text) & set("+#"):
        raise ValueError("a prefix has no +, #, control character or empty level, and does not start with $")
    return text


Prefix = Annotated[str, AfterValidator(_prefix)]


class Mqtt(Login):
    url: Annotated[Url, PlainValidator(_broker)] | None = None
    """mqtt:// or, for TLS, mqtts://. Without it the agent runs a broker of its own."""
    prefix: Prefix = "visitant"
    embedded_port: Annotated[int, Field(ge=1, le=65535)] = 1883
    """The agent's own broker listens on this port of 127.0.0.1."""

    @model_validator(mode="after")
    def _tls_is_on(self) -> Self:
        if self.ca_file and self.broker.scheme != "mqtts":
            raise ValueError("ca_file is set, but the connection would be unencrypted; use an mqtts:// URL")
        return self

    @property
    def broker(self) -> Url:
        """Where to connect, with the login filled in."""
        return self._signed(self.url) if self.url else Url("mqtt", "127.0.0.1", self.embedded_port)
