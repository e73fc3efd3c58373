"""From each pixel's evidence to whole shapes."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.models.jit import inline, kernel
from leeward.models.pixels import EVEN
from leeward.models.runs import Table, find_parts, paint_parts, part_means, runs_of, signed
from leeward.models.view import Bytes

_POOL = 5  # pixels along the side of the square whose evidence is averaged
_ENOUGH = EVEN + 2  # of averaged evidence
_HALO = 0.3  # a pixel with less than this share of the contrast two pixels further in is blur
_SMALL_HOLE = 100  # pixels
_FAINT = 12  # mean contrast from which a larger hole is part of its object, not a view through it


@kernel
def candidates(evidence: Bytes) -> Mask:
    """The pixels whose square has enough evidence on average. The picture is mirrored at its edges."""
    height, width = evidence.shape
    mask, sums = np.empty_like(evidence), np.empty(width + _POOL - 1, np.uint16)
    reach, enough = _POOL // 2, np.uint16(_ENOUGH * _POOL**2 + _POOL**2 // 2)
    for y in range(height):
        for x in range(width):
            total = np.uint16(0)
            for down in range(_POOL):
                total = np.uint16(total + evidence[_mirrored(y + down - reach, height), x])
            sums[reach + x] = total
        for x in range(reach):
            sums[x], sums[reach + width + x] = sums[2 * reach - x], sums[reach + width - 2 - x]
        for x in range(width):
            total = np.uint16(0)
            for across in range(_POOL):
                total = np.uint16(total + sums[x + across])
            mask[y, x] = 255 * (total > enough)
    return mask


@inline
def _mirrored(index: int, size: int) -> np.uintp:
    return np.uintp(min(abs(index), 2 * size - 2 - index))


@kernel
def fill_holes(mask: Mask, contrast: Bytes) -> None:
    table, areas = find_parts(mask, 0)
    holes = _enclosed(table, len(areas), *mask.shape)
    table = runs_of(table, holes)
    contrasts = part_means(table, areas, contrast)
    for part in range(len(areas)):
        holes[part] = areas[part] < _SMALL_HOLE or contrasts[part] > _FAINT
    paint_parts(table, holes, mask)


@kernel
def trim(table: Table, contrast: Bytes) -> None:
    """Drop up to two pixels of blur from each end of each run, unless the picture ends there."""
    for run in range(len(table)):
        row, first, end = contrast[table[run, 0]], signed(table[run, 1]), signed(table[run, 2])
        for _ in range(2):
            if end - first > 4:
                first += first > 0 and row[first] < _HALO * row[first + 2]
                end -= end < len(row) and row[end - 1] < _HALO * row[end - 3]
        table[run, 1], table[run, 2] = first, end


@kernel
def _enclosed(table: Table, count: int, height: int, width: int) -> NDArray[np.bool_]:
    """For each part, whether it keeps clear of the picture's edges."""
    enclosed = np.ones(count, np.bool_)
    for run in range(len(table)):
        if table[run, 0] == 0 or table[run, 0] == height - 1 or table[run, 1] == 0 or table[run, 2] == width:
            enclosed[table[run, 3]] = False
    return enclosed
