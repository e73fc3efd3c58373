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

    `features` is (rows, FEATURES, columns), and `out` (rows of windows, tiles, ENTRIES * LANES).
    """
    span = features.shape[2]
    nothing = np.zeros((FEATURES, span), np.uint8)
    columns = np.zeros((_BY_X, span), np.int32)
    windows = np.zeros((_SUMS, span), np.int32)
    sums = np.zeros((_SUMS, out.shape[1] * LANES), np.int32)
    for y in range(len(features)):
        _slide_down(columns, features[y], features[y - height] if y >= height else nothing, height // 2)
        top = y + 1 - height
        if top >= 0 and top % stride == 0:
            _sum_across(columns, width, windows)
            for row in range(_SUMS):
                for cell in range((span - width) // stride + 1):
                    sums[row, cell] = windows[row, np.uintp(cell * stride)]
            _centre(sums, height, width, ridge, out[top // stride])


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
def _centre(sums: Sums, height: int, width: int, ridge: Floats, tiles: Floats) -> None:
    """Turn a row of windows' sums into covariances. The subtraction is exact in float64."""
    count = float(height * width)
    per_x = np.float32(1 / (count * np.sqrt((width * width - 1) / 12)))
    per_y = np.float32(1 / (count * np.sqrt((height * height - 1) / 12)))
    for tile in range(len(tiles)):
        first = max(tile * LANES, 0)  # tells the compiler that no index counts from the end
        entry = 0
        for a in range(FEATURES):
            for b in range(a, FEATURES):
                extra = ridge[a] if a == b else np.float32(0)
                for i in range(LANES):
                    means = float(sums[_PLAIN + a, first + i]) * float(sums[_PLAIN + b, first + i])
                    covariance = (count * sums[entry, first + i] - means) / (count * count)
                    tiles[tile, np.uintp(entry * LANES + i)] = np.float32(covariance) + extra
                entry += 1
            for i in range(LANES):
                tiles[tile, (10 + a) * LANES + i] = np.float32(sums[_BY_X + a, first + i]) * per_x
                tiles[tile, (14 + a) * LANES + i] = np.float32(sums[_BY_Y + a, first + i]) * per_y
