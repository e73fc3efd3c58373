"""The pixel level: past colours and a usual colour for each pixel, and the evidence against them."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.models.jit import inline, kernel
from leeward.models.learning import Lesson, follow_quantile
from leeward.models.live_parameters import LiveParameters
from leeward.models.samples import Samples
from leeward.models.view import (
    CELL,
    NEUTRAL,
    Bytes,
    Colour,
    Floats,
    View,
    cell_means,
    colour_distance,
    ramp,
    spread_row,
    window_maxima,
    window_means,
)

EVEN = 64
"""The evidence of a pixel that is exactly at its threshold. Twice this is the most that any has."""

# A pixel's thresholds are sums of these, in levels of brightness plus colour.
_LEAST = 8.0
_OF_BRIGHTNESS = 0.03
_OF_NOISE = 1.5  # times its usual distance from its samples, in the threshold for that distance
_OF_SPREAD = 3.0  # times its usual contrast, in the threshold for that
_OF_NEARBY = 0.06  # times the greatest distance within two cells, which keeps a strong object's halo out
_OF_SHADOW = 0.15  # times its brightness, if it is darker and of the same hue
_CAST = 0.4  # but no more than this times the greatest distance nearby: a shadow has something that casts it

_DARKEST_SHADOW = 0.45  # of the background's brightness
_SHADOW_HUE = 12.0  # levels of colour beyond which a pixel is no shadow at all

_SUSPECT = 1.5  # the region score below which pixels are not looked at
_SLIGHT = 16  # the contrast below which a pixel's samples need not be
_USUAL_SCORE, _SURE_SCORE = 1.0, 4.0  # region scores between which belief in an object rises from 0 to 1
_DOUBTED, _CONFIRMED = 0.6, 1.2  # the weight of the distance from samples at those two ends

_NOISE_QUANTILE = 0.6
_SPREAD_QUANTILE = 0.25  # low, so that a road which is mostly under cars still has a narrow spread
_FIRST_LEVEL, _LEVEL_FLOOR = 3.0, 2.0  # of both
_USUAL_MEMORY = 1 / 3  # of the memory
_PULL = 12.0  # levels; a colour further from the usual one pulls it no harder, much as with a median


class Pixels:
    def __init__(self, view: View, parameters: LiveParameters) -> None:
        self._parameters = parameters
        self._samples = Samples(view.planes, parameters.samples)
        self._usual = view.planes.astype(np.float32)
        self._noise = np.full(view.planes.shape[1:], _FIRST_LEVEL, np.float32)
        self._spread = self._noise.copy()
        self.contrast = np.zeros(self._noise.shape, np.uint8)
        """How far each pixel of the last view was from its usual colour."""
        self.background = View(view.planes.copy())

    def evidence(self, view: View, scores: Floats, keenness: Floats) -> Bytes:
        """Each pixel's evidence of an object, given each cell's region score and factor of sensitivity."""
        known = self.background.planes
        suspect = scores > _SUSPECT
        wanted = _pixels_of(suspect)
        _contrast(view.planes.reshape(3, -1), known.reshape(3, -1), self.contrast.ravel(), wanted.ravel())
        distance = self._samples.distances(view.planes, wanted)
        greatest = window_maxima(window_maxima(cell_means(distance)))
        nearby = window_means(greatest[None], 1.0)[0]
        cells = _cell_terms(scores, keenness, nearby)
        shadow = _OF_SHADOW if self._parameters.shadows else 0.0
        return _weigh(
            view.planes, known, distance, self.contrast, self._noise, self._spread, suspect, cells, shadow
        )

    def learn(self, view: View, lesson: Lesson, adopted: Mask | None) -> None:
        """Learn from the last view weighed, and take the `adopted` pixels as they are."""
        memory, free = self._parameters.memory, _pixels_of(lesson.free > 0)
        distance, step = self._samples.distances(view.planes, free), lesson.step(memory)
        follow_quantile(
            self._noise.ravel(), distance.ravel(), free.ravel(), step, _NOISE_QUANTILE, _LEVEL_FLOOR
        )
        follow_quantile(
            self._spread.ravel(), self.contrast.ravel(), free.ravel(), step, _SPREAD_QUANTILE, _LEVEL_FLOOR
        )
        self._samples.learn(view.planes, free, lesson.rate(memory))
        usual, planes = self._usual.reshape(3, -1), view.planes.reshape(3, -1)
        if adopted is not None:
            self._samples.adopt(view.planes, adopted)
            where = np.flatnonzero(adopted.ravel() > 0)
            usual[:, where] = planes[:, where]
        rounded = _pull(usual, planes, free.ravel(), lesson.rate(_USUAL_MEMORY * memory))
        self.background = View(rounded.reshape(view.planes.shape))


@kernel
def _contrast(planes: Bytes, known: Bytes, out: Bytes, wanted: Bytes) -> None:
    """The distance between two (3, pixels). Pixels with little are no longer `wanted`."""
    for i in range(len(out)):
        out[i] = colour_distance(
            (planes[0, i], planes[1, i], planes[2, i]), (known[0, i], known[1, i], known[2, i])
        )
    for i in range(len(out)):
        wanted[i] &= out[i] > _SLIGHT


@kernel
def _cell_terms(scores: Floats, keenness: Floats, nearby: Floats) -> Floats:
    """What the pixels of each cell share, as (4, rows, columns).

    These are the weights of distance and of contrast, the start of the thresholds, and the most for shadow.
    """
    terms = np.empty((4, *scores.shape), np.float32)
    for y in range(scores.shape[0]):
        for x in range(scores.shape[1]):
            belief = ramp(scores[y, x], _USUAL_SCORE, _SURE_SCORE)
            scale = np.float32(EVEN) * keenness[y, x] * np.float32(scores[y, x] > np.float32(_SUSPECT))
            terms[0, y, x] = scale * (np.float32(_DOUBTED) + np.float32(_CONFIRMED - _DOUBTED) * belief)
            terms[1, y, x] = scale * belief
            terms[2, y, x] = np.float32(_LEAST) + np.float32(_OF_NEARBY) * nearby[y, x]
            terms[3, y, x] = np.float32(_CAST) * nearby[y, x]
    return terms


@inline
def _shadiness(seen: Colour, known: Colour) -> np.float32:
    """From 0 to 1: how much a pixel looks like its background with less light on it."""
    grey = np.float32(NEUTRAL)
    ratio = np.float32(seen[0]) / (np.float32(known[0]) + np.float32(1))
    blue = np.float32(seen[1]) - grey - ratio * (np.float32(known[1]) - grey)
    red = np.float32(seen[2]) - grey - ratio * (np.float32(known[2]) - grey)
    darker = (ratio < np.float32(1)) & (ratio > np.float32(_DARKEST_SHADOW))
    return ramp(abs(blue) + abs(red), _SHADOW_HUE, 0) * np.float32(darker)


@kernel
def _weigh(
    planes: Bytes,
    known: Bytes,
    distance: Bytes,
    contrast: Bytes,
    noise: Floats,
    spread: Floats,
    suspect: NDArray[np.bool_],
    cells: Floats,
    shadow: float,
) -> Bytes:
    """The greater of distance and contrast, each weighted and over its threshold."""
    evidence = np.zeros_like(distance)
    terms = np.empty((len(cells), distance.shape[1]), np.float32)
    for row in range(len(suspect)):
        first, end = 0, suspect.shape[1]
        while first < end and not suspect[row, first]:
            first += 1
        while first < end and not suspect[row, end - 1]:
            end -= 1
        if first == end:
            continue
        for term in range(len(cells)):
            spread_row(cells[term, row], terms[term])
        for y in range(CELL * row, CELL * row + CELL):
            for x in range(np.uintp(CELL * first), np.uintp(CELL * end)):
                usual = known[0, y, x], known[1, y, x], known[2, y, x]
                shade = _shadiness((planes[0, y, x], planes[1, y, x], planes[2, y, x]), usual)
                limit = terms[2, x] + np.float32(_OF_BRIGHTNESS) * np.float32(usual[0])
                limit += shade * min(np.float32(shadow) * np.float32(usual[0]), terms[3, x])
                novel = (
                    terms[0, x] * np.float32(distance[y, x]) / (limit + np.float32(_OF_NOISE) * noise[y, x])
                )
                unusual = (
                    terms[1, x] * np.float32(contrast[y, x]) / (limit + np.float32(_OF_SPREAD) * spread[y, x])
                )
                evidence[y, x] = np.int32(min(max(novel, unusual), np.float32(2 * EVEN)))
    return evidence


@kernel
def _pixels_of(cells: NDArray[np.bool_]) -> Bytes:
    """1 on each pixel of the chosen cells."""
    pixels = np.empty((CELL * cells.shape[0], cells.shape[1]), np.uint32)  # a cell is four bytes wide
    for y in range(len(pixels)):
        for x in range(cells.shape[1]):
            pixels[y, x] = 0x01010101 * cells[y // CELL, x]
    return pixels.view(np.uint8)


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
