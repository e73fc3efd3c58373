"""A picture as planes of brightness and colour, at the three scales that the live stages use."""

from functools import cache, cached_property

import cv2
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
_TO_BGR = np.array([[1, 4 / 3, 0], [1, -4 / 3 * 29 / 150, -4 / 3 * 77 / 150], [1, 0, 4 / 3]])


class View:
    def __init__(self, planes: Bytes) -> None:
        self.planes = planes
        """(3, height, width): Y, ¾(B - Y) and ¾(R - Y). Both sides are multiples of CELL."""

    @classmethod
    def of(cls, picture: Picture) -> "View":
        return cls(_split(whole_cells(picture)))

    @cached_property
    def half(self) -> Bytes:
        return _halve_planes(self.planes)

    @cached_property
    def cells(self) -> Bytes:
        return _halve_planes(self.half)

    def picture(self) -> Picture:
        """The planes as BGR again."""
        matrix = np.column_stack([_TO_BGR, -NEUTRAL * _TO_BGR[:, 1:].sum(axis=1)])
        return np.asarray(cv2.transform(cv2.merge(list(self.planes)), matrix), np.uint8)


def whole_cells(image: NDArray[np.generic]) -> np.ndarray:
    """The image with its last row and column repeated until cells cover it exactly."""
    below, beside = (max(-side % CELL, _SHORTEST - side) for side in image.shape[:2])
    if not below and not beside:
        return image
    return cv2.copyMakeBorder(np.asarray(image), 0, below, 0, beside, cv2.BORDER_REPLICATE)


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
def _halve_planes(planes: Bytes) -> Bytes:
    count, height, width = planes.shape
    return halve(planes.reshape(count * height, width)).reshape(count, height // 2, width // 2)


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


@inline
def _colour(channel: np.int16, luma: np.int16) -> np.int16:
    difference = np.int16(np.int16(3 * (channel - luma)) >> 2)
    return min(max(np.int16(NEUTRAL + difference), np.int16(0)), np.int16(255))


@kernel
def _split(picture: Picture) -> Bytes:
    height, width, _ = picture.shape
    planes = np.empty((3, height * width), np.uint8)
    bgr, lumas, blues, reds = picture.ravel(), planes[0], planes[1], planes[2]
    for i in range(height * width):
        blue, green, red = np.int16(bgr[3 * i]), np.int16(bgr[3 * i + 1]), np.int16(bgr[3 * i + 2])
        luma = np.int16(np.uint16(29 * blue + 150 * green + 77 * red + 128) >> 8)
        lumas[i], blues[i], reds[i] = luma, _colour(blue, luma), _colour(red, luma)
    return planes.reshape(3, height, width)
