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
from leeward.models.regional import RegionModel, Windows
from leeward.models.view import Bytes

_THRESHOLD_RANGE = 1.5  # Tp is this many times greater at sensitivity 0, and smaller at 1


class CovarianceWindows(Windows[CovarianceParameters]):
    def __init__(self, picture: Picture, parameters: CovarianceParameters) -> None:
        super().__init__(picture, parameters)
        self._cells = math.prod(self.grid.shape)
        tiles, modes = -(-self._cells // LANES), parameters.modes
        self._current = aligned_zeros((tiles, ENTRIES * LANES), np.float32)
        self._modes = aligned_zeros((tiles, modes, ENTRIES * LANES), np.float32)
        self._weights = aligned_zeros((tiles, modes, LANES), np.float32)
        self._describe(picture)
        self._modes[:] = self._current[:, None]
        self._weights[:, 0] = 1

    @staticmethod
    def picture_of(planes: Bytes) -> Picture:
        return np.asarray(planes[0])

    def tune(self, sensitivity: Floats) -> None:
        factors = _THRESHOLD_RANGE ** (1 - 2 * sensitivity)
        self.limits = np.asarray(self._parameters.threshold * factors, np.float32)
        self._thresholds = self._tiled(self.limits)
        self._rule = quadrature(float(self.limits.max()))

    def _compare(self, picture: Picture, frames: float, free: Floats | None) -> Floats:
        p = self._parameters
        learning = Learning(
            self._step(p.matrix_rate, frames),
            self._step(p.weight_rate, frames),
            np.float32(p.initial_weight),
            np.float32(p.background_weight),
        )
        pace = self._tiled((1 if free is None else free) if frames else 0)
        self._describe(picture)
        distances = match_modes(
            self._current, self._modes, self._weights, self._thresholds, pace, self._rule, learning
        )
        return distances.ravel()[: self._cells].reshape(self.grid.shape)

    def adopt(self, cells: NDArray[np.bool_]) -> None:
        tile, lane = np.divmod(np.flatnonzero(cells), LANES)
        current = self._current.reshape(-1, ENTRIES, LANES)
        self._modes.reshape(len(current), -1, ENTRIES, LANES)[tile, 0, :, lane] = current[tile, :, lane]
        self._weights[tile, :, lane] = 0
        self._weights[tile, 0, lane] = 1

    def _describe(self, picture: Picture) -> None:
        p = self._parameters
        if picture.ndim == 3:
            picture = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
        padded = self.grid.pad(picture, p.window_height + 2, p.window_width + 2)
        features = pixel_features(padded, p.lbp_tolerance)
        ridge = np.array([p.ridge, p.lbp_ridge, p.ridge, p.ridge], np.float32)
        window_covariances(features, p.window_height, p.window_width, p.stride, ridge, self._current)

    def _tiled(self, cells: Floats | float) -> Floats:
        tiled = np.zeros((len(self._current), LANES), np.float32)
        tiled.ravel()[: self._cells] = np.ravel(cells)
        return tiled


class CovarianceModel(RegionModel[CovarianceParameters]):
    _kind = CovarianceWindows
