"""An event at the moment when it is sent, over MQTT or HTTP."""

from datetime import UTC, datetime, timedelta
from typing import Any

from visitant.events import Event

LATE_AFTER = timedelta(seconds=10)


def is_late(event: Event) -> bool:
    # A time in the future means that the clock was set back, and then the event's age is unknown.
    return abs(datetime.now(UTC) - event.time) > LATE_AFTER


def wire_form(event: Event) -> str:
    return event.model_copy(update={"late": is_late(event)}).model_dump_json()


def event_schema() -> dict[str, Any]:
    """It allows fields that it does not list, as subscribers must."""
    schema = Event.model_json_schema(mode="serialization")
    schema["required"] = ["schema", "late", *schema["required"]]  # they have defaults, but are always sent
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
