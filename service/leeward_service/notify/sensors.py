"""What each MQTT topic should say, from the cameras' statuses and the messages between them. No I/O."""

from dataclasses import dataclass

from leeward.schema.camera import Camera
from leeward.schema.message import Message
from leeward.schema.status import Status
from leeward_service.notify.topics import WATCHING, Device, Topics

STATUS_LAG = 2.0  # seconds by which a stored status may be older than a message


@dataclass(frozen=True)
class _Motion:
    on: bool
    zones: tuple[str, ...]
    event_id: str | None
    heard: float = float("-inf")
    """When a message said so."""


class Sensors:
    """A message moves a sensor at once. Statuses have the last word, so a lost message leaves none stuck."""

    def __init__(self, topics: Topics) -> None:
        self.wanted: dict[str, bytes] = {}
        """Payloads by topic, each camera's states before their discovery."""
        self.devices: dict[str, Device] = {}
        self._topics = topics
        self._motion: dict[str, _Motion] = {}

    def survey(self, cameras: list[Camera], statuses: dict[str, Status], asked: float) -> None:
        """`asked` is when the reading of the statuses began."""
        devices, motions = {}, {}
        wanted: dict[str, bytes] = {}
        for camera in cameras:
            status = statuses[camera.id]
            device, motion = self.devices.get(camera.id), self._motion.get(camera.id)
            if not device or device.camera != camera:
                device = Device(self._topics, camera)
            if not motion or asked - motion.heard > STATUS_LAG:
                motion = _Motion(status.motion and status.state in WATCHING, status.zones, status.event_id)
            devices[camera.id], motions[camera.id] = device, motion
            wanted |= device.sensors(motion.on, motion.zones) | device.health(status) | device.discovery
        self.devices, self._motion, self.wanted = devices, motions, wanted

    def hear(self, message: Message, now: float) -> list[str]:
        """Returns the topics that the message bears on."""
        device, ended = self.devices.get(message.camera), message.type == "motion.ended"
        if not device or not message.event_id:
            return []
        if ended and self._motion[message.camera].event_id not in (None, message.event_id):
            return []  # the late end of an event whose worker died
        motion = self._motion[message.camera] = _Motion(not ended, message.zones or (), message.event_id, now)
        states = device.sensors(motion.on, motion.zones)
        self.wanted |= states
        return list(states)
