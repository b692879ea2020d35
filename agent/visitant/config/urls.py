"""URLs and addresses as people type them. Neither their printed form nor an error holds a password."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import quote, unquote

_HOST = r"(?P<host>\[[0-9A-Fa-f:.]+\]|[\w-]{1,63}(?:\.[\w-]{1,63})*\.?)"
_ADDRESS = re.compile(rf"{_HOST}?:(?P<port>[0-9]{{1,5}})")
# The login runs to the last @ before the path, so a password may hold any character but a slash.
_URL = re.compile(
    r"(?P<scheme>[A-Za-z]+)://(?:(?P<username>[^:/?]*)(?::(?P<password>[^/]*))?@)?"
    rf"{_HOST}(?::(?P<port>[0-9]{{1,5}}))?(?P<path>(?:/[^?@\s]*)?(?:\?\S*)?)"
)


def _port(digits: str) -> int:
    if not 1 <= int(digits) <= 65535:
        raise ValueError("a port is a number from 1 to 65535")
    return int(digits)


def _decoded(typed: str) -> str:
    """Undo percent-encoding, unless the text cannot be the result of any."""
    decoded = unquote(typed, errors="surrogateescape")
    raw = re.search(r"[@#? ]|%(?![0-9A-Fa-f]{2})", typed) or not decoded.isprintable()
    return typed if raw else decoded


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _ADDRESS.fullmatch(text.strip())
        if not match or not match["host"]:
            raise ValueError("write it as HOST:PORT, such as 127.0.0.1:8642")
        return cls(match["host"].strip("[]"), _port(match["port"]))

    def __str__(self) -> str:
        return f"{_bracketed(self.host)}:{self.port}"


@dataclass(frozen=True, repr=False)
class Url:
    scheme: str
    host: str
    port: int | None = None
    path: str = ""
    """With the query, where some cameras take their password."""
    username: str = ""
    password: str = ""

    @classmethod
    def parse(cls, text: str, schemes: Collection[str]) -> Self:
        match = _URL.fullmatch(text.strip())
        if not match:
            raise ValueError(
                "write the URL as scheme://user:password@host:port/path, "
                "with %2F for a / in the password, and %40 for an @ or %20 for a space in the path"
            )
        if match["scheme"].lower() not in schemes:
            raise ValueError(f"the URL must start with one of {', '.join(f'{name}://' for name in schemes)}")
        return cls(
            scheme=match["scheme"].lower(),
            host=match["host"].strip("[]").lower(),
            port=_port(match["port"]) if match["port"] else None,
            path=match["path"],
            username=_decoded(match["username"] or ""),
            password=_decoded(match["password"] or ""),
        )

    def with_login(self, username: str, password: str) -> Self:
        """Fill in whichever of the two the URL lacks."""
        return replace(self, username=self.username or username, password=self.password or password)

    def reveal(self, *, login: bool = True) -> str:
        """The whole URL, percent-encoded. Give it to a client library and to nothing else."""
        login = login and bool(self.username or self.password)
        prefix = f"{quote(self.username, safe='')}:{quote(self.password, safe='')}@" if login else ""
        return f"{self.scheme}://{prefix}{self._authority}{self.path}"

    @property
    def _authority(self) -> str:
        return _bracketed(self.host) + (f":{self.port}" if self.port else "")

    def __repr__(self) -> str:
        return f"{self.scheme}://{self._authority}"
