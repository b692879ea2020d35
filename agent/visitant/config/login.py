"""What cameras and brokers have in common: a login and a certificate to trust."""

import os
import ssl
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, SecretStr, model_validator

from visitant.config.section import Section
from visitant.config.urls import Url


def expanded(path: str | Path) -> Path:
    return Path(os.path.expandvars(path)).expanduser()


def _path(value: Any) -> Any:
    return expanded(value) if isinstance(value, str) else value


UserPath = Annotated[Path, BeforeValidator(_path)]
"""A path in which ~ and $VARIABLES are expanded."""


def _certificates(path: Path) -> Path:
    try:
        ssl.create_default_context(cafile=path)
    except OSError as error:
        raise ValueError(f"cannot read PEM certificates from {path}: {error.strerror}") from None
    return path


def with_secret_from_file(values: Any, name: str) -> Any:
    """Set `name` to the contents of the file that `name`_file gives."""
    if not isinstance(values, dict) or not values.get(f"{name}_file"):
        return values
    if values.get(name):
        raise ValueError(f"give {name} or {name}_file, not both")
    path = expanded(str(values[f"{name}_file"]))
    try:
        return {**values, name: path.read_text(encoding="utf-8-sig").rstrip("\r\n")}
    except OSError as error:
        raise ValueError(f"cannot read {name}_file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ValueError(f"save {name}_file {path} as UTF-8") from None


class Login(Section):
    username: str = ""
    """Used when the URL has none."""
    password: SecretStr = SecretStr("")
    """Used when the URL has none. Taken literally, with no percent-decoding."""
    password_file: UserPath | None = None
    ca_file: Annotated[UserPath, AfterValidator(_certificates)] | None = None
    """PEM certificates to trust for TLS, in place of the system's."""

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, values: Any) -> Any:
        return (
            {"url": values} if isinstance(values, str | Path) else with_secret_from_file(values, "password")
        )

    def _signed(self, url: Url) -> Url:
        return url.with_login(self.username, self.password.get_secret_value())
