"""What the two papers' models share: windows on a grid, run bare or inside the live stages."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask, Picture
from leeward.models.base import UNTIMED_INTERVAL, Model
from leeward.models.grid import Grid
from leeward.models.learning import Lesson, follow_quantile
from leeward.models.live import LiveStages
from leeward.models.region_parameters import RegionParameters
from leeward.models.view import Bytes, Floats, View

R = TypeVar("R", bound=RegionParameters)

# A window's usual distances are the band between two running quantiles.
_LOW_QUANTILE, _HIGH_QUANTILE = 0.25, 0.7
_WIDEST_BAND = 3.0  # high over low: beyond this it is passing traffic that has raised the high one
_NARROWEST_BAND = 0.15  # of the paper's threshold; it is added to every band's width
_UNDER_OBJECTS = 0.05  # the quantiles' pace there, so that lasting restlessness is learned in the end
_SCORE_RANGE = 0.5, 16.0  # so that no single cell decides for a blob


class Windows(ABC, Generic[R]):
    """A paper's background of the window around each cell of a grid. Arrays have a value for each cell."""

    limits: Floats
    """The distances from which windows are foreground."""

    def __init__(self, picture: Picture, parameters: R) -> None:
        self.grid = Grid(picture.shape[0], picture.shape[1], parameters.stride)
        self._parameters = parameters
        self._age = 1.0

    def compare(self, picture: Picture, frames: float, free: Floats | None = None) -> Floats:
        """Return each window's distance from its background, then learn as from that many `frames`.

        Cells learn as far as they are `free`. Without that, the paper's own rule decides.
        """
        distances = self._compare(picture, frames, free)
        self._age += frames
        return distances

    def _step(self, rate: float, frames: float) -> np.float32:
        """The one learning step that equals `frames` steps at `rate`."""
        least = frames / (self._age + frames) if self._parameters.fast_start else 0
        return np.float32(max(1 - (1 - rate) ** frames, least))

    @staticmethod
    @abstractmethod
    def picture_of(planes: Bytes) -> Picture:
        """As much of a view's planes as the method needs."""

    @abstractmethod
    def _compare(self, picture: Picture, frames: float, free: Floats | None) -> Floats: ...

    @abstractmethod
    def tune(self, sensitivity: Floats) -> None:
        """Set `limits`."""

    @abstractmethod
    def adopt(self, cells: NDArray[np.bool_]) -> None:
        """Make the last picture compared the background of these cells."""


class RegionModel(Model[R]):
    _kind: type[Windows[R]]

    def _begin(self, picture: Picture) -> None:
        p = self.parameters
        self._method = (
            LiveStages(picture, p, partial(_Scored, self._kind, p))
            if p.live
            else _Bare(self._kind(picture, p))
        )

    def _tune(self, sensitivity: Floats) -> None:
        self._method.tune(sensitivity)

    def _segment(self, picture: Picture, elapsed: float) -> Mask:
        return self._method.segment(picture, elapsed if self.parameters.clock == "time" else UNTIMED_INTERVAL)


class _Bare(Generic[R]):
    """The method as printed: a pixel is foreground when its window is."""

    def __init__(self, windows: Windows[R]) -> None:
        self._windows = windows

    def tune(self, sensitivity: Floats) -> None:
        self._windows.tune(self._windows.grid.sample(sensitivity))

    def segment(self, picture: Picture, elapsed: float) -> Mask:
        excess = self._windows.compare(picture, elapsed / UNTIMED_INTERVAL) - self._windows.limits
        return (self._windows.grid.stretch(excess) >= 0).view(np.uint8) * np.uint8(255)


class _Scored(Generic[R]):
    """Windows as the live stages' region level. One scores 1 at the top of its band of usual distances."""

    def __init__(self, kind: type[Windows[R]], parameters: R, view: View) -> None:
        self._kind, self._parameters = kind, parameters
        self._windows = windows = kind(self._look(view), parameters)
        windows.tune(np.full(windows.grid.shape, 0.5, np.float32))  # the stages apply the sensitivity
        self._floor = _NARROWEST_BAND * float(windows.limits[0, 0])
        self._free, self._frames = np.ones(windows.grid.shape, np.float32), 1.0
        self._band: Floats | None = None

    def score(self, view: View) -> Floats:
        self._distances = self._windows.compare(self._look(view), self._frames, self._free)
        self._frames = 0.0
        if self._band is None:
            self._band = np.stack([self._distances] * 2)
        low, high = self._band
        top = np.minimum(high, _WIDEST_BAND * low)
        scores = 1 + self._parameters.band_score * (self._distances - top) / (abs(top - low) + self._floor)
        return _fit(scores.clip(*_SCORE_RANGE), view.cells.shape[1:])

    def learn(self, lesson: Lesson) -> None:
        """Windows learn as they compare, so they take this lesson from the next picture."""
        assert self._band is not None
        shape = self._windows.grid.shape
        self._free, self._frames = _fit(lesson.free, shape), lesson.elapsed / UNTIMED_INTERVAL
        if lesson.adopted is not None:
            self._windows.adopt(_fit(lesson.adopted.astype(np.float32), shape) > 0)
        paces, step = np.maximum(self._free, _UNDER_OBJECTS).ravel(), lesson.step(self._parameters.memory)
        for levels, quantile in zip(self._band, (_LOW_QUANTILE, _HIGH_QUANTILE), strict=True):
            follow_quantile(levels.ravel(), self._distances.ravel(), paces, step, quantile, self._floor / 2)

    def _look(self, view: View) -> Picture:
        return self._kind.picture_of(view.half if self._parameters.half_size else view.planes)


def _fit(cells: Floats, shape: tuple[int, ...]) -> Floats:
    return np.asarray(cv2.resize(cells, shape[::-1]), np.float32)
