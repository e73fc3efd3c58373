"""The colours of each cell's window: a fuzzy histogram, and their mean."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from leeward.models.fccv.clustering import fuzzy_c_means, memberships
from leeward.models.jit import inline, kernel
from leeward.models.view import NEUTRAL, Bytes, Floats, View, window_means

_CLUSTERS = 16
_FUZZINESS = 1.5
_LEVELS = 32  # of each plane in the table
_WHOLE = 63  # a membership of 1: the four pixels of a cell at half size then sum within a byte
_COLOURFUL = 14.0  # levels of colour by which outdoor pictures commonly stray from grey
_LEEWAY = 1.0  # mean deviations by which a bin may exceed its mean unremarked
_LEAST = 1e-6  # added to each value learned, so that none decays to a denormal number


class FuzzyColour:
    floor = 0.03
    """A distance that is small whatever the cell."""

    def __init__(self, view: View) -> None:
        self._seen = self._describe(view)
        self._usual, self._deviation = self._seen.copy(), np.zeros_like(self._seen)

    def distances(self, view: View) -> Floats:
        self._seen = self._describe(view)
        return _outside(self._seen, self._usual, self._deviation, _LEEWAY)

    def learn(self, rates: Floats) -> None:
        _blend_deviation(self._deviation, self._usual, self._seen, rates)
        _blend(self._usual, self._seen, rates)

    @staticmethod
    def _describe(view: View) -> Floats:
        return window_means(_histograms(view.half, membership_table()), 4.0 * _WHOLE).reshape(_CLUSTERS, -1)


class MeanColour:
    floor = 2.0

    def __init__(self, view: View) -> None:
        self._seen = self._describe(view)
        self._usual = self._seen.copy()

    def distances(self, view: View) -> Floats:
        self._seen = self._describe(view)
        return np.asarray(np.abs(self._seen - self._usual).sum(axis=0))

    def learn(self, rates: Floats) -> None:
        _blend(self._usual, self._seen, rates)

    @staticmethod
    def _describe(view: View) -> Floats:
        return window_means(view.cells, 1.0).reshape(3, -1)


@cache
def membership_table() -> NDArray[np.uint64]:
    """Each colour code's share in each cluster, a byte each, packed so that one addition sums eight.

    The clusters are those of colours in general, not of a first frame, so they serve by night as by day.
    Colour counts double beside brightness, since light changes it less.
    """
    random = np.random.default_rng(0)
    colours = np.vstack([random.uniform(0, 255, 3000), 2 * random.laplace(0, _COLOURFUL, (3000, 2)).T])
    centres = fuzzy_c_means(colours, np.ones(3000), colours.T[:_CLUSTERS], _FUZZINESS, 30, 0.0)
    steps = 8 * np.arange(_LEVELS) + 4.0
    codes = np.reshape(np.meshgrid(steps, steps - NEUTRAL, steps - NEUTRAL, indexing="ij"), (3, -1))
    shares = np.rint(_WHOLE * memberships(codes, centres, _FUZZINESS))
    return np.ascontiguousarray(shares.T, np.uint8).view(np.uint64)


@inline
def _colour_level(value: np.uint8) -> np.uint8:
    """The middle half of the range in steps of 4. Few colours lie beyond."""
    return np.uint8(np.uint8(min(max(value, np.uint8(64)), np.uint8(191)) - 64) >> 2)


@kernel
def _histograms(half: Bytes, table: NDArray[np.uint64]) -> Bytes:
    """(clusters, rows, columns): the memberships summed over each 2x2 square of (3, height, width)."""
    rows, columns = half.shape[1] // 2, half.shape[2] // 2
    histograms = np.empty((_CLUSTERS, rows, columns), np.uint8)
    codes = np.empty((2, 2 * columns), np.uint16)
    packed = np.empty((columns, _CLUSTERS // 8), np.uint64)
    unpacked = packed.view(np.uint8)
    for row in range(rows):
        for down in range(2):
            luma, blue, red = half[0, 2 * row + down], half[1, 2 * row + down], half[2, 2 * row + down]
            for x in range(2 * columns):
                codes[down, x] = (luma[x] >> 3 << 10) | (_colour_level(blue[x]) << 5) | _colour_level(red[x])
        for x in range(columns):
            a, b, c, d = codes[0, 2 * x], codes[0, 2 * x + 1], codes[1, 2 * x], codes[1, 2 * x + 1]
            for word in range(_CLUSTERS // 8):
                packed[x, word] = table[a, word] + table[b, word] + table[c, word] + table[d, word]
        for cluster in range(_CLUSTERS):
            for x in range(columns):
                histograms[cluster, row, x] = unpacked[x, cluster]
    return histograms


@kernel
def _outside(seen: Floats, usual: Floats, deviation: Floats, leeway: float) -> Floats:
    """What is left of each of (bins, cells) once it is intersected with its usual histogram plus leeway."""
    left = np.zeros(seen.shape[1], np.float32)
    for b in range(len(seen)):
        for i in range(len(left)):
            left[i] += max(np.float32(0), seen[b, i] - usual[b, i] - np.float32(leeway) * deviation[b, i])
    return left


@kernel
def _blend(usual: Floats, seen: Floats, rates: Floats) -> None:
    for b in range(len(usual)):
        for i in range(len(rates)):
            usual[b, i] += rates[i] * (seen[b, i] + np.float32(_LEAST) - usual[b, i])


@kernel
def _blend_deviation(deviation: Floats, usual: Floats, seen: Floats, rates: Floats) -> None:
    """A rate of 1 replaces the histogram, which says nothing of how it varies."""
    for b in range(len(usual)):
        for i in range(len(rates)):
            rate = rates[i] if rates[i] < 1 else np.float32(0)
            deviation[b, i] += rate * (abs(seen[b, i] - usual[b, i]) + np.float32(_LEAST) - deviation[b, i])
