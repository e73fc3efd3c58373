"""The appearance features of each pixel (equation 2)."""

import numpy as np
from numpy.typing import NDArray

from leeward.models.jit import kernel

FEATURES = 4
"""Intensity, local binary pattern, |Ix| and |Iy|. The two coordinates need no storing."""

_NEIGHBOURS = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))  # clockwise, low bit first


@kernel
def pixel_features(grey: NDArray[np.uint8], tolerance: int) -> NDArray[np.uint8]:
    """From (height + 2, width + 2) grey levels to (height, FEATURES, width).

    A neighbour sets its bit of the pattern when it is at least `tolerance` brighter than the centre.
    """
    height, width = grey.shape[0] - 2, grey.shape[1] - 2
    features = np.empty((height, FEATURES, width), np.uint8)
    margin = np.int16(tolerance)
    for y in range(height):
        for x in range(width):
            features[y, 0, x] = grey[y + 1, x + 1]
        for x in range(width):
            level = np.int16(grey[y + 1, x + 1] + margin)
            pattern = 0
            for bit in range(8):
                down, across = _NEIGHBOURS[bit]
                pattern |= int(np.int16(grey[y + down, x + across]) >= level) << bit
            features[y, 1, x] = pattern
        for x in range(width):
            left, right = grey[y + 1, x], grey[y + 1, x + 2]
            features[y, 2, x] = max(left, right) - min(left, right)
        for x in range(width):
            above, below = grey[y, x + 1], grey[y + 2, x + 1]
            features[y, 3, x] = max(above, below) - min(above, below)
    return features
