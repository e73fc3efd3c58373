"""All that is known about a camera's view at one picture size, but for the model's background."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.motion.backdrop import Backdrop
from leeward.motion.blobs import find_blobs
from leeward.motion.candidate import Caution
from leeward.motion.changes import ChangeWatch, Reason
from leeward.motion.grid import cell_size, occupied, pooled
from leeward.motion.tracks import Track, Tracker
from leeward.motion.zones import ZoneMap
from leeward.schema.detection import Detection

LEARNING = 1.0  # seconds after a start in which nothing is reported
YOUNG = 2.5  # seconds after a start in which an object must travel to count
SETTLING = 0.5  # the same after a scene change, a gap or new settings
GLANCE = 0.49  # seconds between looks at the whole picture
SURGE, SURGE_FACTOR = 0.02, 1.33  # a mask that has grown by this share and factor gets that look at once
FLOODED = 0.2  # of the picture: a model that marks this much after a scene change starts again
CLOSE, COVERED = 0.35, 0.95  # of the picture: an object between these suspends the watch for changes
RESTART_INTERVAL = 0.6  # seconds


class Sighting(NamedTuple):
    tracks: tuple[Track, ...]
    change: Reason | None
    """A scene change to announce."""
    flooded: bool
    """The model has not coped with a scene change, and should start again."""


class View:
    def __init__(self, picture: Picture, time: float, settings: Detection, track_ids: Iterator[int]) -> None:
        self.shape = picture.shape[0], picture.shape[1]
        self._side = cell_size(self.shape)
        cells = self._cells(picture)
        self._grid = cells.shape[0], cells.shape[1]
        self.zones = ZoneMap(settings, self.shape, self._grid)
        self.tracker = Tracker(self._grid, track_ids)
        self._watch = ChangeWatch(cells, time)
        self._backdrop = Backdrop(cells, time)
        self._marked = 0.0
        self._first = self._start = time
        self._wary_until = time + YOUNG

    def configure(self, settings: Detection, time: float) -> None:
        """What a new sensitivity or a lifted ignore zone brings into the mask has not just arrived."""
        self.zones = ZoneMap(settings, self.shape, self._grid)
        self._wary_until = max(self._wary_until, time + SETTLING)

    def resume(self, time: float) -> None:
        """Carry on after a gap, across which nothing can be followed."""
        self.tracker.candidates.clear()
        self._wary_until = time + YOUNG

    def is_learning(self, time: float) -> bool:
        return time - self._start < LEARNING

    def study(self, picture: Picture, mask: Mask, time: float) -> Sighting:
        grid, marked = occupied(mask, self._side)
        watch = self._watch
        due = self.is_learning(time) or watch.reason is not None or time - self._backdrop.time >= GLANCE
        if not (due or marked):
            return Sighting(self.tracker.update([], time, Caution.NONE), None, flooded=False)
        cells = self._cells(picture)
        change = None
        if (due or marked > SURGE_FACTOR * self._marked + SURGE) and not self._is_hidden(marked):
            change, self._marked = self._look(cells, time), marked
        if watch.in_lull and marked > FLOODED and time - self._start > RESTART_INTERVAL:
            self._start, self._backdrop = time, Backdrop(cells, time)
            self.resume(time)
            return Sighting((), change, flooded=True)
        blobs = find_blobs(grid, cells, self._backdrop, self.zones) if marked else []
        if watch.reason:
            blobs = [blob for blob in blobs if blob.area < FLOODED * grid.size]
        if due and (watch.changing or not watch.reason):
            self._backdrop.learn(cells, grid, time, hurry=watch.changing)
        return Sighting(self.tracker.update(blobs, time, self._caution(time)), change, flooded=False)

    def _is_hidden(self, marked: float) -> bool:
        """A known object fills much of the view, and the camera's exposure may be following it."""
        if self._watch.reason or not CLOSE < marked < COVERED:
            return False
        least = CLOSE * self._grid[0] * self._grid[1]
        return any(one.in_motion and one.blob.area > least for one in self.tracker.candidates)

    def _look(self, cells: Picture, time: float) -> Reason | None:
        change = self._watch.look(cells, time)
        if self._watch.reason:
            self._wary_until = max(self._wary_until, time + SETTLING)
        if change and time - self._first < LEARNING:
            # A camera that has just started is still finding its exposure, which is no news.
            self._backdrop = Backdrop(cells, time)
            return None
        return change

    def _caution(self, time: float) -> Caution:
        turning = self._watch.reason in ("moved", "covered") and not self._watch.in_lull
        if turning or self.is_learning(time):
            return Caution.BLIND
        return Caution.WARY if time < self._wary_until else Caution.NONE

    def _cells(self, picture: Picture) -> Picture:
        cells = pooled(picture, self._side)
        return cells if cells.ndim == 3 else np.asarray(cv2.cvtColor(cells, cv2.COLOR_GRAY2BGR))
