"""The entities that Home Assistant is told of, as MQTT device discovery payloads by topic."""

import json
from importlib.metadata import version
from typing import Any

from visitant.config.ids import short_hash
from visitant.config.settings import Settings
from visitant.outputs.topics import Topics

_PEOPLE = "value_json.visits | selectattr('person') | map(attribute='person')"
_NAMES = f"{_PEOPLE} | map(attribute='name') | join(', ')"
_ATTRIBUTES = f"{{'people': {_PEOPLE} | list if value else []}}"
_STRANGERS = "value_json.visits | selectattr('verdict', 'eq', 'stranger') | list"

Entities = dict[str, dict[str, Any]]


class Discovery:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.home_assistant
        self._topics = Topics(settings.mqtt.prefix)
        self._node = f"visitant-{short_hash(settings.mqtt.prefix)}"
        self._origin = {"name": "Visitant", "sw_version": version("visitant")}
        self.agent_status = self._topics.status(settings.agent)

    def topic(self, name: str) -> str:
        """Pass `+` to subscribe to all."""
        return f"{self._settings.discovery_prefix}/device/{self._node}/{name}/config"

    def camera(self, camera: str) -> dict[str, str]:
        """An optional entity has a topic of its own, so that clearing that topic removes it alone."""
        state = self._topics.state(camera)
        device = self._device(f"camera_{camera}", f"Visitant {camera}", "Camera")
        online = {"topic": state, "value_template": _if("value_json.status == 'online'", "online", "offline")}
        configs = self._config(f"camera_{camera}", device, self._always(camera), online)
        if self._settings.pause_switch:
            switch = {
                "platform": "switch",
                "name": "Paused",
                "icon": "mdi:cctv-off",
                "state_topic": state,
                "value_template": _if("value_json.status == 'paused'", "ON", "OFF"),
                "command_topic": self._topics.pause(camera),
                "qos": 1,
            }
            configs |= self._config(f"pause_{camera}", device, {"paused": switch})
        if self._settings.pictures != "none":
            image = {"platform": "image", "name": "Face", "image_topic": self._topics.picture(camera)}
            configs |= self._config(f"picture_{camera}", device, {"face": image}, online)
        return configs

    def person(self, person: str, name: str) -> dict[str, str]:
        def sensor(label: str, field: str, **more: str) -> dict[str, str]:
            return {
                "platform": "sensor",
                "name": label,
                "state_topic": self._topics.last_seen(person),
                "value_template": f"{{{{ value_json.{field} if value else None }}}}",
                **more,
            }

        entities = {
            "time": sensor("Last seen", "time", device_class="timestamp"),
            "camera": sensor("Last camera", "camera", icon="mdi:cctv"),
        }
        return self._config(f"person_{person}", self._device(f"person_{person}", name, "Person"), entities)

    def _always(self, camera: str) -> Entities:
        state = self._topics.state(camera)
        return {
            "visit": {
                "platform": "event",
                "name": "Visit",
                "icon": "mdi:face-recognition",
                "state_topic": self._topics.verdict(camera),
                "event_types": ["known", "stranger", "uncertain"],
            },
            "present": {
                "platform": "sensor",
                "name": "Present",
                "icon": "mdi:account-multiple",
                "state_topic": state,
                "value_template": f"{{{{ ({_NAMES} or 'nobody')[:255] if value else None }}}}",
                "json_attributes_topic": state,
                "json_attributes_template": f"{{{{ {_ATTRIBUTES} | tojson }}}}",
            },
            "stranger": {
                "platform": "binary_sensor",
                "name": "Stranger",
                "device_class": "occupancy",
                "state_topic": state,
                "value_template": _if(_STRANGERS, "ON", "OFF"),
            },
        }

    def _device(self, key: str, name: str, model: str) -> dict[str, Any]:
        return {
            "identifiers": [f"{self._node}_{key}"],
            "name": name,
            "manufacturer": "Visitant",
            "model": model,
        }

    def _config(
        self, key: str, device: dict[str, Any], entities: Entities, *availability: dict[str, str]
    ) -> dict[str, str]:
        config = {
            "device": device,
            "origin": self._origin,
            "availability": [{"topic": self.agent_status}, *availability],
            "availability_mode": "all",
            "components": {
                name: {**entity, "unique_id": f"{self._node}_{key}_{name}"}
                for name, entity in entities.items()
            },
        }
        return {self.topic(key): json.dumps(config)}


def _if(condition: str, then: str, otherwise: str) -> str:
    """A template that also takes the empty payload of a cleared topic."""
    return f"{{{{ '{then}' if value and {condition} else '{otherwise}' }}}}"
