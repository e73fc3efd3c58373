"""Pictures in; masks, tracks and messages out."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from math import inf

from leeward.arrays import Mask, Picture
from leeward.models.catalogue import build
from leeward.motion.events import Events, random_event_id
from leeward.motion.tracks import Track
from leeward.motion.view import View
from leeward.schema.detection import Detection
from leeward.schema.message import Message

GAP = 3.0  # seconds without a frame that break all tracks
GAP_INTERVALS = 4  # and that many times the interval before, for cameras that are always so slow


@dataclass(frozen=True, slots=True)
class Analysis:
    """What one frame showed."""

    mask: Mask
    """The model's, less the ignore zones."""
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
        self._model = build(settings.model)
        self._events = Events(camera, new_event_id, settings.cooldown)
        self._track_ids = count(1)
        self._view: View | None = None
        self._time, self._interval = 0.0, inf

    def configure(self, settings: Detection) -> None:
        """Take new settings, keeping the background unless the model or the pictures' size changes."""
        if settings.model != self.settings.model:
            self._model, self._view = build(settings.model), None
        self.settings, self._events.cooldown = settings, settings.cooldown
        self._events.keep_zones({zone.name for zone in settings.zones if zone.enabled and not zone.ignore})
        if self._view:
            self._view.configure(settings, self._time)
            self._model.sensitivity = self._view.zones.sensitivity

    def process(self, picture: Picture, time: float) -> Analysis:
        """Analyse a shrunk BGR picture taken `time` seconds after the Unix epoch."""
        view, events = self._view, self._events
        if view is None or view.shape != picture.shape[:2]:
            self._model.reset()
            mask = self._model.apply(picture, time)
            view = self._view = View(picture, time, self.settings, self._track_ids)
            self._model.sensitivity = view.zones.sensitivity
        else:
            mask = self._model.apply(picture, time)
            interval = time - self._time
            if interval > max(GAP, GAP_INTERVALS * self._interval):
                view.resume(time)
            self._interval = interval
        self._time = time
        if view.zones.watched is not None:
            mask = mask & view.zones.watched
        tracks, change, flooded = view.study(picture, mask, time)
        if flooded:
            self._model.reset()
            mask = self._model.apply(picture, time)
        messages = events.update(tracks, time)
        if change:
            messages.append(events.scene_changed(time, change))
        return Analysis(mask, tracks, messages, events.id, events.zones, events.best, view.is_learning(time))

    def finish(self, reason: str) -> list[Message]:
        """End the open event now. Motion that goes on opens a new one."""
        return self._events.end(self._time, reason)
