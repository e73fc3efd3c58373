"""What the broker should hold for a camera: its states, and Home Assistant's discovery of them."""

import hashlib
import json
import re
from importlib.metadata import version
from typing import Any

from leeward.schema.camera import Camera
from leeward.schema.status import Status

ON, OFF = b"ON", b"OFF"
ONLINE, OFFLINE = b"online", b"offline"
WATCHING = ("learning", "online")  # the states in which a sensor's OFF can be believed


def zone_key(name: str) -> str:
    """A zone's name as one topic level. Any but a plain word gains a hash, so that no two zones meet."""
    if re.fullmatch(r"[A-Za-z0-9_]+", name) and not re.search(r"_[0-9a-f]{8}$", name):
        return name
    words = re.findall(r"[A-Za-z0-9]+", name) or ["zone"]
    return "_".join([*words, hashlib.sha256(name.encode()).hexdigest()[:8]])


class Topics:
    def __init__(self, prefix: str, discovery_prefix: str) -> None:
        self.status = f"{prefix}/status"
        self.birth = f"{discovery_prefix}/status"
        """Where Home Assistant says that it has started."""
        self.filters = [
            f"{discovery_prefix}/+/{prefix}/+/config",
            *(f"{prefix}/+/{leaf}" for leaf in ("availability", "state", "motion", "zones/+")),
            self.status,
        ]
        """These match all that Leeward publishes but the snapshots."""
        self.prefix, self.discovery_prefix = prefix, discovery_prefix
        self.version = version("leeward")

    def snapshot(self, camera: str) -> str:
        return f"{self.prefix}/{camera}/snapshot"

    def with_dependants(self, topic: str) -> list[str]:
        """What must go when `topic` does. No filter matches a snapshot, so it goes with its camera's state."""
        camera = re.fullmatch(rf"{self.prefix}/([^/]+)/state", topic)
        return [self.snapshot(camera[1]), topic] if camera else [topic]


class Device:
    """One camera's topics."""

    def __init__(self, topics: Topics, camera: Camera) -> None:
        self.camera = camera
        self._topics = topics
        self._base = f"{topics.prefix}/{camera.id}"
        self._zones = {z.name: zone_key(z.name) for z in camera.zones if not z.ignore}
        self.discovery = self._discovery()

    def sensors(self, motion: bool, zones: tuple[str, ...]) -> dict[str, bytes]:
        states = {f"zones/{key}": motion and name in zones for name, key in self._zones.items()}
        return {
            f"{self._base}/{leaf}": ON if on else OFF for leaf, on in (states | {"motion": motion}).items()
        }

    def health(self, status: Status) -> dict[str, bytes]:
        return {
            f"{self._base}/state": status.state.encode(),
            f"{self._base}/availability": ONLINE if status.state in WATCHING else OFFLINE,
        }

    def _discovery(self) -> dict[str, bytes]:
        service = {"topic": self._topics.status}
        motion = {
            "device_class": "motion",
            "payload_on": ON.decode(),
            "payload_off": OFF.decode(),
            "availability": [service, {"topic": f"{self._base}/availability"}],
            "availability_mode": "all",
        }
        state = {"state_topic": f"{self._base}/state", "entity_category": "diagnostic", "icon": "mdi:cctv"}
        image = {"image_topic": self._topics.snapshot(self.camera.id), "content_type": "image/jpeg"}
        entities: list[tuple[str, str, str, dict[str, Any]]] = [
            ("binary_sensor", "motion", "Motion", {**motion, "state_topic": f"{self._base}/motion"}),
            ("sensor", "state", "State", {**state, "availability": [service]}),
            ("image", "snapshot", "Snapshot", {**image, "availability": [service]}),
        ]
        for name, key in self._zones.items():
            zone = {**motion, "state_topic": f"{self._base}/zones/{key}"}
            entities.append(("binary_sensor", f"zone-{key}", f"{name} motion", zone))
        return dict(self._entity(*entity) for entity in entities)

    def _entity(self, platform: str, role: str, name: str, options: dict[str, Any]) -> tuple[str, bytes]:
        """The camera's id comes last in the entity's, since it is the only part that may hold a hyphen."""
        topics, entity = self._topics, f"{role}-{self.camera.id}"
        config = {
            "name": name,
            "unique_id": f"{topics.prefix}/{entity}",
            **options,
            "qos": 1,
            "device": {
                "identifiers": [self._base],
                "name": self.camera.name or self.camera.id,
                "manufacturer": "Leeward",
                "model": "Motion detector",
                "sw_version": topics.version,
            },
            "origin": {"name": "Leeward", "sw_version": topics.version},
        }
        topic = f"{topics.discovery_prefix}/{platform}/{topics.prefix}/{entity}/config"
        return topic, json.dumps(config).encode()
