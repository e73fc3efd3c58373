"""Each window's fuzzy colour coherence vector against its background (equations 3 to 6)."""

import numpy as np
from numpy.typing import NDArray

from leeward.models.fccv.colours import Codes
from leeward.models.jit import inline, kernel

Floats = NDArray[np.float32]
Sums = NDArray[np.int32]

BLOCK = 64
"""Memberships are stored in blocks of this many: loops of a fixed length vectorise with no remainder."""

UNIT = 1 << 21
"""A membership of 1. Running sums of whole numbers never drift, and 31x31 of these fit in int32."""

_LEAST = np.float32(1e-3)  # in UNITs: decay stops here, short of the denormal numbers that are slow


@kernel
def compare_windows(
    codes: Codes, table: Sums, side: int, stride: int, background: Floats, limits: Floats, rates: Floats
) -> Floats:
    """Return 1 - S for each window, and move its background at its rate if that is under its limit.

    `codes` is the padded picture, `table` (blocks, codes, BLOCK), `background` (rows, columns, blocks, BLOCK),
    and `limits`, `rates` and the result (rows, columns).
    """
    blocks = len(table)
    distances = np.empty_like(limits)
    columns = np.zeros((blocks, codes.shape[1], BLOCK), np.int32)
    window = np.empty((blocks, BLOCK), np.int32)
    scale = np.float32(1 / (side * side * UNIT))
    for y in range(len(codes)):
        _slide_down(columns, table, codes, y, side)
        top = y + 1 - side
        if top < 0 or top % stride:
            continue
        row = top // stride
        window[:] = 0
        right = 0
        for cell in range(limits.shape[1]):
            shared = np.float32(0)
            for block in range(blocks):
                for x in range(right, cell * stride + side):
                    _slide_across(window, columns, block, x, side)
                shared += _intersection(window, background, row, cell, block)
            right = cell * stride + side
            distances[row, cell] = np.float32(1) - shared * scale
            if distances[row, cell] < limits[row, cell]:
                rate = rates[row, cell]
                for block in range(blocks):
                    for i in range(BLOCK):
                        old = background[row, cell, block, i]
                        new = old + rate * (np.float32(window[block, i]) - old)
                        background[row, cell, block, i] = max(new, _LEAST)
    return distances


@kernel
def _slide_down(columns: Sums, table: Sums, codes: Codes, y: int, side: int) -> None:
    """Make `columns` the sums over the `side` rows that end with row `y`."""
    for block in range(len(table)):
        for x in range(codes.shape[1]):
            entering = codes[y, x]
            if y < side:
                for i in range(BLOCK):
                    columns[block, x, i] += table[block, entering, i]
            else:
                leaving = codes[y - side, x]
                for i in range(BLOCK):
                    columns[block, x, i] += table[block, entering, i] - table[block, leaving, i]


@inline
def _slide_across(window: Sums, columns: Sums, block: int, x: int, side: int) -> None:
    """Make `window` the sum of the `side` columns that end with column `x`."""
    if x < side:
        for i in range(BLOCK):
            window[block, i] += columns[block, x, i]
    else:
        for i in range(BLOCK):
            window[block, i] += columns[block, x, i] - columns[block, x - side, i]


@inline
def _intersection(window: Sums, background: Floats, row: int, cell: int, block: int) -> np.float32:
    shared = np.float32(0)
    for i in range(BLOCK):
        shared += min(np.float32(window[block, i]), background[row, cell, block, i])
    return shared
