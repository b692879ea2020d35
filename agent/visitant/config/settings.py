"""All settings, from flags, then VISITANT_* variables, then a YAML file."""

import re
import socket
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import AfterValidator, Field, PlainValidator, SecretStr, ValidationError, model_validator
from pydantic.fields import FieldInfo
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from visitant.config.camera import MAX_CAMERAS, Camera, with_ids
from visitant.config.home_assistant import HomeAssistant
from visitant.config.ids import Id, id_from
from visitant.config.login import UserPath, with_secret_from_file
from visitant.config.mqtt import Mqtt
from visitant.config.pictures import Pictures
from visitant.config.problems import describe
from visitant.config.recognition import Device, Recognition
from visitant.config.section import Section
from visitant.config.urls import Address
from visitant.config.yaml_file import read_yaml
from visitant.errors import VisitantError

_TypedAddress = Annotated[Address, NoDecode, PlainValidator(lambda value: Address.parse(str(value)))]


class History(Section):
    enabled: bool = True
    days: float = Field(default=30, gt=0, le=36500)
    """How long a visit is kept, and with it a person's `last_seen`."""
    pictures: Pictures = "known"
    """Whose visits keep their best face."""
    picture_hours: float = Field(default=24, gt=0, le=720)
    """How long the picture of a visit that is not `known` is kept."""


class Outbox(Section):
    max_events: int = Field(default=100_000, ge=10)
    """Events that may wait for the broker. Past it, whole visits are dropped, oldest first."""


class _Environment(EnvSettingsSource):
    """Takes plain URLs in VISITANT_MQTT and VISITANT_CAMERAS, as well as JSON."""

    def decode_complex_value(self, field_name: str, field: FieldInfo, value: Any) -> Any:
        if value.lstrip().startswith(("{", "[")):
            return super().decode_complex_value(field_name, field, value)
        if field_name == "cameras":
            return value.split()
        return (
            {"url": value} if field_name == "mqtt" else super().decode_complex_value(field_name, field, value)
        )


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="VISITANT_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        frozen=True,
        hide_input_in_errors=True,
    )

    state: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("visitant"))
    models: UserPath | None = None
    device: Device = "auto"
    agent: Id = Field(default_factory=lambda: id_from(socket.gethostname().partition(".")[0]))
    listen: _TypedAddress = Address("127.0.0.1", 8642)
    print_login_link: bool = True
    database: SecretStr | None = None
    """The URL of records that several agents share. By default they are SQLite, in `state`."""
    database_file: UserPath | None = None
    cameras: Annotated[tuple[Camera, ...], Field(max_length=MAX_CAMERAS), AfterValidator(with_ids)] = ()
    mqtt: Mqtt = Mqtt()
    outbox: Outbox = Outbox()
    history: History = History()
    home_assistant: HomeAssistant = HomeAssistant()
    recognition: Recognition = Recognition()

    @model_validator(mode="before")
    @classmethod
    def _read_database_file(cls, values: Any) -> Any:
        return with_secret_from_file(values, "database")

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, _Environment(settings_cls)


def _overlaid(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {name: _overlaid(below.get(name), value) for name, value in above.items()}


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Flags that are None were not given."""
    try:
        given = {name: value for name, value in flags.items() if value is not None}
        values: dict[str, Any] = {}
        for layer in (read_yaml(config) if config else {}, _Environment(Settings)(), given):
            if isinstance(layer.get("mqtt"), str):
                layer["mqtt"] = {"url": layer["mqtt"]}
            values = _overlaid(values, layer)
        # BaseSettings would take a key that starts with an underscore as an option of its own.
        return Settings(**{re.sub("^_", "-", name): value for name, value in values.items()})
    except SettingsError as error:
        raise VisitantError(f"a VISITANT_* variable is not valid JSON: {error}") from None
    except ValidationError as error:
        raise VisitantError(describe(error, Settings)) from None
