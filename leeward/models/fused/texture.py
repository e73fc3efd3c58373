"""The covariance descriptor of each cell's window, against a running mean of it."""

import math

import cv2
import numpy as np

from leeward.models.aligned import aligned_zeros
from leeward.models.covariance.descriptor import window_covariances
from leeward.models.covariance.distance import ENTRIES, LANES, quadrature, squared_distances
from leeward.models.covariance.features import pixel_features
from leeward.models.jit import kernel
from leeward.models.view import CELL, Floats, View, square

_WINDOW = 7  # pixels of the half-size picture
_TOLERANCE = 3  # grey levels by which a neighbour must be brighter to set a bit of the binary pattern
_RIDGE = np.array(
    [10, 400, 10, 10], np.float32
)  # added to the features' variances: flat windows are singular
_RULE = quadrature(0.03)  # one node, which is the log-determinant divergence
_VARIANCES = (0, 4, 7, 9)  # their places among the entries
_LEAST = 1e-6  # added to each entry learned, so that none decays to a denormal number


class Texture:
    """Windows lie two cells apart: texture changes slowly across a picture, and is costly to describe."""

    floor = 0.17

    def __init__(self, view: View) -> None:
        self._rows, self._columns = view.cells.shape[1:]
        self._grid = (self._rows + 1) // 2, (self._columns + 1) // 2
        self._seen = aligned_zeros((-(-math.prod(self._grid) // LANES), ENTRIES * LANES), np.float32)
        self._usual = aligned_zeros(self._seen.shape, np.float32)
        self._describe(view)
        self._usual[:] = self._seen

    def distances(self, view: View) -> Floats:
        self._describe(view)
        coarse = _distances(self._seen, self._usual, _RULE)[: math.prod(self._grid)].reshape(self._grid)
        return np.asarray(cv2.resize(coarse, (self._columns, self._rows)), np.float32).ravel()

    def learn(self, rates: Floats) -> None:
        cells = rates.reshape(self._rows, self._columns)
        means = np.asarray(cv2.resize(cells, self._grid[::-1], interpolation=cv2.INTER_AREA), np.float32)
        means[cv2.dilate(cells, square(3))[::2, ::2] == 1] = 1
        _blend(self._usual, self._seen, means.ravel())

    def _describe(self, view: View) -> None:
        before, after = _WINDOW // 2, _WINDOW // 2 + 1
        luma = cv2.copyMakeBorder(view.half[0], before, after, before, after, cv2.BORDER_REFLECT)
        features = pixel_features(np.asarray(luma, np.uint8), _TOLERANCE)
        window_covariances(features, _WINDOW, _WINDOW, CELL, _RIDGE, self._seen)


@kernel
def _distances(seen: Floats, usual: Floats, rule: Floats) -> Floats:
    distances = np.empty((len(seen), LANES), np.float32)
    for tile in range(len(seen)):
        squared_distances(seen[tile], usual[tile], rule, distances[tile])
        for i in range(LANES):
            distances[tile, i] = np.sqrt(max(distances[tile, i], np.float32(0)))
    return distances.ravel()


@kernel
def _blend(usual: Floats, seen: Floats, rates: Floats) -> None:
    """Move each cell's matrix at its rate, slowed so that a variance grows no faster than it can shrink.

    Otherwise a few passing cars would swamp the matrix of a plain road. A rate of 1 replaces the matrix.
    """
    shares = np.zeros(LANES, np.float32)
    for tile in range(len(usual)):
        old, new, rate = usual[tile], seen[tile], rates[tile * LANES : tile * LANES + LANES]
        for i in range(len(rate)):
            growth = np.float32(0)
            for variance in range(4):
                at = _VARIANCES[variance] * LANES + i
                growth = max(growth, new[at] / old[at])
            slowed = min(np.float32(1), np.float32(2) * rate[i] / (np.float32(1) + growth))
            shares[i] = rate[i] if rate[i] == 1 else slowed
        for entry in range(ENTRIES):
            for i in range(LANES):
                at = entry * LANES + i
                old[at] += shares[i] * (new[at] + np.float32(_LEAST) - old[at])
