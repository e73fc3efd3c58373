"""Puts a picture back in its background's light, by a smooth field of gain."""

import cv2
import numpy as np

from leeward.models.covariance.distance import logarithm
from leeward.models.jit import inline, kernel
from leeward.models.view import CELL, NEUTRAL, Bytes, Floats, View, ramp, spread_row, window_means

# Gains are natural logarithms of background over picture.
_DARK = 4.0  # grey levels added to both, so that black has a ratio
_OTHER_TEXTURE, _SAME_TEXTURE = 0.75, 0.95  # correlations of gradients between which a cell comes to vouch
_UNDER_OBJECT = 0.05  # of its usual say, for a cell that an object covered in the last frame
_PLAIN = 0.1  # the say of a cell with no texture to go by, whose gain has barely changed
_BARELY = 0.08
_LOCAL_STEP = 0.1  # the most that a cell's gain may stray from the whole picture's change in a frame
_QUORUM = 0.1  # share of cells that must vouch for a change of the whole picture
_POLLED = 8  # one in so many of those is asked
_ELSEWHERE = 0.01  # the say of the whole picture's mean gain, which counts where no cell near has any
_INTERVAL = 0.15  # seconds between measurements while the light is steady
_FLICKER = 0.01  # a change of mean brightness by this share is measured at once
_LEAST = 1e-9  # keeps a running mean from decaying to a denormal number
_SPAN = 9  # cells over which gain is averaged
_SETTLING = 1.5  # seconds
_UPHEAVAL = 0.05  # mean change of gain within that time from which the light counts as changing
_BURNT_OUT = 250  # grey levels
_LEFT_IN = 0.02  # of gain stays uncorrected, so that the background drifts towards the true light
_TINT_LEFT_IN = 1.0  # likewise, in levels of colour


class Light:
    def __init__(self, cells: tuple[int, ...]) -> None:
        self.gain = np.zeros(cells, np.float32)
        self.changing = False
        """Whether the light has lately changed over much of the picture."""
        self._settled = self.gain.copy()
        self._tint = np.zeros(2, np.float32)
        self._factors: Floats | None = None
        self._brightness = self._waited = 0.0

    def correct(self, view: View, background: View, free: Floats, elapsed: float) -> View:
        """`free` is 0 for the cells that objects covered in the last frame, and 1 for the others."""
        brightness = cv2.sumElems(view.cells[0])[0] / self.gain.size
        self._waited += elapsed
        if (
            self.changing
            or self._waited >= _INTERVAL
            or abs(brightness - self._brightness) > _FLICKER * brightness
        ):
            self._measure(view, background, free, self._waited)
            self._brightness, self._waited = brightness, 0.0
        if self._factors is None:
            return view
        return View(_relight(view.planes, self._factors, self._tint, background.planes[0]))

    def _measure(self, view: View, background: View, free: Floats, elapsed: float) -> None:
        products = window_means(_gradient_products(view.half[0], background.half[0]), 4.0)
        trust, change = _changes(products, view.cells[0], background.cells[0], self.gain)
        _follow_whole(trust, change, self.gain, self._tint, view.cells, background.cells)
        asked, say = _votes(trust, change, self.gain, free)
        elected = _elect(cv2.blur(asked, (_SPAN, _SPAN)), cv2.blur(say, (_SPAN, _SPAN)), self.gain)
        self.gain = window_means(elected, 1.0)[0]
        applied, upheaval = _settle(self.gain, self._settled, min(1.0, elapsed / _SETTLING))
        self.changing = upheaval > _UPHEAVAL
        self._factors = np.exp(applied) if cv2.hasNonZero(applied) or self._tint.any() else None


@inline
def _shrunk(value: np.float32, by: float) -> np.float32:
    return np.float32(value - min(max(value, np.float32(-by)), np.float32(by)))


@kernel
def _median(values: Floats) -> np.float32:
    """The upper one, by Hoare's selection, which reorders the values."""
    middle, low, high = len(values) // 2, 0, len(values) - 1
    while low < high:
        pivot, i, j = values[middle], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j], i, j = values[j], values[i], i + 1, j - 1
        low, high = i if j < middle else low, j if middle < i else high
    return np.float32(values[middle])


