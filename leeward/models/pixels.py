"""The pixel level: past colours and a usual colour for each pixel, and the evidence against them."""

import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.models.aligned import aligned_zeros
from leeward.models.jit import inline, kernel
from leeward.models.learning import Lesson, follow_quantile
from leeward.models.live_parameters import LiveParameters
from leeward.models.view import CELL, NEUTRAL, Bytes, Floats, View, gap, halve, spread_row

EVEN = 64
"""The evidence of a pixel that is exactly at its threshold. Twice this is the most that any has."""

# A pixel's threshold is the sum of these, in levels of brightness plus colour.
_LEAST = 8.0
_OF_BRIGHTNESS = 0.03
_OF_NOISE = 2.5  # times its usual distance from its samples
_OF_SPREAD = 4.0
_OF_CONTRAST = 0.04  # times the greatest distance nearby, which keeps a strong object's halo out
_OF_SHADOW = 0.15  # times its brightness, if it is darker and of the same hue

_DARKEST_SHADOW = 0.45  # of the background's brightness
_SHADOW_HUE = 12.0  # levels of colour beyond which a pixel is no shadow at all
_DOUBTED = 0.6  # weight of a pixel's evidence where its region looks as usual
_CONFIRMED = 1.2  # and where its region is sure of an object
_USUAL = 1.0
_NOISE_QUANTILE = 0.6
_SPREAD_QUANTILE = 0.25
_FIRST_NOISE = 3.0
_PULL = 12.0  # levels; a colour further from the usual one pulls it no harder, much as with a median
_BORROWED = 0.3  # share of samples that come from a neighbour
_CHUNK = 4096  # pixels matched at a time, so that their results stay in the first cache


class Pixels:
    def __init__(self, view: View, parameters: LiveParameters) -> None:
        self._parameters = parameters
        self._samples = aligned_zeros((parameters.samples, 3, view.planes[0].size), np.uint8)
        self._samples[:] = view.planes.reshape(3, -1)
        self._usual = view.planes.astype(np.float32)
        self._noise = np.full(view.planes.shape[1:], _FIRST_NOISE, np.float32)
        self._spread = self._noise.copy()
        self._random = np.random.default_rng(0)
        self._dice = self._random.integers(255, size=2 * self._noise.size, dtype=np.uint8)
        self._turn = 0
        self._distance = np.zeros(self._noise.shape, np.uint8)
        self.contrast = np.zeros(self._noise.shape, np.uint8)
        """How far each pixel of the last view was from its usual colour."""
        self.background = View(view.planes.copy())

    def evidence(self, view: View, belief: Floats, keenness: Floats) -> Bytes:
        """Each pixel's evidence of an object. For each cell, `belief` is the region level's, from 0 to 1,
        and `keenness` the factor that the sensitivity puts on evidence."""
        _second_nearest(view.planes.reshape(3, -1), self._samples, self._distance.ravel())
        nearby = cv2.blur(cv2.dilate(halve(halve(self._distance)), np.ones((5, 5), np.uint8)), (3, 3))
        cells = np.stack(
            [
                keenness * (EVEN * _DOUBTED + EVEN * (_CONFIRMED - _DOUBTED) * belief),
                keenness * EVEN * _USUAL * belief,
                _LEAST + np.float32(_OF_CONTRAST) * nearby,
            ]
        )
        shadow = _OF_SHADOW if self._parameters.shadows else 0.0
        known = self.background.planes
        return _weigh(
            view.planes,
            known,
            self._distance,
            self._noise,
            self._spread,
            cells,
            shadow,
            self.contrast,
            _OF_BRIGHTNESS,
            _OF_NOISE,
            _OF_SPREAD,
        )

    def learn(self, view: View, lesson: Lesson, adopted: Mask | None) -> None:
        """Learn from the last view weighed, and take the `adopted` pixels as they are."""
        memory, width = self._parameters.memory, view.planes.shape[2]
        planes = view.planes.reshape(3, -1)
        free = lesson.free.astype(np.uint8).repeat(CELL, axis=1).repeat(CELL, axis=0).ravel()
        due = len(self._samples) * lesson.rate(memory)
        while due > 0:
            self._turn = (self._turn + 1) % len(self._samples)
            borrow, across, down, start, rounding = self._random.random(5)
            offset = int(3 * across) - 1 + width * (int(3 * down) - 1) if borrow < _BORROWED else 0
            dice, odds = self._dice[int(start * len(free)) :], int(255 * min(due, 1) + rounding)
            _resample(self._samples[self._turn], planes, offset, free, dice, odds)
            due -= 1
        step = lesson.step(memory)
        follow_quantile(self._noise.ravel(), self._distance.ravel(), free, step, _NOISE_QUANTILE, 2.0)
        follow_quantile(self._spread.ravel(), self.contrast.ravel(), free, step, _SPREAD_QUANTILE, 2.0)
        usual = self._usual.reshape(3, -1)
        if adopted is not None:
            where = np.flatnonzero(adopted)
            self._samples[:, :, where] = usual[:, where] = planes[:, where]
        self.background = View(_pull(usual, planes, free, lesson.rate(memory / 3)).reshape(view.planes.shape))


