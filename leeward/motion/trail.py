"""One blob's history, and how far it has really gone."""

from collections import deque
from collections.abc import Iterator
from math import hypot, sqrt
from typing import NamedTuple

from leeward.motion.blobs import Blob
from leeward.schema.base import Point

STEP = 0.095  # seconds, at least, between the places that travel is measured by
STEPS, RECENT_STEPS = 40, 8
STRAIGHT = 0.7  # the distance got, as a share of the way taken
JUMP = 0.42  # mismatch from which a step is no travel
ALIKE = 0.6  # ratio of sides, for blobs that do not touch to be one thing
PATH_POINTS = 32
PATH_INTERVAL = 0.25  # seconds between a path's points, doubled whenever it fills up


class Step(NamedTuple):
    time: float
    x: float
    y: float
    length: float
    """Of the way that led here."""


class Trail:
    """Lengths are in cells."""

    def __init__(self, blob: Blob, time: float, grid: tuple[int, int]) -> None:
        self.blob = blob
        self.born = self.seen = time
        self.hits = self.frames = 1
        self.misses = 0
        """Frames since it was last seen."""
        self._velocity = (0.0, 0.0)
        self.x = self.y = 0.0
        """What its movements add up to."""
        self._steps = deque([Step(time, 0, 0, 0)], maxlen=STEPS)
        self._rows, self._columns = grid
        self.path: tuple[Point, ...] = (self._centre(),)
        self._path_time, self._path_interval = time, PATH_INTERVAL

    def extend(self, blob: Blob, time: float, mismatch: float) -> None:
        old, elapsed = self.blob, max(time - self.seen, 1e-3)
        dx = _shift(old.left, old.x, old.right, blob.left, blob.x, blob.right, self._columns)
        dy = _shift(old.top, old.y, old.bottom, blob.top, blob.y, blob.bottom, self._rows)
        rate = max(1 / self.hits, elapsed / (elapsed + 0.2))
        vx, vy = self._velocity
        self._velocity = vx + rate * (dx / elapsed - vx), vy + rate * (dy / elapsed - vy)
        if mismatch > JUMP and self.hits > 2:
            dx = dy = 0.0  # it has split, merged or hopped to a neighbour
        self.x, self.y = self.x + dx, self.y + dy
        if time - self._steps[-1].time >= STEP:
            self._steps.append(Step(time, self.x, self.y, self._length()))
        self.blob, self.seen, self.misses = blob, time, 0
        self.hits, self.frames = self.hits + 1, self.frames + 1
        if time - self._path_time >= self._path_interval:
            if len(self.path) >= PATH_POINTS:
                self.path, self._path_interval = self.path[::2], 2 * self._path_interval
            self.path, self._path_time = (*self.path, self._centre()), time

    def miss(self) -> None:
        self.misses, self.frames = self.misses + 1, self.frames + 1

    def travel(self) -> float:
        """How far it has got in a fairly straight line, in all its steps or in the last few."""
        length, furthest = self._length(), 0.0
        for first in self._steps[0], self._steps[max(0, len(self._steps) - RECENT_STEPS)]:
            distance = hypot(self.x - first.x, self.y - first.y)
            if distance > STRAIGHT * (length - first.length):
                furthest = max(furthest, distance)
        return furthest

    def mismatches(self, blobs: list[Blob], time: float) -> Iterator[tuple[int, float]]:
        """The index of each blob that could be its next sighting, and how badly it fits, from 0 to 1."""
        old, elapsed = self.blob, time - self.seen
        dx, dy = self._velocity[0] * elapsed, self._velocity[1] * elapsed
        left, top, right, bottom = old.left + dx, old.top + dy, old.right + dx, old.bottom + dy
        # In its own lengths. Something seen once has no velocity yet, and may be fast.
        leeway = min(12 * elapsed, 3) if self.hits == 1 else min(3 * elapsed, 1)
        reach = 1 + leeway * sqrt(old.area)
        for index, blob in enumerate(blobs):
            if blob.left - right > reach or left - blob.right > reach:
                continue
            gap = max(blob.left - right, left - blob.right, blob.top - bottom, top - blob.bottom)
            size = sqrt(min(old.area, blob.area))
            likeness = size / sqrt(max(old.area, blob.area))
            if gap <= 0 or (gap <= 1 + leeway * size and likeness >= ALIKE):
                distance = hypot(blob.x - old.x - dx, blob.y - old.y - dy)
                yield index, 1 - likeness * size / (size + distance)

    def _length(self) -> float:
        last = self._steps[-1]
        return last.length + hypot(self.x - last.x, self.y - last.y)

    def _centre(self) -> Point:
        return round(self.blob.x / self._columns, 4), round(self.blob.y / self._rows, 4)


def _shift(
    low: float, mid: float, high: float, new_low: float, new_mid: float, new_high: float, end: int
) -> float:
    """Movement along one axis: the middle one of the two sides' and the centre's.

    A blob that only grows moves one side. At the picture's edge that is all that there is to see.
    """
    lows, highs = new_low - low, new_high - high
    if low <= 0 or new_low <= 0 or high >= end or new_high >= end:
        return new_mid - mid
    return max(min(lows, highs), min(max(lows, highs), new_mid - mid))
