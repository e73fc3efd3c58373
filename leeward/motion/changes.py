"""Changes of the whole view: light, infrared, and a camera that is moved or covered."""

from math import exp
from typing import Literal

import cv2
import numpy as np

from leeward.arrays import Picture
from leeward.motion.comparison import Comparison, Thumbnail, compare, likeness, rim_kept, shift
from leeward.motion.grid import pooled

Reason = Literal["lighting", "infrared", "moved", "covered"]

THUMBNAIL_SIDE = 90  # pixels along the longer side, roughly
MEMORY = 10.0  # seconds; light that drifts more slowly, as at dusk, is no change
HIDDEN = 20.0  # seconds for which something that hides much of the view is not learned
HOLD: dict[Reason, float] = {"lighting": 0.35, "infrared": 0.35, "moved": 0.95, "covered": 0.95}
"""Seconds that a change must last, which a flash, a jolt or a passing bird does not."""
LULL = 0.3  # seconds without further change, after which the new view can be learned
STEADY = 1.2  # seconds without further change that end a change
LONGEST = 15.0  # seconds after which it ends, steady or not
RIM = 0.25  # of the picture's rim: what someone close to the lens leaves as it was
SHIFTED = 1.5  # thumbnail pixels by which a moved camera's picture has shifted
SHAKE_MEMORY = 60.0  # seconds for which a shift that came back excuses others like it


class ChangeWatch:
    """Compares each picture with those of the last few seconds."""

    def __init__(self, cells: Picture, time: float) -> None:
        self.reason: Reason | None = None
        """How the view differs, from the first frame on and so before that is certain."""
        self.changing = False
        """A change has been announced and has not yet come to rest."""
        self._side = max(1, round(max(cells.shape[:2]) / THUMBNAIL_SIDE))
        self._usual = self._thumbnail(cells)
        self._time = self._start = self._clear = self._since = self._steady_since = time
        self._intact = 0.0
        """The share of the detail that usually stays in place: water and leaves do not."""
        self._shake = self._excursion = 0.0

    @property
    def in_lull(self) -> bool:
        """A change has been announced and has stopped, at least for now."""
        return self.changing and self._time - self._steady_since >= LULL

    def look(self, cells: Picture, time: float) -> Reason | None:
        """Returns the reason once for each change, when it has become certain."""
        now = self._thumbnail(cells)
        elapsed, self._time = time - self._time, time
        seen = compare(now, self._usual)
        if self.changing:
            self._follow(now, seen, time)
            return None
        if self.reason is None:
            self._since = time
        self.reason = self._explain(now, seen)
        if self.reason is None:
            self._shake, self._excursion = max(self._shake * exp(-elapsed / SHAKE_MEMORY), self._excursion), 0
            self._learn(now, seen, elapsed)
        elif time - self._since >= HOLD[self.reason]:
            self.changing, self._usual, self._excursion = True, now, 0
            self._since = self._steady_since = time
            return self.reason
        return None

    def _learn(self, now: Thumbnail, seen: Comparison, elapsed: float) -> None:
        intact = seen.kept / seen.textured if seen.textured else 1.0
        if max(seen.relit, seen.recoloured) < 0.4:
            self._clear = self._time
        elif self._time - self._clear < HIDDEN:
            return
        memory = min(MEMORY, self._time - self._start)
        rate = elapsed / (elapsed + memory) if elapsed else 0
        cv2.accumulateWeighted(now, self._usual, rate)
        self._intact += rate * (intact - self._intact)

    def _follow(self, now: Thumbnail, seen: Comparison, time: float) -> None:
        turning = seen.drifted > 0.25 and seen.kept < self._intact * seen.textured / 2
        if turning or seen.drifted > 0.5:
            self._usual, self._steady_since = now, time
        if time - self._steady_since >= STEADY or time - self._since >= LONGEST:
            self.changing, self.reason, self._usual = False, None, now

    def _explain(self, now: Thumbnail, seen: Comparison) -> Reason | None:
        """Light leaves detail in place. Someone close to the lens hides it, and leaves the rest as it was."""
        stable = self._intact * seen.textured
        monochrome = min(seen.coloured, seen.coloured_before) < 0.1 and seen.recoloured > 0.4
        switched = monochrome and seen.detailed > 0.1
        light: Reason = "infrared" if switched else "lighting"
        if stable < 0.1:  # too little detail to go by, so all of the view must change
            changed = max(seen.relit, monochrome * seen.recoloured)
            return self._unless_hidden(now, light) if changed > 0.9 else None
        if seen.relit > 0.5 and seen.relit_kept > max(0.35 * seen.relit_textured, 0.3 * seen.kept):
            return light
        if seen.relit > 0.85 and likeness(now, self._usual) > 0.7:
            return self._unless_hidden(now, light)
        if switched and seen.recoloured_kept > max(0.35 * seen.kept, 0.05):
            return "infrared"
        if seen.kept > 0.6 * stable:
            return None
        gone = seen.kept + seen.blank < 0.06
        if gone and (switched or seen.detailed < 0.1):
            return self._unless_hidden(now, "infrared" if switched else "covered")
        distance = shift(now, self._usual)
        if distance is not None and distance >= SHIFTED / 2:
            self._excursion = max(self._excursion, distance)
            return "moved" if distance >= max(SHIFTED, 1.5 * self._shake) else None
        if self.reason == "moved" and distance is None:  # it has turned too far to match
            return "moved"
        return self._unless_hidden(now, "moved") if gone else None

    def _unless_hidden(self, now: Thumbnail, reason: Reason) -> Reason | None:
        return reason if rim_kept(now, self._usual) < RIM else None

    def _thumbnail(self, cells: Picture) -> Thumbnail:
        return pooled(cells, self._side).astype(np.float32)
