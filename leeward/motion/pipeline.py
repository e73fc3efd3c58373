"""Pictures in; masks, tracks and messages out."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.models.catalogue import build
from leeward.motion.events import Events, random_event_id
from leeward.motion.tracks import Track
from leeward.schema.detection import Detection
from leeward.schema.message import Message


@dataclass(frozen=True, slots=True)
class Analysis:
    """What one frame showed."""

    mask: Mask
    tracks: tuple[Track, ...]
    """The objects that count as motion."""
    messages: list[Message]
    event_id: str | None
    """The open event."""
    zones: tuple[str, ...]
    """The zones with motion, as the messages have told them."""
    best: bool
    """This frame is the open event's best so far."""
    learning: bool
    """The background is being learned, at the start or after a scene change."""


class Pipeline:
    """The analysis of one camera. Use it from one thread at a time."""

    def __init__(
        self, settings: Detection, camera: str, new_event_id: Callable[[float], str] = random_event_id
    ) -> None:
        self.settings = settings
        self._model = build(settings.model, settings.sensitivity)
        self._events = Events(camera, new_event_id, 5.0)
        self._shape: tuple[int, ...] = ()
        self._time = self._start = 0.0

    def configure(self, settings: Detection) -> None:
        """Take new settings, keeping the background unless the model or the width changed."""
        if settings.model != self.settings.model:
            self._model, self._shape = build(settings.model), ()
        self._model.sensitivity = settings.sensitivity
        self.settings = settings

    def process(self, picture: Picture, time: float) -> Analysis:
        """Analyse a shrunk BGR picture taken `time` seconds after the Unix epoch."""
        if picture.shape != self._shape:
            self._model.reset()
            self._shape, self._start = picture.shape, time
        self._time = time
        mask = self._model.apply(picture, time)
        learning = time - self._start < 1
        tracks = []
        height, width = mask.shape
        boxes = cv2.connectedComponentsWithStats(mask)[2][1:] if not learning else np.empty((0, 5))
        for x, y, w, h, area in boxes.tolist():
            if area >= 4 * self.settings.min_area * mask.size:
                box = x / width, y / height, (x + w) / width, (y + h) / height
                tracks.append(Track(len(tracks) + 1, box, area / mask.size, (), ()))
        events = self._events
        messages = events.update(tracks, time)
        return Analysis(mask, tuple(tracks), messages, events.id, events.zones, events.best, learning)

    def finish(self, reason: str) -> list[Message]:
        """End the open event now. Motion that goes on opens a new one."""
        return self._events.end(self._time, reason)