@kernel
def _follow_whole(
    trust: Floats, change: Floats, gain: Floats, tint: Floats, seen: Bytes, known: Bytes
) -> None:
    """If enough cells vouch, move their median change into `gain`, and set `tint` from their colours."""
    trusts, changes, gains = trust.ravel(), change.ravel(), gain.ravel()
    sure, count = np.empty(len(trusts), np.uint32), 0
    for cell in range(len(trusts)):
        sure[count] = cell
        count += trusts[cell] > 0.5
    polled = np.empty((3, -(-count // _POLLED)), np.float32)
    if _POLLED * polled.shape[1] <= _QUORUM * len(trusts):
        return
    for i in range(polled.shape[1]):
        polled[0, i] = changes[sure[_POLLED * i]]
    overall = _median(polled[0])
    for cell in range(len(trusts)):
        gains[cell] += overall
        changes[cell] -= overall
    for i in range(polled.shape[1]):
        y, x = divmod(np.intp(sure[_POLLED * i]), gain.shape[1])
        factor, grey = np.exp(gain[y, x]), np.float32(NEUTRAL)
        for plane in range(1, 3):
            polled[plane, i] = known[plane, y, x] - grey - (seen[plane, y, x] - grey) * factor
    for plane in range(1, 3):
        tint[plane - 1] = _shrunk(_median(polled[plane]), _TINT_LEFT_IN)


@kernel
def _elect(asked: Floats, say: Floats, gain: Floats) -> Floats:
    """(1, rows, columns): the gain that the votes around each cell come to."""
    elected, total = np.empty((1, *gain.shape), np.float32), np.float32(0)
    for y in range(gain.shape[0]):
        for x in range(gain.shape[1]):
            total += gain[y, x]
    elsewhere = np.float32(_ELSEWHERE * total / gain.size)
    for y in range(gain.shape[0]):
        for x in range(gain.shape[1]):
            elected[0, y, x] = (asked[y, x] + elsewhere) / (say[y, x] + np.float32(_ELSEWHERE))
    return elected


@kernel
def _settle(gain: Floats, settled: Floats, rate: float) -> tuple[Floats, float]:
    """Move `settled` towards `gain`. Returns the gain to apply, and the mean gap that is left between them."""
    applied, gaps = np.empty_like(gain), np.float32(0)
    for y in range(gain.shape[0]):
        for x in range(gain.shape[1]):
            settled[y, x] += np.float32(rate) * (gain[y, x] + np.float32(_LEAST) - settled[y, x])
            applied[y, x] = _shrunk(gain[y, x], _LEFT_IN)
            gaps += abs(gain[y, x] - settled[y, x])
    return applied, float(gaps / gain.size)


@kernel
def _gradient_products(luma: Bytes, known: Bytes) -> Floats:
    """For each 2x2 square, the sums of a·b, a·a and b·b, where a and b are the two planes' gradients."""
    height, width = luma.shape
    sums = np.zeros((3, height // 2, width // 2), np.float32)
    row = np.zeros((3, width), np.float32)
    for y in range(height):
        below = min(y + 1, height - 1)
        for x in range(width - 1):
            a, b = np.float32(luma[y, x]), np.float32(known[y, x])
            ax, ay = np.float32(luma[y, x + 1]) - a, np.float32(luma[below, x]) - a
            bx, by = np.float32(known[y, x + 1]) - b, np.float32(known[below, x]) - b
            row[0, x], row[1, x], row[2, x] = ax * bx + ay * by, ax * ax + ay * ay, bx * bx + by * by
        for product in range(3):
            for x in range(width // 2):
                sums[product, y // 2, x] += row[product, 2 * x] + row[product, 2 * x + 1]
    return sums


@kernel
def _changes(products: Floats, luma: Bytes, known: Bytes, gain: Floats) -> tuple[Floats, Floats]:
    """For each cell, how far it keeps its texture (0 to 1), and how far its ratio is from `gain`."""
    trust, change = np.empty_like(gain), np.empty_like(gain)
    dark = np.float32(_DARK)
    for y in range(gain.shape[0]):
        for x in range(gain.shape[1]):
            correlation = products[0, y, x] / np.sqrt((products[1, y, x] + dark) * (products[2, y, x] + dark))
            trust[y, x] = ramp(correlation, _OTHER_TEXTURE, _SAME_TEXTURE)
        for x in range(gain.shape[1]):
            ratio = (np.float32(known[y, x]) + dark) / (np.float32(luma[y, x]) + dark)
            change[y, x] = logarithm(ratio) - gain[y, x]
    return trust, change


@kernel
def _votes(trust: Floats, change: Floats, gain: Floats, free: Floats) -> Floats:
    """(2, rows, columns): the gain that each cell asks for times its say, and its say."""
    votes = np.empty((2, *gain.shape), np.float32)
    most = np.float32(_LOCAL_STEP)
    for y in range(gain.shape[0]):
        for x in range(gain.shape[1]):
            plain = np.float32(_PLAIN) if abs(change[y, x]) < np.float32(_BARELY) else np.float32(0)
            say = trust[y, x] * max(free[y, x], np.float32(_UNDER_OBJECT)) + plain * free[y, x]
            votes[0, y, x], votes[1, y, x] = say * (gain[y, x] + min(max(change[y, x], -most), most)), say
    return votes


@inline
def _byte(value: np.float32) -> np.uint8:
    return np.uint8(np.int32(min(max(value + np.float32(0.5), np.float32(0)), np.float32(255))))


@kernel
def _relight(planes: Bytes, factors: Floats, tint: Floats, known: Bytes) -> Bytes:
    """Scale by each cell's factor. A burnt-out pixel may be brighter than it looks, up to the `known` luma."""
    _, height, width = planes.shape
    lit = np.empty_like(planes)
    factor = np.empty(width, np.float32)
    for y in range(height):
        if y % CELL == 0:
            spread_row(factors[y // CELL], factor)
        for x in range(width):
            least = known[y, x] * np.uint8(planes[0, y, x] >= _BURNT_OUT)
            lit[0, y, x] = max(_byte(np.float32(planes[0, y, x]) * factor[x]), np.uint8(least))
        for plane in range(1, 3):
            grey = np.float32(NEUTRAL) + tint[plane - 1]
            for x in range(width):
                lit[plane, y, x] = _byte(
                    (np.float32(planes[plane, y, x]) - np.float32(NEUTRAL)) * factor[x] + grey
                )
    return lit
