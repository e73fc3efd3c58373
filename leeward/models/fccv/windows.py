"""Each window's fuzzy colour coherence vector against its background (equations 3 to 6)."""

import numpy as np
from numpy.typing import NDArray

from leeward.models.fccv.colours import Codes
from leeward.models.jit import kernel

Floats = NDArray[np.float32]
Sums = NDArray[np.int32]

BLOCK = 64
"""Memberships are stored in blocks of this many: loops of a fixed length vectorise with no remainder."""

UNIT = 1 << 21
"""A membership of 1. Running sums of whole numbers never drift, and 31x31 of these fit in int32."""

_LEAST = np.float32(1e-3)  # of a sum: decay stops here, short of the denormal numbers that are slow


@kernel
def compare_windows(
    codes: Codes,
    table: Sums,
    side: int,
    stride: int,
    background: Floats,
    thresholds: Floats,
    rates: Floats,
    scratch: Sums,
) -> Floats:
    """Return S for each window, and move its background at its rate if S is over its threshold.

    `codes` is the padded picture and `table` (blocks, codes, BLOCK). `thresholds`, `rates` and the result
    are (rows, cells), `background` (rows, blocks, cells, BLOCK) and `scratch` (2, blocks, width, BLOCK).
    """
    blocks, (rows, cells) = len(table), thresholds.shape
    similarities = np.zeros_like(thresholds)
    columns, windows = scratch[0], scratch[1]
    columns[:] = 0
    scale = np.float32(1 / (side * side * UNIT))
    for row in range(rows):
        bottom = row * stride + side
        for block in range(blocks):
            for y in range(bottom - stride if row else 0, bottom):
                _slide_down(columns[block], table[block], codes, y, side)
            _sum_across(columns[block], side, stride, windows[block, :cells])
            for cell in range(cells):
                shared = np.float32(0)
                for i in range(BLOCK):
                    shared += min(np.float32(windows[block, cell, i]), background[row, block, cell, i])
                similarities[row, cell] += shared * scale
        for block in range(blocks):
            for cell in range(cells):
                rate = rates[row, cell]
                if rate == 0 or similarities[row, cell] <= thresholds[row, cell]:
                    continue
                for i in range(BLOCK):
                    old = background[row, block, cell, i]
                    new = old + rate * (np.float32(windows[block, cell, i]) - old)
                    background[row, block, cell, i] = max(new, _LEAST)
    return similarities


@kernel
def _slide_down(columns: Sums, table: Sums, codes: Codes, y: int, side: int) -> None:
    """Make `columns` the sums over the `side` rows that end with row `y`."""
    sums, shares = columns.ravel(), table.ravel()
    if y < side:
        for x in range(codes.shape[1]):
            entering = codes[y, x] * BLOCK
            for i in range(BLOCK):
                sums[x * BLOCK + i] += shares[entering + i]
    else:
        for x in range(codes.shape[1]):
            entering, leaving = codes[y, x] * BLOCK, codes[y - side, x] * BLOCK
            for i in range(BLOCK):
                sums[x * BLOCK + i] += shares[entering + i] - shares[leaving + i]


@kernel
def _sum_across(columns: Sums, side: int, stride: int, windows: Sums) -> None:
    """Equation 3 for a row of windows."""
    source, target = columns.ravel(), windows.ravel()
    for cell in range(len(windows)):
        left = max(cell * stride * BLOCK, 0)  # tells the compiler that no index counts from the end
        for i in range(BLOCK):
            at = left + i
            target[cell * BLOCK + i] = source[at] + source[at + BLOCK] + source[at + 2 * BLOCK]
        for x in range(3, side, 2):
            pair = max(left + x * BLOCK, 0)
            for i in range(BLOCK):
                target[cell * BLOCK + i] += source[pair + i] + source[pair + BLOCK + i]
