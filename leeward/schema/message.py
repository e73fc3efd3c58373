"""What subscribers are told."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from leeward.schema.base import Box, Point, Record

MessageType = Literal[
    "motion.started", "motion.updated", "motion.ended", "scene.changed", "camera.online", "camera.offline"
]
EVENT_ID_PATTERN = r"[0-9]{8}T[0-9]{6}Z-[0-9a-f]{12}"
EventId = Annotated[str, Field(pattern=f"^{EVENT_ID_PATTERN}$", examples=["20270102T160427Z-5f1c09a7be32"])]
"""The start in UTC, and twelve random digits."""
MessageId = Annotated[str, Field(pattern=r"^[0-9]{1,18}(-[0-9]{1,18})?$", examples=["1798905867000-0"])]


class Track(Record):
    """One object, followed over time."""

    id: int
    box: Box
    path: tuple[Point, ...] = ()
    """Where its centre has been, oldest first."""
    zones: tuple[str, ...] = ()


class Message(Record):
    """In JSON, a field that does not apply to the type is left out."""

    id: str | None = None
    """The id in the Redis stream, which is also the history's cursor and the SSE id."""
    type: MessageType
    camera: str
    time: AwareDatetime
    event_id: str | None = None
    """Shared by the start, the updates and the end of one motion event."""
    zones: tuple[str, ...] | None = None
    """The zones with motion now or, at the end, all that had any."""
    boxes: tuple[Box, ...] | None = None
    """Each object's [left, top, right, bottom], from 0 to 1: now or, at the end, in the best frame."""
    tracks: tuple[Track, ...] | None = None
    duration: float | None = None
    """Seconds from the event's start."""
    peak: float | None = None
    """The largest share of the picture that the event's objects have covered."""
    reason: str | None = None
    """Why a scene changed, a camera went offline or an event was cut short."""
    snapshot: str | None = None
    """The API path of the event's best frame."""
    clip: str | None = None
    """The API path of the event's MP4, at the end."""

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)
