"""A picture as planes of brightness and colour, at the three scales that the live stages use."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.models.jit import inline, kernel

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Colour = tuple[np.uint8, np.uint8, np.uint8]

CELL = 4
"""Pixels along the side of a cell, the unit in which regions are judged and learning is paused."""

NEUTRAL = 128
"""The value of grey in the two colour planes."""

_SHORTEST = 6 * CELL  # pixels; OpenCV would take a smaller grid of cells for a scalar


class View:
    def __init__(self, planes: Bytes) -> None:
        self.planes = planes
        """(3, height, width): Y, ¾(B - Y) and ¾(R - Y). Both sides are multiples of CELL."""
        self.half, self.cells = _smaller_scales(planes)

    @classmethod
    def of(cls, picture: Picture) -> "View":
        return cls(_split(picture))


@kernel
def halve(plane: Bytes) -> Bytes:
    """The rounded mean of each 2x2 square."""
    small = np.empty((plane.shape[0] // 2, plane.shape[1] // 2), np.uint8)
    pairs = plane.view(np.uint16)
    for y in range(small.shape[0]):
        for x in range(small.shape[1]):
            upper, lower = pairs[2 * y, x], pairs[2 * y + 1, x]
            small[y, x] = np.uint16((upper & 255) + (upper >> 8) + (lower & 255) + (lower >> 8) + 2) >> 2
    return small


@kernel
def cell_means(plane: Bytes) -> Bytes:
    return halve(halve(plane))


@kernel
def _smaller_scales(planes: Bytes) -> tuple[Bytes, Bytes]:
    count, height, width = planes.shape
    half = halve(planes.reshape(count * height, width))
    return half.reshape(count, height // 2, -1), halve(half).reshape(count, height // CELL, -1)


@cache
def square(side: int) -> Bytes:
    """A structuring element."""
    return np.ones((side, side), np.uint8)


@inline
def ramp(value: float | np.floating, zero: float, one: float) -> np.float32:
    """0 at or beyond `zero`, 1 at or beyond `one`, and a straight line between."""
    return min(
        max((np.float32(value) - np.float32(zero)) * np.float32(1 / (one - zero)), np.float32(0)),
        np.float32(1),
    )


@inline
def gap(a: np.uint8, b: np.uint8) -> np.uint8:
    """|a - b|, without leaving bytes, of which a vector holds most."""
    return np.uint8(max(a, b) - min(a, b))


@inline
def colour_distance(a: Colour, b: Colour) -> np.uint8:
    """The sum of the three gaps, up to 255."""
    total = gap(a[0], b[0])
    total = np.uint8(total + min(gap(a[1], b[1]), np.uint8(255 - total)))
    return np.uint8(total + min(gap(a[2], b[2]), np.uint8(255 - total)))


@kernel
def spread_row(cells: Floats, pixels: Floats) -> None:
    """Give each pixel of a row the value of its cell."""
    for cell in range(len(cells)):
        for x in range(CELL):
            pixels[CELL * cell + x] = cells[cell]


@kernel
def window_means(cells: Floats | Bytes, unit: float) -> Floats:
    """The mean of the 3x3 cells around each of (planes, rows, columns), in `unit`s. Edges are repeated."""
    planes, rows, columns = cells.shape
    means = np.empty((planes, rows, columns), np.float32)
    sums = np.empty(columns + 2, np.float32)
    scale = np.float32(1 / (9 * unit))
    for plane in range(planes):
        for y in range(rows):
            above, below = cells[plane, max(y - 1, 0)], cells[plane, min(y + 1, rows - 1)]
            for x in range(columns):
                sums[x + 1] = np.float32(above[x]) + np.float32(cells[plane, y, x]) + np.float32(below[x])
            sums[0], sums[columns + 1] = sums[1], sums[columns]
            for x in range(columns):
                means[plane, y, x] = (sums[x] + sums[x + 1] + sums[x + 2]) * scale
    return means


@kernel
def window_maxima(cells: Bytes) -> Bytes:
    """The greatest of the 3x3 cells around each."""
    rows, columns = cells.shape
    maxima, tallest = np.empty_like(cells), np.zeros(columns + 2, np.uint8)
    for y in range(rows):
        above, below = np.uintp(max(y - 1, 0)), np.uintp(min(y + 1, rows - 1))
        for x in range(columns):
            tallest[x + 1] = max(cells[above, x], cells[y, x], cells[below, x])
        for x in range(columns):
            maxima[y, x] = max(tallest[x], tallest[x + 1], tallest[x + 2])
    return maxima


@inline
def _clipped(level: int | np.integer) -> np.int16:
    return min(max(np.int16(level), np.int16(0)), np.int16(255))


@inline
def _colour(channel: np.int16, luma: np.int16) -> np.int16:
    return _clipped(NEUTRAL + (np.int16(3 * (channel - luma)) >> 2))


@kernel
def _split(picture: Picture) -> Bytes:
    height, width, _ = picture.shape
    padded = max(height + -height % CELL, _SHORTEST), max(width + -width % CELL, _SHORTEST)
    planes, rows = np.empty((3, *padded), np.uint8), picture.reshape(height, -1)
    for y in range(height):
        for x in range(width):
            blue, green = np.int16(rows[y, 3 * x]), np.int16(rows[y, 3 * x + 1])
            red = np.int16(rows[y, 3 * x + 2])
            luma = np.int16(np.uint16(29 * blue + 150 * green + 77 * red + 128) >> 8)
            planes[0, y, x], planes[1, y, x], planes[2, y, x] = luma, _colour(blue, luma), _colour(red, luma)
    _repeat_edges(planes, height, width)
    return planes


@inline
def _repeat_edges(planes: Bytes, height: int, width: int) -> None:
    """Fill the padding with the picture's last row and column."""
    for plane in range(len(planes)):
        for y in range(planes.shape[1]):
            for x in range(width if y < height else 0, planes.shape[2]):
                planes[plane, y, x] = planes[plane, min(y, height - 1), min(x, width - 1)]


@kernel
def to_bgr(planes: Bytes) -> Picture:
    """A view's planes, at any scale, as a picture again. The factors are in 64ths."""
    _, height, width = planes.shape
    rows = np.empty((height, 3 * width), np.uint8)
    for y in range(height):
        for x in range(width):
            luma, blue, red = planes[0, y, x], planes[1, y, x] - NEUTRAL, planes[2, y, x] - NEUTRAL
            rows[y, 3 * x] = _clipped(luma + (np.int16(85 * blue + 32) >> 6))
            rows[y, 3 * x + 1] = _clipped(luma - (np.int16(16 * blue + 44 * red + 32) >> 6))
            rows[y, 3 * x + 2] = _clipped(luma + (np.int16(85 * red + 32) >> 6))
    return rows.reshape(height, width, 3)
