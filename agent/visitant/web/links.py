"""Single-use links that log a browser in to the console."""

from contextlib import suppress
from datetime import timedelta

from visitant.config.settings import Settings
from visitant.config.urls import Address
from visitant.store.faults import explained
from visitant.store.records import Records
from visitant.store.tokens import Role

LINK_LIFETIME = timedelta(hours=1)
_ADDRESS_FILE = "listening"
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def note_address(settings: Settings) -> None:
    """So that `visitant login` links to the agent, though it was not given the same --listen."""
    with explained(str(settings.state)):
        (file := settings.state / _ADDRESS_FILE).touch(mode=0o600)
        file.write_text(str(settings.listen))


def console_url(settings: Settings) -> str:
    address = settings.listen
    with suppress(OSError, ValueError):  # no agent has run on this state yet
        address = Address.parse((settings.state / _ADDRESS_FILE).read_text())
    return f"http://{Address(_LOOPBACK.get(address.host, address.host), address.port)}"


def login_link(records: Records, url: str, role: Role = "admin") -> str:
    """The secret is in the fragment, which reaches no proxy's log, and which a link preview cannot spend."""
    _, secret = records.tokens.issue("link", role, "console", LINK_LIFETIME)
    return f"{url.rstrip('/')}/#login={secret}"
