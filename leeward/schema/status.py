"""How a camera is doing."""

from typing import Literal

from leeward.schema.base import Record

State = Literal["pending", "connecting", "learning", "online", "frozen", "offline", "disabled"]
PreviewKind = Literal["mask", "overlay", "picture"]


class Counters(Record):
    """Totals since the camera started on its present worker."""

    frames_decoded: int = 0
    frames_analysed: int = 0
    frames_unchanged: int = 0
    """Of those analysed: found to be like the one before, so that the model was spared them."""
    frames_skipped: int = 0
    """Decoded but not analysed: above the camera's fps, or overtaken by a newer frame."""
    packets_damaged: int = 0
    reconnects: int = 0
    previews_encoded: int = 0
    messages_dropped: int = 0
    """Pushed out of the full buffer while Redis was away."""


class Status(Record):
    state: State
    motion: bool = False
    event_id: str | None = None
    """The open motion event."""
    zones: tuple[str, ...] = ()
    """The zones with motion now."""
    worker: str | None = None
    fps: float = 0
    """Frames analysed in a second, lately."""
    lag_seconds: float | None = None
    """From a frame's arrival to its mask, lately."""
    error: str | None = None
    """Why the camera is pending, offline or frozen, in plain words."""
    recording_error: str | None = None
    """Why snapshots or clips are not being saved."""
    source_size: tuple[int, int] | None = None
    """Width and height of the source's pictures."""
    counters: Counters = Counters()


class Probe(Record):
    """The outcome of a connection test."""

    ok: bool
    error: str | None = None
    source_size: tuple[int, int] | None = None
    codec: str | None = None
    picture: str | None = None
    """The first frame, as a JPEG in base64."""
