"""What tells an object from a patch of light or a ghost: it has an outline, and it hides what is behind it."""

import numpy as np

from leeward.arrays import Mask
from leeward.models.jit import inline, kernel
from leeward.models.runs import Table, signed
from leeward.models.view import Bytes, Floats

_STEP = 2  # pixels to either side of an outline between which its edge is measured
_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0))
_GRAIN = 4.0  # grey levels of gradient that are put down to noise


SEEN, KNOWN, NEW = range(3)
"""Rows of `edges`: the step in the picture, in the background, and in their difference."""


@inline
def _within(index: int, size: int) -> np.uint32:
    return np.uint32(min(max(index, 0), size - 1))


@kernel
def edges(table: Table, count: int, mask: Mask, planes: Bytes, known: Bytes) -> Floats:
    """(3, blobs): the mean step across each blob's outline, in levels of brightness plus colour.

    A blob that fills the picture has no outline, and counts as having a sharp, new one.
    """
    height, width = mask.shape
    sums = np.zeros((4, count), np.float32)
    for run in range(len(table)):
        y, first, end = signed(table[run, 0]), signed(table[run, 1]), signed(table[run, 2])
        length = in_picture = in_background = in_difference = 0
        for down, across in _SIDES:
            beyond, outer_y, inner_y = (
                _within(y + down, height),
                _within(y + _STEP * down, height),
                _within(y - _STEP * down, height),
            )
            for x in range(end - 1 if across > 0 else first, first + 1 if across < 0 else end):
                if mask[beyond, _within(x + across, width)]:
                    continue
                outer_x, inner_x = _within(x + _STEP * across, width), _within(x - _STEP * across, width)
                length += 1
                for plane in range(3):
                    a = signed(planes[plane, inner_y, inner_x]) - signed(planes[plane, outer_y, outer_x])
                    b = signed(known[plane, inner_y, inner_x]) - signed(known[plane, outer_y, outer_x])
                    in_picture += abs(a)
                    in_background += abs(b)
                    in_difference += abs(a - b)
        for row, total in enumerate((in_picture, in_background, in_difference, length)):
            sums[row, table[run, 3]] += total
    for blob in range(count):
        for row in range(3):
            sums[row, blob] = sums[row, blob] / sums[3, blob] if sums[3, blob] else 255 * (row != KNOWN)
    return sums[:3]


@kernel
def texture_kept(table: Table, count: int, luma: Bytes, known: Bytes) -> Floats:
    """For each blob, how well its gradients follow the background's: about 1 in a shadow, 0 on an object.

    Even rows are enough. Gradients count by the root of their length, or a few edges would outvote the rest.
    """
    height, width = luma.shape
    sums = np.zeros((3, count), np.float32)
    grain = np.float32(_GRAIN)
    for run in range(len(table)):
        y, left, end = signed(table[run, 0]), max(signed(table[run, 1]) - 1, 0), signed(table[run, 2])
        if y % 2:
            continue
        above, below = max(y - 1, 0), min(y + 1, height - 1)
        a, a_above, a_below = luma[y, left:], luma[above, left:], luma[below, left:]
        b, b_above, b_below = known[y, left:], known[above, left:], known[below, left:]
        both = seen = usual = np.float32(0)
        for x in range(min(end, width - 1) - 1 - left):
            ax, ay = (
                np.float32(a[x + 2]) - np.float32(a[x]),
                np.float32(a_below[x + 1]) - np.float32(a_above[x + 1]),
            )
            bx, by = (
                np.float32(b[x + 2]) - np.float32(b[x]),
                np.float32(b_below[x + 1]) - np.float32(b_above[x + 1]),
            )
            a_length, b_length = (
                np.sqrt(ax * ax + ay * ay + grain * grain),
                np.sqrt(bx * bx + by * by + grain * grain),
            )
            both += (ax * bx + ay * by) / np.sqrt(a_length * b_length)
            seen += a_length - grain
            usual += b_length - grain
        for row, total in enumerate((both, seen, usual)):
            sums[row, table[run, 3]] += total
    for blob in range(count):
        sums[0, blob] /= np.sqrt(sums[1, blob] * sums[2, blob] + 1)
    return sums.ravel()[:count]
