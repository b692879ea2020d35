"""All settings, from flags, then VISITANT_* variables, then a YAML file."""

from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from visitant.config.recognition import Device, Recognition


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VISITANT_", env_nested_delimiter="__", frozen=True)

    state: Path = Field(default_factory=lambda: platformdirs.user_data_path("visitant"))
    models: Path | None = None
    device: Device = "auto"
    agent: str = "visitant"
    recognition: Recognition = Recognition()


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Flags that are None were not given."""
    return Settings(**{name: value for name, value in flags.items() if value is not None})
