"""Background subtraction by the covariance of each window's features."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.models.aligned import aligned_zeros
from leeward.models.covariance.descriptor import window_covariances
from leeward.models.covariance.distance import ENTRIES, LANES, Floats, quadrature
from leeward.models.covariance.features import pixel_features
from leeward.models.covariance.modes import Learning, match_modes
from leeward.models.covariance.parameters import CovarianceParameters
from leeward.models.regional import RegionModel, compound

_THRESHOLD_RANGE = 1.5  # Tp is this many times greater at sensitivity 0, and smaller at 1


class CovarianceModel(RegionModel[CovarianceParameters]):
    def _start(self, picture: Picture) -> None:
        self._cells = math.prod(self._grid.shape)
        tiles, modes = -(-self._cells // LANES), self.parameters.modes
        self._current = aligned_zeros((tiles, ENTRIES * LANES), np.float32)
        self._modes = aligned_zeros((tiles, modes, ENTRIES * LANES), np.float32)
        self._weights = aligned_zeros((tiles, modes, LANES), np.float32)
        self._describe(picture)
        self._modes[:] = self._current[:, None]
        self._weights[:, 0] = 1
        self._age = 1.0

    def _limits(self, sensitivity: Floats) -> Floats:
        limits = np.asarray(self.parameters.threshold * _THRESHOLD_RANGE ** (1 - 2 * sensitivity), np.float32)
        self._thresholds = self._tiled(limits)
        self._rule = quadrature(float(limits.max()))
        return limits

    def _compare(self, picture: Picture, frames: float, pace: Floats) -> Floats:
        p = self.parameters
        self._age += frames
        least = frames / self._age if p.warm_up else 0
        learning = Learning(
            np.float32(max(compound(p.matrix_rate, frames), least)),
            np.float32(max(compound(p.weight_rate, frames), least)),
            np.float32(p.initial_weight),
            np.float32(p.background_weight),
        )
        self._describe(picture)
        distances = match_modes(
            self._current,
            self._modes,
            self._weights,
            self._thresholds,
            self._tiled(pace),
            self._rule,
            learning,
        )
        return distances.ravel()[: self._cells].reshape(self._grid.shape)

    def _adopt(self, cells: NDArray[np.bool_]) -> None:
        tile, lane = np.divmod(np.flatnonzero(cells), LANES)
        current = self._current.reshape(-1, ENTRIES, LANES)
        self._modes.reshape(len(current), -1, ENTRIES, LANES)[tile, 0, :, lane] = current[tile, :, lane]
        self._weights[tile, :, lane] = 0
        self._weights[tile, 0, lane] = 1

    def _describe(self, picture: Picture) -> None:
        p = self.parameters
        grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
        features = pixel_features(
            self._grid.pad(grey, p.window_height + 2, p.window_width + 2), p.lbp_tolerance
        )
        ridge = np.array([p.ridge, p.lbp_ridge, p.ridge, p.ridge], np.float32)
        window_covariances(features, p.window_height, p.window_width, p.stride, ridge, self._current)

    def _tiled(self, cells: Floats) -> Floats:
        tiled = np.ones((len(self._current), LANES), np.float32)
        tiled.ravel()[: self._cells] = cells.ravel()
        return tiled
