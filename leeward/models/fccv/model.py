"""Background subtraction by fuzzy colour coherence vectors."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.models.aligned import aligned_zeros
from leeward.models.fccv.colours import Codes, quantise
from leeward.models.fccv.parameters import FccvParameters
from leeward.models.fccv.table import membership_table
from leeward.models.fccv.windows import BLOCK, Floats, compare_windows
from leeward.models.regional import RegionModel, Windows
from leeward.models.view import Bytes, to_bgr

_EXPONENT_RANGE = 2.0  # τ is raised to this power at sensitivity 0, and to its inverse at 1
_TRACE = 0.02  # of similarity, added so that none at all is a finite distance
_REVIEW_AFTER = 50.0  # frames of 1/25 s between checks that the table still suits the scene
_SAME_COLOURS = 0.5  # the histogram intersection under which it does not


class FccvWindows(Windows[FccvParameters]):
    """Distances are -ln S, which keeps objects apart from a restless background whose S is low already."""

    def __init__(self, picture: Picture, parameters: FccvParameters) -> None:
        super().__init__(picture, parameters)
        self._codes = self._quantise(picture)
        self._scene = self._codes.copy()
        self._anywhere = np.full(self.grid.shape, -np.inf, np.float32)
        self._cluster()

    @staticmethod
    def picture_of(planes: Bytes) -> Picture:
        return to_bgr(planes)

    def tune(self, sensitivity: Floats) -> None:
        exponents = _EXPONENT_RANGE ** (1 - 2 * sensitivity)
        self._thresholds = np.asarray(self._parameters.threshold**exponents, np.float32)
        self.limits = _distance(self._thresholds)

    def _compare(self, picture: Picture, frames: float, free: Floats | None) -> Floats:
        self._codes = self._quantise(picture)
        if free is not None and self._age >= self._next_review:
            self._review(free)
        step = self._step(self._parameters.rate, frames)
        if free is None:
            return _distance(self._run(self._codes, self._thresholds, np.full_like(self.limits, step)))
        return _distance(self._run(self._codes, self._anywhere, step * free))

    def adopt(self, cells: NDArray[np.bool_]) -> None:
        self._run(self._codes, self._anywhere, cells.astype(np.float32))

    def _cluster(self) -> None:
        """Make the table and the background from the scene."""
        p = self._parameters
        self._table = membership_table(self._scene, p)
        self._clustered = self._colours()
        (rows, cells), blocks = self.grid.shape, len(self._table)
        self._background = aligned_zeros((rows, blocks, cells, BLOCK), np.float32)
        self._scratch = aligned_zeros((2, blocks, cells * p.stride + p.window, BLOCK), np.int32)
        self._run(self._scene, self._anywhere, np.ones_like(self._anywhere))
        self._next_review = self._age + _REVIEW_AFTER

    def _review(self, free: Floats) -> None:
        """Cluster again if the colours have moved on: a table cannot tell apart those that it never saw."""
        self._next_review = self._age + _REVIEW_AFTER
        np.copyto(self._scene, self._codes, where=self.grid.stretch(free) > 0.5)
        if np.minimum(self._colours(), self._clustered).sum() < _SAME_COLOURS * self._scene.size:
            self._age = 1.0
            self._cluster()

    def _colours(self) -> NDArray[np.intp]:
        return np.bincount(self._scene.ravel(), minlength=self._table.shape[1])

    def _quantise(self, picture: Picture) -> Codes:
        p = self._parameters
        return quantise(picture, p.hues, p.saturations, p.values)

    def _run(self, codes: Codes, thresholds: Floats, rates: Floats) -> Floats:
        side, stride = self._parameters.window, self.grid.stride
        padded = self.grid.pad(codes, side, side)
        return compare_windows(
            padded, self._table, side, stride, self._background, thresholds, rates, self._scratch
        )


class FccvModel(RegionModel[FccvParameters]):
    _kind = FccvWindows


def _distance(similarity: Floats) -> Floats:
    return np.asarray(np.log((1 + _TRACE) / (similarity.clip(max=1) + _TRACE)), np.float32)
