"""The region level: each descriptor's distance as a multiple of what is usual for that cell."""

import numpy as np

from leeward.models.fused.colour import FuzzyColour, MeanColour
from leeward.models.fused.parameters import FusedParameters
from leeward.models.fused.texture import Texture
from leeward.models.learning import Lesson, follow_quantile
from leeward.models.view import Floats, View

_Q = 0.7
_QL = 0.2
_CL = 2.0
_LEAK = 0.05
_WMAX = 2.0
_TR = 2.0
_ZMIN = 0.5
_ZMAX = 16.0


class FusedRegions:
    def __init__(self, view: View, parameters: FusedParameters) -> None:
        p = parameters
        weights = {
            Texture: p.covariance_weight,
            FuzzyColour: p.fuzzy_colour_weight,
            MeanColour: p.mean_colour_weight,
        }
        self._memory = p.memory
        self._shape = view.cells.shape[1:]
        self._descriptors = [kind(view) for kind, weight in weights.items() if weight]
        self._weights = np.array([w / sum(weights.values()) for w in weights.values() if w], np.float32)
        self._floors = np.array([d.floor for d in self._descriptors], np.float32)[:, None]
        self._high = self._low = None

    def score(self, view: View) -> Floats:
        self._distances = np.stack([d.distances(view) for d in self._descriptors])
        if self._high is None:
            self._high, self._low = self._distances.copy(), self._distances.copy()
            self._scale = 1 / (self._high + self._floors)
        self.z3 = self._distances * self._scale
        self._z = np.exp(self._weights @ np.log(self.z3.clip(_ZMIN, _ZMAX)))
        return self._z.reshape(self._shape)

    def learn(self, lesson: Lesson) -> None:
        free = lesson.free.ravel()
        rates = np.minimum(0.9, free * lesson.rate(self._memory / _TR) * np.minimum(_WMAX, 1 / self._z))
        if lesson.adopted is not None:
            rates[lesson.adopted.ravel()] = 1
        paces, step = np.maximum(free, _LEAK), lesson.step(self._memory)
        for d, distances, high, low in zip(
            self._descriptors, self._distances, self._high, self._low, strict=True
        ):
            d.learn(rates)
            follow_quantile(high, distances, paces, step, _Q, d.floor / 2)
            follow_quantile(low, distances, paces, step, _QL, d.floor / 2)
        self._scale = 1 / (np.minimum(self._high, _CL * self._low) + self._floors)