@inline
def _capped_sum(a: np.uint8, b: np.uint8) -> np.uint8:
    return np.uint8(a + min(b, np.uint8(255 - a)))


@kernel
def _second_nearest(planes: Bytes, samples: Bytes, out: Bytes) -> None:
    """The L1 distance, up to 255, from each of (3, pixels) to the second nearest of (samples, 3, pixels)."""
    nearest = np.empty(_CHUNK, np.uint8)
    for start in range(0, len(out), _CHUNK):
        second = out[start : start + _CHUNK]
        luma, blue, red = planes[0, start:], planes[1, start:], planes[2, start:]
        nearest[:] = 255
        second[:] = 255
        for sample in range(len(samples)):
            y, b, r = samples[sample, 0, start:], samples[sample, 1, start:], samples[sample, 2, start:]
            for i in range(len(second)):
                distance = _capped_sum(gap(luma[i], y[i]), _capped_sum(gap(blue[i], b[i]), gap(red[i], r[i])))
                second[i] = min(second[i], max(distance, nearest[i]))
                nearest[i] = min(nearest[i], distance)


@inline
def _shadiness(planes: Bytes, known: Bytes, y: int, x: int) -> np.float32:
    """From 0 to 1: how much a pixel looks like its background with less light on it."""
    grey = np.float32(NEUTRAL)
    ratio = np.float32(planes[0, y, x]) / (np.float32(known[0, y, x]) + np.float32(1))
    blue = np.float32(planes[1, y, x]) - grey - ratio * (np.float32(known[1, y, x]) - grey)
    red = np.float32(planes[2, y, x]) - grey - ratio * (np.float32(known[2, y, x]) - grey)
    likeness = max(np.float32(0), np.float32(1) - (abs(blue) + abs(red)) * np.float32(1 / _SHADOW_HUE))
    return likeness * np.float32((ratio < np.float32(1)) & (ratio > np.float32(_DARKEST_SHADOW)))


@kernel
def _weigh(
    planes: Bytes,
    known: Bytes,
    distance: Bytes,
    noise: Floats,
    spread: Floats,
    cells: Floats,
    shadow: float,
    contrast: Bytes,
    ob,
    on,
    os,
) -> Bytes:
    """The greater of two weighted distances over their thresholds: from the samples and from the usual colour.

    `cells` is (3, rows, columns): the two weights, and the part of the thresholds that a cell's pixels share.
    """
    height, width = distance.shape
    evidence = np.empty((height, width), np.uint8)
    row = np.empty((3, width), np.float32)
    limit = np.empty(width, np.float32)
    for y in range(height):
        if y % CELL == 0:
            for part in range(3):
                spread_row(cells[part, y // CELL], row[part])
        for x in range(width):
            colour = _capped_sum(gap(planes[1, y, x], known[1, y, x]), gap(planes[2, y, x], known[2, y, x]))
            contrast[y, x] = _capped_sum(gap(planes[0, y, x], known[0, y, x]), colour)
        for x in range(width):
            share = np.float32(ob) + np.float32(shadow) * _shadiness(planes, known, y, x)
            limit[x] = row[2, x] + share * np.float32(known[0, y, x])
        for x in range(width):
            novel = row[0, x] * np.float32(distance[y, x]) / (limit[x] + np.float32(on) * noise[y, x])
            unusual = row[1, x] * np.float32(contrast[y, x]) / (limit[x] + np.float32(os) * spread[y, x])
            evidence[y, x] = np.int32(min(max(novel, unusual), np.float32(2 * EVEN)))
    return evidence


@kernel
def _resample(sample: Bytes, planes: Bytes, offset: int, free: Bytes, dice: Bytes, odds: int) -> None:
    """Give each free pixel whose die is under `odds` the colour of the pixel `offset` further on."""
    first, end = max(0, -offset), min(len(free), len(free) - offset)
    allowed, threshold = free[first:end], np.uint8(odds)
    for plane in range(3):
        old, new = sample[plane, first:end], planes[plane, first + offset :]
        for i in range(len(old)):
            kept, offered = old[i], new[i]
            old[i] = offered if (dice[i] < threshold) & (allowed[i] != 0) else kept


@kernel
def _pull(usual: Floats, planes: Bytes, free: Bytes, rate: float) -> Bytes:
    """Move the usual colours of the free pixels towards (3, pixels), and return them rounded."""
    rounded = np.empty_like(planes)
    most = np.float32(_PULL)
    for plane in range(3):
        for i in range(len(free)):
            pull = min(max(np.float32(planes[plane, i]) - usual[plane, i], -most), most)
            moved = max(usual[plane, i] + np.float32(rate) * np.float32(free[i]) * pull, np.float32(0.01))
            usual[plane, i], rounded[plane, i] = moved, np.int32(moved + np.float32(0.5))
    return rounded
