"""The region level: each descriptor's distance as a multiple of what is usual for that cell."""

from collections.abc import Callable
from typing import Protocol

import cv2
import numpy as np

from leeward.models.covariance.distance import logarithm
from leeward.models.fused.colour import FuzzyColour, MeanColour
from leeward.models.fused.parameters import FusedParameters
from leeward.models.fused.texture import Texture
from leeward.models.jit import kernel
from leeward.models.learning import Lesson, follow_quantile
from leeward.models.view import Floats, View

# A cell's usual distance is the lesser of a high quantile and a multiple of a low one. The low one keeps
# a busy road, which is either empty or not, from passing for foliage, which is never quite still.
_HIGH, _LOW, _TIMES_LOW = 0.7, 0.2, 2.0
_UNDER_OBJECT = 0.05  # pace of the quantiles there, so that a place that has turned restless is learned
_LEAST_SAY, _MOST_SAY = 0.5, 16.0  # bounds on one descriptor's multiple, so that none decides alone
_EAGERNESS = 2.0  # a cell learns at its rate over its score, but at most this many times its rate
_FASTEST = 0.9  # a rate of 1 is kept for adoption
_GREY, _COLOURED = 0.5, 2.0  # levels by which colour varies over a picture
_IF_GREY = 0.5  # of its say is left to the histogram in a grey picture, where it only repeats the mean
_UNJUDGED = 4.0  # the score of every cell if there is no descriptor


class Descriptor(Protocol):
    """Arrays have one value for each cell, in reading order."""

    floor: float
    """A distance that is small whatever the cell."""

    def distances(self, view: View) -> Floats: ...

    def learn(self, rates: Floats) -> None:
        """Move the background towards the last view. A rate of 1 replaces it."""


class FusedRegions:
    def __init__(self, view: View, parameters: FusedParameters) -> None:
        kinds: tuple[Callable[[View], Descriptor], ...] = Texture, FuzzyColour, MeanColour
        weights = parameters.covariance_weight, parameters.fuzzy_colour_weight, parameters.mean_colour_weight
        self._descriptors = [kind(view) for kind, weight in zip(kinds, weights, strict=True) if weight]
        self._says = np.array([weight for weight in weights if weight], np.float32)
        self._view, self._weights = view, self._weigh(view)
        self._floors = np.array([descriptor.floor for descriptor in self._descriptors], np.float32)[:, None]
        self._memory = parameters.memory
        self._scores = np.full(view.cells.shape[1:], _UNJUDGED, np.float32)
        self._distances, self._high, self._low, self._usual = np.zeros(
            (4, len(self._weights), self._scores.size), np.float32
        )
        self._first = True

    def score(self, view: View) -> Floats:
        self._view = view
        for row, descriptor in enumerate(self._descriptors):
            self._distances[row] = descriptor.distances(view)
        if self._first:
            self._high[:] = self._low[:] = self._distances
            self._usual, self._first = self._distances + self._floors, False
        if self._descriptors:
            np.exp(_log_scores(self._distances, self._usual, self._weights), out=self._scores.ravel())
        return self._scores

    def learn(self, lesson: Lesson) -> None:
        free = lesson.free.ravel()
        eagerness = np.minimum(1 / self._scores.ravel(), _EAGERNESS)
        rates = np.minimum(free * lesson.rate(self._memory / 2) * eagerness, _FASTEST)
        if lesson.adopted is not None:
            rates[lesson.adopted.ravel()] = 1
        paces, step = np.maximum(free, _UNDER_OBJECT), lesson.step(self._memory)
        for row, descriptor in enumerate(self._descriptors):
            descriptor.learn(rates)
            follow_quantile(self._high[row], self._distances[row], paces, step, _HIGH, descriptor.floor / 2)
            follow_quantile(self._low[row], self._distances[row], paces, step, _LOW, descriptor.floor / 2)
        self._usual = np.minimum(self._high, _TIMES_LOW * self._low) + self._floors
        self._weights = self._weigh(self._view)

    def _weigh(self, view: View) -> Floats:
        """Each descriptor's share in the score of such a view."""
        variety = max(cv2.meanStdDev(plane)[1].item() for plane in view.cells[1:])
        kept = np.interp(variety, (_GREY, _COLOURED), (_IF_GREY, 1))
        says = self._says * [kept if isinstance(each, FuzzyColour) else 1 for each in self._descriptors]
        return np.asarray(says / says.sum(), np.float32)


@kernel
def _log_scores(distances: Floats, usual: Floats, weights: Floats) -> Floats:
    """The logarithm of the weighted geometric mean, over (descriptors, cells), of distance over usual."""
    sums = np.zeros(distances.shape[1], np.float32)
    for row in range(len(weights)):
        weight = weights[row]
        for i in range(len(sums)):
            multiple = max(distances[row, i] / usual[row, i], np.float32(_LEAST_SAY))
            sums[i] += weight * logarithm(min(multiple, np.float32(_MOST_SAY)))
    return sums
