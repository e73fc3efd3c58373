"""The colours of each cell's window: a fuzzy histogram, and their mean."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from leeward.models.fccv.clustering import fuzzy_c_means, memberships
from leeward.models.jit import inline, kernel
from leeward.models.view import NEUTRAL, Bytes, Floats, View, window_means

Counts = NDArray[np.uint16]
"""Each cell's histogram in turn, end to end."""

_CLUSTERS = 16
_FUZZINESS = 1.5
_LEVELS = 32  # of each plane in the table
_WHOLE = 63  # a membership of 1: the four pixels of a cell at half size then sum within a byte
_COLOURFUL = 14.0  # levels of colour by which outdoor pictures commonly stray from grey
_LEEWAY = 1.0  # mean deviations by which a bin may exceed its mean unremarked
_LEAST = 1e-6  # added to each value learned, so that none decays to a denormal number


class FuzzyColour:
    floor = 0.02

    def __init__(self, view: View) -> None:
        self._seen = self._describe(view)
        self._usual, self._deviation = self._seen.astype(np.float32), np.zeros(self._seen.shape, np.float32)
        self._envelope = self._seen.copy()

    def distances(self, view: View) -> Floats:
        self._seen = self._describe(view)
        return _outside(self._seen, self._envelope)

    def learn(self, rates: Floats) -> None:
        _follow(self._usual, self._deviation, self._seen, rates, self._envelope)

    @staticmethod
    def _describe(view: View) -> Counts:
        return _window_histograms(_cell_histograms(view.half, membership_table()))


class MeanColour:
    floor = 2.0

    def __init__(self, view: View) -> None:
        self._seen = self._describe(view)
        self._usual = self._seen.copy()

    def distances(self, view: View) -> Floats:
        self._seen = self._describe(view)
        return _gaps(self._seen, self._usual)

    def learn(self, rates: Floats) -> None:
        self._usual += rates * (self._seen + _LEAST - self._usual)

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
def _cell_histograms(half: Bytes, table: NDArray[np.uint64]) -> Bytes:
    """(rows, columns * clusters): the memberships summed over each 2x2 square of (3, height, width)."""
    rows, columns, words = half.shape[1] // 2, half.shape[2] // 2, _CLUSTERS // 8
    packed, shares = np.empty((rows, columns * words), np.uint64), table.ravel()
    codes = np.empty((2, 2 * columns), np.uint16)
    for row in range(rows):
        for down in range(2):
            y = 2 * row + down
            for x in range(2 * columns):
                colour = (_colour_level(half[1, y, x]) << 5) | _colour_level(half[2, y, x])
                codes[down, x] = words * ((half[0, y, x] >> 3 << 10) | colour)
        for x in range(columns):
            a, b, c, d = codes[0, 2 * x], codes[0, 2 * x + 1], codes[1, 2 * x], codes[1, 2 * x + 1]
            for word in range(words):
                packed[row, words * x + word] = (
                    shares[a + word] + shares[b + word] + shares[c + word] + shares[d + word]
                )
    return packed.view(np.uint8)


@kernel
def _window_histograms(cells: Bytes) -> Counts:
    """Sum the histograms of the 3x3 cells around each. Edges are repeated."""
    rows, width = cells.shape
    windows, sums = np.empty((rows, width), np.uint16), np.empty(width + 2 * _CLUSTERS, np.uint16)
    for y in range(rows):
        above, below = cells[max(y - 1, 0)], cells[min(y + 1, rows - 1)]
        for i in range(width):
            sums[_CLUSTERS + i] = above[i] + cells[y, i] + below[i]
        for i in range(_CLUSTERS):
            sums[i], sums[width + _CLUSTERS + i] = sums[_CLUSTERS + i], sums[width + i]
        for i in range(width):
            windows[y, i] = sums[i] + sums[_CLUSTERS + i] + sums[2 * _CLUSTERS + i]
    return windows.ravel()


@kernel
def _outside(seen: Counts, envelope: Counts) -> Floats:
    """One less the intersection of each cell's histogram with its envelope."""
    excess = np.empty_like(seen)
    for i in range(len(seen)):
        excess[i] = seen[i] - min(seen[i], envelope[i])
    fours, shares = excess.view(np.uint64), np.empty(len(seen) // _CLUSTERS, np.float32)
    for cell in range(len(shares)):
        bins = fours[4 * cell] + fours[4 * cell + 1] + fours[4 * cell + 2] + fours[4 * cell + 3]
        total = (bins * np.uint64(0x0001_0001_0001_0001)) >> np.uint64(48)  # the sum of its four quarters
        shares[cell] = np.float32(np.int32(total)) * np.float32(1 / (9 * 4 * _WHOLE))
    return shares


@kernel
def _gaps(seen: Floats, usual: Floats) -> Floats:
    """The sum of the three planes' gaps, for each cell of (3, cells)."""
    gaps = np.empty(seen.shape[1], np.float32)
    for i in range(len(gaps)):
        gaps[i] = (
            abs(seen[0, i] - usual[0, i]) + abs(seen[1, i] - usual[1, i]) + abs(seen[2, i] - usual[2, i])
        )
    return gaps


@kernel
def _follow(usual: Floats, deviation: Floats, seen: Counts, rates: Floats, envelope: Counts) -> None:
    """Update each bin's running mean and deviation, and the envelope that they make.

    A rate of 1 replaces the histogram, which says nothing of how it varies.
    """
    for cell in range(len(rates)):
        rate, varying = rates[cell], rates[cell] * np.float32(rates[cell] < 1)
        for cluster in range(_CLUSTERS):
            i = cell * _CLUSTERS + cluster
            error = np.float32(seen[i]) + np.float32(_LEAST) - usual[i]
            usual[i] += rate * error
            deviation[i] += varying * (abs(error) + np.float32(_LEAST) - deviation[i])
    for i in range(len(seen)):
        envelope[i] = np.int32(usual[i] + np.float32(_LEEWAY) * deviation[i] + np.float32(0.5))
