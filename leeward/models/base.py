"""The checked front of every model: no bad frame gets past it to a kernel."""

import math
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask, Picture
from leeward.models.parameters import Parameters

P = TypeVar("P", bound=Parameters)
Sensitivity = float | NDArray[np.floating]

UNTIMED_INTERVAL = 1 / 25  # seconds between frames that come without a time
LONGEST_INTERVAL = 3600.0  # seconds; a longer gap counts as this


class Model(ABC, Generic[P]):
    """A background model of one camera. Use each from one thread at a time."""

    def __init__(self, parameters: P, sensitivity: Sensitivity) -> None:
        self.parameters = parameters
        self.sensitivity = sensitivity
        self.reset()

    @property
    def sensitivity(self) -> Sensitivity:
        """From 0 to 1: one number, or a 2-D map of any size that is stretched over the picture."""
        return self._sensitivity

    @sensitivity.setter
    def sensitivity(self, value: Sensitivity) -> None:
        levels = np.array(value, dtype=np.float32)
        if levels.ndim not in (0, 2) or not levels.size or not ((levels >= 0) & (levels <= 1)).all():
            raise ValueError("sensitivity must be a number from 0 to 1, or a 2-D map of such numbers")
        levels.flags.writeable = False
        self._sensitivity: Sensitivity = levels if levels.ndim else float(value)
        self._tuned = False

    def reset(self) -> None:
        """Forget the background. The next frame may have any size."""
        self._size: tuple[int, int] | None = None
        self._time = 0.0

    def apply(self, frame: Picture, time: float | None = None) -> Mask:
        """Learn from a BGR or grey uint8 frame taken at `time` seconds, and return its foreground."""
        picture = _as_bgr(frame)
        size = picture.shape[0], picture.shape[1]
        if time is None:
            time = self._time + UNTIMED_INTERVAL
        elif not math.isfinite(time):
            raise ValueError(f"time must be a finite number of seconds, not {time}")
        time = float(time)
        if self._size is None:
            self._begin(picture)
            self._size, self._time, self._tuned = size, time, False
            return np.zeros(size, np.uint8)
        if size != self._size:
            raise ValueError(
                f"the frame size changed from {self._size[1]}x{self._size[0]} to {size[1]}x{size[0]}; "
                "call reset() first"
            )
        if not self._tuned:
            self._tuned = True
            levels = np.atleast_2d(np.asarray(self._sensitivity, np.float32))
            self._tune(np.asarray(cv2.resize(levels, size[::-1], interpolation=cv2.INTER_NEAREST_EXACT)))
        elapsed, self._time = min(time - self._time, LONGEST_INTERVAL), time
        return self._segment(picture, elapsed if elapsed > 0 else UNTIMED_INTERVAL)

    @abstractmethod
    def _begin(self, picture: Picture) -> None:
        """Make all state anew from a first BGR picture."""

    @abstractmethod
    def _tune(self, sensitivity: NDArray[np.float32]) -> None:
        """Take a sensitivity for every pixel, keeping what has been learned."""

    @abstractmethod
    def _segment(self, picture: Picture, elapsed: float) -> Mask:
        """Return a new mask of a BGR picture taken `elapsed` seconds after the last, and learn from it."""


def _as_bgr(frame: Picture) -> Picture:
    """The frame as a writable C-ordered BGR array, so that each kernel is compiled for one layout."""
    if not isinstance(frame, np.ndarray):
        raise TypeError(f"a frame must be a NumPy array, not {type(frame).__name__}")
    if frame.dtype != np.uint8:
        raise ValueError(f"a frame must have dtype uint8, not {frame.dtype}")
    if frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,)) or not frame.size:
        raise ValueError(f"a frame must have shape (height, width, 3) or (height, width), not {frame.shape}")
    if frame.shape[2:] != (3,):
        return np.asarray(cv2.cvtColor(np.ascontiguousarray(frame), cv2.COLOR_GRAY2BGR))
    return frame if frame.flags.carray else np.array(frame, order="C")
