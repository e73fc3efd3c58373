"""Finds the whole-pixel shift that lays a shaken picture over its background."""

import cv2
import numpy as np

from leeward.models.jit import inline, kernel
from leeward.models.view import CELL, Bytes, View

Shift = tuple[int, int]
"""Across and down: the background's pixel (x, y) is the picture's (x + across, y + down)."""

_REACH = 6  # cells that a picture may be shifted each way
_SMALLEST = 16 * CELL + 2 * CELL * _REACH  # pixels; a shorter side leaves too little to compare
_STRONG_EDGE = 30  # grey levels; no edge counts for more, so that a few bright ones cannot decide
_MARGIN = 1.02  # a shift must match this many times the edges that no shift matches
_STEADY = 0.97  # of the edges that usually match: with as many, no shift is tried
_IN_PLACE = 0.9  # and with this many, only the nearest shifts are tried
_LOST = 0.4  # of the edges that usually match: with fewer, something hides the view and no shift is trusted
_BORDER = CELL * (_REACH + 1)  # pixels that are not compared, so that every shift stays in the picture
_ROWS, _CELL_ROWS = 6, 3  # one row in so many is compared
_MEMORY = 5.0  # seconds
_ASKEW = 2.0  # pixels of lasting shift from which the background is drawn after the picture


class Shake:
    def __init__(self) -> None:
        self._usual = 0.0
        self._lasting = [0.0, 0.0]

    def measure(self, view: View, background: View, elapsed: float) -> Shift:
        luma, known = view.planes[0], background.planes[0]
        if min(luma.shape) < _SMALLEST:
            return 0, 0
        unshifted = _shared_edges(luma, known, 0, 0, _BORDER, _ROWS)
        across, down, best = 0, 0, unshifted
        if unshifted < _STEADY * self._usual:
            across, down, best = _best_shift(luma, known, 0, 0, 1, _BORDER, _ROWS)
        if across or down or best < _IN_PLACE * self._usual or not self._usual:
            x, y, _ = _best_shift(view.cells[0], background.cells[0], 0, 0, _REACH, _REACH, _CELL_ROWS)
            x, y, far = _best_shift(luma, known, CELL * x, CELL * y, 3, _BORDER, _ROWS)
            if far > best:
                across, down, best = x, y, far
        if best <= max(_MARGIN * unshifted, _LOST * self._usual):
            across = down = 0
        rate = min(1.0, elapsed / _MEMORY)
        self._usual += (rate if self._usual else 1) * (best + 1 - self._usual)
        return self._eased(0, across, rate), self._eased(1, down, rate)

    def _eased(self, axis: int, shift: int, rate: float) -> int:
        """Leave one pixel of a lasting shift undone. As that is learned, the unwatched edge closes."""
        self._lasting[axis] += rate * (shift + 1e-9 - self._lasting[axis])
        lasting = self._lasting[axis]
        return shift - (lasting > _ASKEW and shift != 0) + (lasting < -_ASKEW and shift != 0)


def shifted(plane: Bytes, across: int, down: int) -> Bytes:
    """The plane with its pixel (across, down) in the corner, and its edges repeated to keep its size."""
    height, width = plane.shape
    kept = plane[max(down, 0) : height + min(down, 0), max(across, 0) : width + min(across, 0)]
    borders = max(-down, 0), max(down, 0), max(-across, 0), max(across, 0)
    return np.asarray(cv2.copyMakeBorder(kept, *borders, cv2.BORDER_REPLICATE), np.uint8)


def fill_unseen(planes: Bytes, background: Bytes, across: int, down: int) -> Bytes:
    """Show the background along the edges that a shift took out of the picture."""
    rows = slice(-down, None) if down > 0 else slice(-down)
    columns = slice(-across, None) if across > 0 else slice(-across)
    planes[:, rows] = background[:, rows]
    planes[:, :, columns] = background[:, :, columns]
    return planes


@kernel
def _best_shift(
    luma: Bytes, known: Bytes, across: int, down: int, radius: int, border: int, stride: int
) -> tuple[int, int, int]:
    """The shift within `radius` of (across, down) that shares most edges, and their sum. Ties stay put."""
    best = across, down, _shared_edges(luma, known, across, down, border, stride)
    for y in range(down - radius, down + radius + 1):
        for x in range(across - radius, across + radius + 1):
            shared = _shared_edges(luma, known, x, y, border, stride)
            if shared > best[2]:
                best = x, y, shared
    return best


@inline
def _shared(a: np.uint8, next_a: np.uint8, b: np.uint8, next_b: np.uint8) -> np.uint8:
    """The lesser of two steps that go the same way, less that of two that go opposite ways, plus the cap."""
    cap = np.uint8(_STRONG_EDGE)
    up_a, down_a = np.uint8(max(a, next_a) - a), np.uint8(max(a, next_a) - next_a)
    up_b, down_b = np.uint8(max(b, next_b) - b), np.uint8(max(b, next_b) - next_b)
    alike = min(max(min(up_a, up_b), min(down_a, down_b)), cap)
    opposed = min(max(min(up_a, down_b), min(down_a, up_b)), cap)
    return np.uint8(cap + alike - opposed)


@kernel
def _shared_edges(luma: Bytes, known: Bytes, across: int, down: int, border: int, stride: int) -> int:
    """How well the edges of every `stride`th row agree. Whatever hides the background adds about 0."""
    height, width = luma.shape
    total = 0
    for y in range(border, height - border - 2, stride):
        a, a_below = luma[y + down, border + across :], luma[y + down + 2, border + across :]
        b, b_below = known[y, border:], known[y + 2, border:]
        count, row = width - 2 * border - 2, np.int32(0)
        for x in range(count):
            both = _shared(a[x], a[x + 2], b[x], b[x + 2]) + _shared(a[x], a_below[x], b[x], b_below[x])
            row = np.int32(row + np.uint8(both))
        total += row - 2 * _STRONG_EDGE * count
    return total
