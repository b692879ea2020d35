"""What Home Assistant is told, and what it may do."""

from typing import Any

from pydantic import model_validator

from visitant.config.mqtt import Prefix
from visitant.config.pictures import Pictures
from visitant.config.section import Section


class HomeAssistant(Section):
    enabled: bool = False
    discovery_prefix: Prefix = "homeassistant"
    pause_switch: bool = False
    """Lets whoever can publish to the broker pause a camera."""
    pictures: Pictures = "none"
    """Whose face is published with a verdict."""

    @model_validator(mode="before")
    @classmethod
    def _true_is_short_for_enabled(cls, value: Any) -> Any:
        return {"enabled": value} if isinstance(value, bool | str) else value
