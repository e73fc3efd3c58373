"""From each pixel's evidence to whole shapes."""

from functools import cache

import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.models.pixels import EVEN
from leeward.models.runs import Runs
from leeward.models.view import CELL, Bytes, Floats

_POOL = 5  # pixels along the side of the square whose evidence is averaged
_ENOUGH = EVEN + 6  # of averaged evidence
_FROM_LAST_MASK = 8  # evidence that a pixel gains by having been foreground
_FROM_REGION = 12  # and by lying well inside a region that is sure of an object
_CRACK = 3  # pixels
_SMALL_HOLE = 100  # pixels
_FAINT = 24  # mean evidence from which a larger hole is part of its object, not a view through it


@cache
def square(side: int) -> Bytes:
    return np.ones((side, side), np.uint8)


def candidates(evidence: Bytes, belief: Floats, last_mask: Mask) -> Mask:
    inside = cv2.convertScaleAbs(cv2.erode(belief, square(3)), alpha=_FROM_REGION)
    pooled = cv2.add(cv2.blur(evidence, (_POOL, _POOL)), cv2.resize(inside, None, fx=CELL, fy=CELL))
    pooled = cv2.add(pooled, cv2.min(last_mask, _FROM_LAST_MASK))
    return np.asarray(cv2.threshold(pooled, _ENOUGH, 255, cv2.THRESH_BINARY)[1], np.uint8)


def close_cracks(mask: Mask) -> Mask:
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(_CRACK)), np.uint8)


def fill_holes(mask: Mask, evidence: Bytes) -> None:
    gaps = Runs(mask, 0)
    y, first, end, part = gaps.table.T
    holes = np.ones(len(gaps), np.bool_)
    holes[part[(y == 0) | (y == mask.shape[0] - 1) | (first == 0) | (end == mask.shape[1])]] = False
    if holes.any():
        gaps.paint(holes & ((gaps.areas < _SMALL_HOLE) | (gaps.means(evidence) > _FAINT)), mask)
