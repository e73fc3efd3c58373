"""One blob's history, and how far it has really gone."""

from collections import deque
from collections.abc import Iterator
from math import hypot, sqrt

from leeward.motion.blobs import Blob
from leeward.schema.base import Point

PLACES = 8
QUICK, SLOW = 0.095, 0.49  # seconds between places; a slow walker's way is straight only in long steps
SLOW_TRAVEL = 4.0  # cells; less than this in long steps may be a sway
STRAIGHT = 0.7  # the distance got, as a share of the way taken
VELOCITY_MEMORY = 0.2  # seconds
JUMP = 0.42  # mismatch from which a step is no travel
ALIKE = 0.6  # ratio of sides, for blobs that do not touch to be one thing
PATH_POINTS = 32
PATH_INTERVAL = 0.25  # seconds between a path's points, doubled whenever it fills up


class Course:
    """The last few places of a point, taken at least `interval` seconds apart."""

    def __init__(self, time: float, interval: float) -> None:
        self._places = deque([(0.0, 0.0, 0.0)], maxlen=PLACES)
        """x, y and the length of the way that led there."""
        self._time, self._interval = time, interval

    def advance(self, x: float, y: float, time: float) -> float:
        """Returns how far the point has got since the first place, or 0 if it has wandered."""
        (first_x, first_y, first_length), (last_x, last_y, length) = self._places[0], self._places[-1]
        length += hypot(x - last_x, y - last_y)
        if time - self._time >= self._interval:
            self._places.append((x, y, length))
            self._time = time
        distance = hypot(x - first_x, y - first_y)
        return distance if distance > STRAIGHT * (length - first_length) else 0.0


class Trail:
    """Lengths are in cells."""

    def __init__(self, blob: Blob, time: float, grid: tuple[int, int]) -> None:
        self.blob = blob
        self.born = self.seen = time
        self.hits = self.frames = 1
        self.misses = 0
        """Frames since it was last seen."""
        self.velocity = (0.0, 0.0)
        """Across and down, a second."""
        self.x = self.y = 0.0
        """What its movements add up to."""
        self.travel = 0.0
        """How far it has lately got in a fairly straight line."""
        self._quick, self._slow = Course(time, QUICK), Course(time, SLOW)
        self._rows, self._columns = grid
        self.path: tuple[Point, ...] = (self._centre(),)
        self._path_time, self._path_interval = time, PATH_INTERVAL

    def extend(self, blob: Blob, time: float, mismatch: float) -> None:
        old, elapsed = self.blob, max(time - self.seen, 1e-3)
        dx = _shift(old.left, old.x, old.right, blob.left, blob.x, blob.right, self._columns)
        dy = _shift(old.top, old.y, old.bottom, blob.top, blob.y, blob.bottom, self._rows)
        rate = max(1 / self.hits, elapsed / (elapsed + VELOCITY_MEMORY))
        vx, vy = self.velocity
        self.velocity = vx + rate * (dx / elapsed - vx), vy + rate * (dy / elapsed - vy)
        if mismatch > JUMP and self.hits > 2:
            dx = dy = 0.0  # it has split, merged or hopped to a neighbour
        self.x, self.y = self.x + dx, self.y + dy
        slow = self._slow.advance(self.x, self.y, time)
        self.travel = max(self._quick.advance(self.x, self.y, time), slow if slow > SLOW_TRAVEL else 0)
        self.blob, self.seen, self.misses = blob, time, 0
        self.hits, self.frames = self.hits + 1, self.frames + 1
        if time - self._path_time >= self._path_interval:
            if len(self.path) >= PATH_POINTS:
                self.path, self._path_interval = self.path[::2], 2 * self._path_interval
            self.path, self._path_time = (*self.path, self._centre()), time

    def miss(self) -> None:
        self.misses, self.frames = self.misses + 1, self.frames + 1

    def mismatches(self, blobs: list[Blob], time: float) -> Iterator[tuple[int, float]]:
        """The index of each blob that could be its next sighting, and how badly it fits, from 0 to 1."""
        old, elapsed = self.blob, time - self.seen
        dx, dy = self.velocity[0] * elapsed, self.velocity[1] * elapsed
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
