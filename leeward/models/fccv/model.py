"""Background subtraction by fuzzy colour coherence vectors."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.models.aligned import aligned_zeros
from leeward.models.fccv.colours import Codes, quantise
from leeward.models.fccv.parameters import FccvParameters
from leeward.models.fccv.table import membership_table
from leeward.models.fccv.windows import BLOCK, Floats, compare_windows
from leeward.models.regional import RegionModel, compound

_EXPONENT_RANGE = 2.0  # 1 - τ is raised to this power at sensitivity 1, and to its inverse at 0


class FccvModel(RegionModel[FccvParameters]):
    def _start(self, picture: Picture) -> None:
        self._codes = self._quantise(picture)
        self._table = membership_table(self._codes, self.parameters)
        (rows, cells), blocks = self._grid.shape, len(self._table)
        self._background = aligned_zeros((rows, blocks, cells, BLOCK), np.float32)
        span = cells * self._grid.stride + self.parameters.window
        self._scratch = aligned_zeros((2, blocks, span, BLOCK), np.int32)
        self._adopt(np.ones(self._grid.shape, np.bool_))

    def _limits(self, sensitivity: Floats) -> Floats:
        exponents = _EXPONENT_RANGE ** (2 * sensitivity - 1)
        self._thresholds = np.asarray((1 - self.parameters.threshold) ** exponents, np.float32)
        return self._thresholds

    def _compare(self, picture: Picture, frames: float, pace: Floats) -> Floats:
        self._codes = self._quantise(picture)
        return self._learn(self._thresholds, pace * np.float32(compound(self.parameters.rate, frames)))

    def _adopt(self, cells: NDArray[np.bool_]) -> None:
        self._learn(np.full(cells.shape, np.inf, np.float32), cells.astype(np.float32))

    def _quantise(self, picture: Picture) -> Codes:
        return quantise(picture, self.parameters.hues, self.parameters.saturations, self.parameters.values)

    def _learn(self, limits: Floats, rates: Floats) -> Floats:
        side = self.parameters.window
        codes = self._grid.pad(self._codes, side, side)
        return compare_windows(
            codes, self._table, side, self._grid.stride, self._background, limits, rates, self._scratch
        )
