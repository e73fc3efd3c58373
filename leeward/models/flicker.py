"""Where candidates keep coming to nothing. Gusts raise them, while even ripples do not, however lively."""

import cv2
import numpy as np

from leeward.models.jit import kernel
from leeward.models.view import Bytes, Floats, window_maxima

_MEMORY = 10.0  # seconds
_FROM_AGE = 0.6  # seconds; a model's first candidates say more of its youth than of the scene
_DISPROVED = 12.0  # times as fast a cell forgets in and near an object: a road is no thicket
_SPAN = 9  # cells over which flicker is averaged
_LEAST = 1e-9  # keeps a running mean from decaying to a denormal number


class Flicker:
    def __init__(self, cells: tuple[int, ...]) -> None:
        self.nearby = np.zeros(cells, np.float32)
        """The share of the time for which the cells around each have held a rejected candidate."""
        self._shares = self.nearby.copy()

    def note(self, candidates: Bytes, objects: Bytes, age: float, elapsed: float) -> None:
        """Take one frame's cells, which are 0 where they are empty."""
        if age > _FROM_AGE:
            _count(self._shares, candidates, objects, elapsed / min(_MEMORY, age + elapsed))

    def spread(self) -> None:
        """Bring `nearby` up to date."""
        self.nearby = np.asarray(cv2.blur(self._shares, (_SPAN, _SPAN)), np.float32)


@kernel
def _count(shares: Floats, candidates: Bytes, objects: Bytes, rate: float) -> None:
    near = window_maxima(window_maxima(objects))
    slow, fast = np.float32(rate), np.float32(min(1.0, _DISPROVED * rate))
    for y in range(shares.shape[0]):
        for x in range(shares.shape[1]):
            rejected = np.float32((candidates[y, x] != 0) & (near[y, x] == 0)) + np.float32(_LEAST)
            shares[y, x] += (fast if near[y, x] else slow) * (rejected - shares[y, x])
