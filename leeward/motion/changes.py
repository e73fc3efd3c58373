"""Changes of the whole view: light, infrared, and a camera that is moved or covered."""

from math import exp
from typing import Literal

import cv2
import numpy as np

from leeward.arrays import Picture
from leeward.motion.comparison import Comparison, Thumbnail, compare, likeness, shift
from leeward.motion.grid import pooled

Reason = Literal["lighting", "infrared", "moved", "covered"]

THUMBNAIL_SIDE = 90  # pixels along the longer side, roughly
MEMORY = 10.0  # seconds; light that drifts more slowly, as at dusk, is no change
HIDDEN_MEMORY = 60.0  # seconds, while something hides most of the view
HOLD: dict[Reason, float] = {"lighting": 0.35, "infrared": 0.35, "moved": 0.95, "covered": 0.95}
"""Seconds that a change must last, which a flash, a jolt or a passing bird does not."""
STEADY = 1.2  # seconds without further change that end a change
LONGEST = 15.0  # seconds after which it ends, steady or not
DRIFT = 0.025  # of the light, on average: a change is still going on
GREY = 2.0  # grey levels between channels, in a picture without colour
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
        self._time = self._start = self._since = self._steady_since = time
        self._shake = self._excursion = 0.0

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
            hidden = seen.kept < seen.textured / 2 and seen.relit > 0.4
            memory = HIDDEN_MEMORY if hidden else min(MEMORY, time - self._start)
            cv2.accumulateWeighted(now, self._usual, elapsed / (elapsed + memory) if elapsed else 0)
        elif time - self._since >= HOLD[self.reason]:
            self.changing, self._usual, self._excursion = True, now, 0
            self._since = self._steady_since = time
            return self.reason
        return None

    def _follow(self, now: Thumbnail, seen: Comparison, time: float) -> None:
        if seen.drift > DRIFT or seen.kept < seen.textured / 2:
            self._usual, self._steady_since = now, time
        if time - self._steady_since >= STEADY or time - self._since >= LONGEST:
            self.changing, self.reason, self._usual = False, None, now

    def _explain(self, now: Thumbnail, seen: Comparison) -> Reason | None:
        """Light leaves detail in place. Someone close to the lens hides it, and leaves the rest as it was."""
        recoloured = min(seen.colour, seen.colour_before) < GREY < max(seen.colour, seen.colour_before) / 3
        light: Reason = "infrared" if recoloured and seen.detailed > 0.1 else "lighting"
        if seen.textured < 0.1:
            return light if seen.relit > 0.9 or (recoloured and seen.relit > 0.85) else None
        if seen.relit > 0.5 and seen.relit_kept > max(0.35 * seen.relit_textured, 0.3 * seen.kept):
            return light
        if seen.kept > 0.6 * seen.textured:
            return "infrared" if recoloured else None
        if seen.relit > 0.85 and likeness(now, self._usual) > 0.7:
            return light
        distance = shift(now, self._usual)
        if distance is not None and distance >= SHIFTED / 2:
            self._excursion = max(self._excursion, distance)
            return "moved" if distance >= max(SHIFTED, 1.5 * self._shake) else None
        gone = seen.kept + seen.blank < 0.06
        if gone and seen.detailed < 0.1:
            return "covered"
        if recoloured and (gone or seen.colour < GREY / 2):
            return "infrared"
        return "moved" if gone else None

    def _thumbnail(self, cells: Picture) -> Thumbnail:
        return pooled(cells, self._side).astype(np.float32)
