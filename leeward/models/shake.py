"""Finds the whole-pixel shift that lays a shaken picture over its background."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.models.jit import inline, kernel
from leeward.models.view import CELL, Bytes, View

Steps = NDArray[np.int8]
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
_CHUNK = 1024  # steps whose sum fits in 16 bits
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
        across, down, best = _best_shift(luma, known, 0, 0, 0, _BORDER, _ROWS)
        unshifted = best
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
    usual = _steps(known, 0, border, stride, border)[border:-border]
    best = across, down, -_STRONG_EDGE * len(usual)
    for y in range(down - radius, down + radius + 1):
        seen = _steps(luma, y, border, stride, 0)
        for x in range(across - radius, across + radius + 1):
            shared = _shared_edges(seen, usual, border + x)
            if shared > best[2] or (shared == best[2] and (x, y) == (across, down)):
                best = x, y, shared
    return best


@kernel
def _steps(plane: Bytes, down: int, border: int, stride: int, margin: int) -> Steps:
    """The steps over two pixels, rightwards and then downwards, of every `stride`th row within the border.

    Rows lie end to end and are 0 within `margin` of their ends, so that a shift across is an offset.
    """
    height, width = plane.shape
    rows, levels, cap = range(border, height - border - 2, stride), plane.ravel(), np.uint8(_STRONG_EDGE)
    steps, done = np.zeros((2 * len(rows) * width // _CHUNK + 1) * _CHUNK + 2 * border, np.int8), 0
    for y in rows:
        for reach in 2, 2 * width:
            start = (y + down) * width
            for x in range(margin, width - margin - (2 if margin else 0)):
                a, b = levels[np.uintp(start + x)], levels[np.uintp(start + reach + x)]
                rise, fall = min(np.uint8(max(a, b) - a), cap), min(np.uint8(max(a, b) - b), cap)
                steps[np.uintp(done + x)] = np.uint8(rise - fall)
            done += width
    return steps


@inline
def _shared_edges(seen: Steps, usual: Steps, offset: int) -> int:
    """The lesser of each two steps, negative if they go opposite ways. What hides the view adds about 0."""
    total = 0
    for start in range(0, len(usual), _CHUNK):
        part = np.int16(0)
        for i in range(_CHUNK):
            a, b = seen[np.uintp(offset + start + i)], usual[np.uintp(start + i)]
            part = np.int16(part + max(min(a, b), np.int8(-max(a, b))))
        total += int(part)
    return total
