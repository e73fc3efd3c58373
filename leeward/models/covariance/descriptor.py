"""The covariance matrix of every window (equation 3), from running sums that are exact in int32."""

import numpy as np
from numpy.typing import NDArray

from leeward.models.covariance.distance import LANES, Floats
from leeward.models.covariance.features import FEATURES
from leeward.models.jit import kernel

Sums = NDArray[np.int32]

# Rows of an array of sums: the features' 10 products, then the features times y, times 1 and times x.
_BY_Y, _PLAIN, _BY_X, _SUMS = 10, 14, 18, 22


@kernel
def window_covariances(
    features: NDArray[np.uint8], height: int, width: int, stride: int, ridge: Floats, out: Floats
) -> None:
    """Describe windows of `height` by `width`, `stride` apart, adding `ridge` to the features' variances.

    `features` is (rows, FEATURES, columns), and `out` (tiles, ENTRIES * LANES), filled in reading order.
    """
    span = features.shape[2]
    nothing = np.zeros((FEATURES, span), np.uint8)
    columns = np.zeros((_BY_X, span), np.int32)
    windows = np.zeros((_SUMS, span), np.int32)
    sums = np.zeros((_SUMS, LANES), np.int32)
    cells, done = (span - width) // stride + 1, 0
    for y in range(len(features)):
        _slide_down(columns, features[y], features[y - height] if y >= height else nothing, height // 2)
        top = y + 1 - height
        if top < 0 or top % stride:
            continue
        _sum_across(columns, width, windows)
        cell = 0
        while cell < cells:
            tile, lane = divmod(done, LANES)
            count = min(cells - cell, LANES - lane)
            for row in range(_SUMS):
                for i in range(count):
                    sums[row, np.uintp(lane + i)] = windows[row, np.uintp((cell + i) * stride)]
            cell, done = cell + count, done + count
            if done % LANES == 0 or (cell == cells and y + stride >= len(features)):
                _centre(sums, height, width, ridge, out[tile])


@kernel
def _slide_down(columns: Sums, entering: NDArray[np.uint8], leaving: NDArray[np.uint8], radius: int) -> None:
    """Move the sums over each column of a window down by one row."""
    span = columns.shape[1]
    product = 0
    for a in range(FEATURES):
        for b in range(a, FEATURES):
            for x in range(span):
                columns[product, x] += entering[a, x] * entering[b, x] - leaving[a, x] * leaving[b, x]
            product += 1
        for x in range(span):
            new, old = np.int32(entering[a, x]), np.int32(leaving[a, x])
            kept = columns[_PLAIN + a, x] - old
            columns[_BY_Y + a, x] += radius * (new + old) - kept
            columns[_PLAIN + a, x] = kept + new


@kernel
def _sum_across(columns: Sums, width: int, windows: Sums) -> None:
    """Sum each run of `width` columns. Rows are taken end to end: runs that straddle two are never read."""
    span = columns.shape[1]
    source, target = columns.ravel(), windows.ravel()
    plain, by_x = source[_PLAIN * span :], target[_BY_X * span :]
    for x in range(len(source)):
        target[x] = source[x]
    for x in range(len(plain)):
        by_x[x] = -(width // 2) * plain[x]
    for offset in range(1, width, 2):
        near, far = source[offset:], source[offset + 1 :]
        for x in range(len(far)):
            target[x] += near[x] + far[x]
        near, far, distance = plain[offset:], plain[offset + 1 :], offset - width // 2
        for x in range(len(far)):
            by_x[x] += distance * (near[x] + far[x]) + far[x]


@kernel
def _centre(sums: Sums, height: int, width: int, ridge: Floats, tile: Floats) -> None:
    """Turn a tile of sums into covariances. The subtraction is exact in float64."""
    count = float(height * width)
    per_x = np.float32(1 / (count * np.sqrt((width * width - 1) / 12)))
    per_y = np.float32(1 / (count * np.sqrt((height * height - 1) / 12)))
    entry = 0
    for a in range(FEATURES):
        for b in range(a, FEATURES):
            extra = ridge[a] if a == b else np.float32(0)
            for i in range(LANES):
                means = float(sums[_PLAIN + a, i]) * float(sums[_PLAIN + b, i])
                covariance = (count * sums[entry, i] - means) / (count * count)
                tile[np.uintp(entry * LANES + i)] = np.float32(covariance) + extra
            entry += 1
        for i in range(LANES):
            tile[(10 + a) * LANES + i] = np.float32(sums[_BY_X + a, i]) * per_x
            tile[(14 + a) * LANES + i] = np.float32(sums[_BY_Y + a, i]) * per_y
