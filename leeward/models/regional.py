"""What the two papers' models share: windows on a grid, judged against a threshold."""

from abc import abstractmethod
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask, Picture
from leeward.models.base import UNTIMED_INTERVAL, Model
from leeward.models.grid import Grid
from leeward.models.parameters import RegionParameters

R = TypeVar("R", bound=RegionParameters)
Floats = NDArray[np.float32]


def compound(rate: float, frames: float) -> float:
    """The one learning step that equals `frames` steps at `rate`."""
    return float(1 - (1 - rate) ** frames)


class RegionModel(Model[R]):
    """Arrays that subclasses take and give have one value for each cell of `_grid`."""

    def _begin(self, picture: Picture) -> None:
        self._grid = Grid(picture.shape[0], picture.shape[1], self.parameters.stride)
        self._pace = np.ones(self._grid.shape, np.float32)
        self._start(picture)

    def _tune(self, sensitivity: Floats) -> None:
        self._limit = self._limits(self._grid.sample(sensitivity))

    def _segment(self, picture: Picture, elapsed: float) -> Mask:
        frames = elapsed / UNTIMED_INTERVAL if self.parameters.clock == "time" else 1.0
        excess = self._compare(picture, frames, self._pace) - self._limit
        mask = (self._grid.stretch(excess) >= 0).view(np.uint8) * np.uint8(255)
        return np.asarray(cv2.medianBlur(mask, 5)) if self.parameters.live else mask

    @abstractmethod
    def _start(self, picture: Picture) -> None:
        """Make every window's background anew from a picture."""

    @abstractmethod
    def _limits(self, sensitivity: Floats) -> Floats:
        """Take and return the distances from which windows are foreground."""

    @abstractmethod
    def _compare(self, picture: Picture, frames: float, pace: Floats) -> Floats:
        """Return each window's distance from its background, then learn for `frames` times `pace`."""

    @abstractmethod
    def _adopt(self, cells: NDArray[np.bool_]) -> None:
        """Make the last picture compared the background of these cells."""
