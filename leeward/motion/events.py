"""The life of a camera's motion events: one start, some updates, one end."""

import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import hypot, inf

from leeward.motion.tracks import Track
from leeward.schema import message as schema
from leeward.schema.base import Box
from leeward.schema.message import Message, MessageType

UPDATE_INTERVAL = 2.0  # seconds between updates while things move
ZONE_UPDATE_INTERVAL = 0.2  # seconds; a change of zones waits no longer than this
BETTER_BY = 1.15  # a frame must beat the best by this factor, since each new best costs a snapshot
CUT_OFF_WORTH = 0.6  # of an object that touches the picture's edge, against one in full view


def random_event_id(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(6)}"


@dataclass(slots=True)
class _Event:
    id: str
    start: float
    told: float
    """When subscribers last heard of it."""
    told_zones: tuple[str, ...] = ()
    last_motion: float = 0.0
    zones: dict[str, float] = field(default_factory=dict)
    """Each zone that has had motion, and when it last had."""
    peak: float = 0.0
    best_worth: float = 0.0
    best_tracks: tuple[schema.Track, ...] = ()


class Events:
    """Turns each frame's moving tracks into messages."""

    def __init__(self, camera: str, new_id: Callable[[float], str], cooldown: float) -> None:
        self.cooldown = cooldown
        self.best = False
        """Whether the last frame was the open event's best so far."""
        self._camera = camera
        self._new_id = new_id
        self._event: _Event | None = None

    @property
    def id(self) -> str | None:
        return self._event.id if self._event else None

    @property
    def zones(self) -> tuple[str, ...]:
        """The zones with motion, as subscribers know them."""
        return self._event.told_zones if self._event else ()

    def update(self, tracks: Sequence[Track], time: float) -> list[Message]:
        self.best = False
        event = self._event
        if not tracks and (event is None or time - event.last_motion >= self.cooldown):
            return self.end(time)
        starting = event is None
        if event is None:
            event = self._event = _Event(self._new_id(time), time, time)
        if tracks:
            self._observe(event, tracks, time)
        zones = tuple(sorted(name for name, seen in event.zones.items() if time - seen < self.cooldown))
        silence = time - event.told
        if not (
            starting
            or (tracks and silence >= UPDATE_INTERVAL)
            or (zones != event.told_zones and silence >= ZONE_UPDATE_INTERVAL)
        ):
            return []
        event.told, event.told_zones = time, zones
        kind: MessageType = "motion.started" if starting else "motion.updated"
        return [self._message(kind, event, time, zones, _records(tracks))]

    def end(self, time: float, reason: str | None = None) -> list[Message]:
        """End the open event, if there is one."""
        event, self._event = self._event, None
        if event is None:
            return []
        zones = tuple(sorted(event.zones))
        return [self._message("motion.ended", event, time, zones, event.best_tracks, reason)]

    def keep_zones(self, names: Collection[str]) -> None:
        """Any other zone has been removed or switched off, and goes quiet at once."""
        if self._event:
            self._event.zones |= {name: -inf for name in self._event.zones if name not in names}

    def scene_changed(self, time: float, reason: str) -> Message:
        moment = datetime.fromtimestamp(time, UTC)
        return Message(type="scene.changed", camera=self._camera, time=moment, reason=reason)

    def _observe(self, event: _Event, tracks: Sequence[Track], time: float) -> None:
        event.last_motion = time
        area = worth = 0.0
        for track in tracks:
            area += track.area
            worth += track.area * _framing(track.box)
            for name in track.zones:
                event.zones[name] = time
        event.peak = max(event.peak, min(area, 1.0))
        if worth > event.best_worth * BETTER_BY:
            self.best = True
            event.best_worth, event.best_tracks = worth, _records(tracks)

    def _message(
        self,
        kind: MessageType,
        event: _Event,
        time: float,
        zones: tuple[str, ...],
        tracks: tuple[schema.Track, ...],
        reason: str | None = None,
    ) -> Message:
        return Message(
            type=kind,
            camera=self._camera,
            time=datetime.fromtimestamp(time, UTC),
            event_id=event.id,
            zones=zones,
            boxes=tuple(track.box for track in tracks),
            tracks=tracks,
            duration=round(time - event.start, 3),
            peak=round(event.peak, 5),
            reason=reason,
        )


def _framing(box: Box) -> float:
    """How well an object there shows in a snapshot: 1 in the middle of the picture."""
    left, top, right, bottom = box
    central = 1 - hypot(left + right - 1, (top + bottom - 1) / 2) / 2
    return central * (CUT_OFF_WORTH if min(box) <= 0 or max(box) >= 1 else 1)


def _records(tracks: Sequence[Track]) -> tuple[schema.Track, ...]:
    return tuple(schema.Track(id=t.id, box=t.box, path=t.path, zones=t.zones) for t in tracks)
