"""From each pixel's evidence to whole shapes."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.models.jit import kernel
from leeward.models.pixels import EVEN
from leeward.models.runs import Runs, Table, signed
from leeward.models.view import Bytes

_POOL = 5  # pixels along the side of the square whose evidence is averaged
_ENOUGH = EVEN + 2  # of averaged evidence
_HALO = 0.3  # a pixel with less than this share of the contrast two pixels further in is blur
_SMALL_HOLE = 100  # pixels
_FAINT = 12  # mean contrast from which a larger hole is part of its object, not a view through it


def candidates(evidence: Bytes) -> Mask:
    pooled = cv2.blur(evidence, (_POOL, _POOL))
    return np.asarray(cv2.threshold(pooled, _ENOUGH, 255, cv2.THRESH_BINARY)[1], np.uint8)


def fill_holes(mask: Mask, contrast: Bytes) -> None:
    gaps = Runs(mask, 0)
    holes = _enclosed(gaps.table, len(gaps), *mask.shape)
    if holes.any():
        gaps.paint(holes & ((gaps.areas < _SMALL_HOLE) | (gaps.means(contrast) > _FAINT)), mask)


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
