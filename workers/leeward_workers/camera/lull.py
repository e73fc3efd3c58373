"""Spares the model the frames in which nothing has changed."""

from typing import Any

import cv2
import numpy as np

from leeward.arrays import Picture
from leeward.video.frame import Frame

UNCHANGED = 6  # levels of brightness or colour in a cell: noise, or something faint that can await REFRESH
CELL = 2.5  # analysed pixels along a cell's side, at most
REFRESH = 0.5  # seconds; the model gets a frame at least this often, to go on learning
PATIENCE = 3  # changed frames in a row, after which a scene is taken to be restless
RESTLESS_FOR = 2.0  # seconds

_PLANAR = frozenset(f"{name}{sampling}p" for name in ("yuv", "yuvj") for sampling in (420, 422, 444))


class Lull:
    """Compares each frame with the last that the model was given, so that slow change adds up."""

    def __init__(self) -> None:
        self._reference: list[Picture] = []
        self._given = self._restless_until = -float("inf")
        self._changes = 0

    def unchanged(self, frame: Frame, time: float, width: int, resting: bool) -> bool:
        """`resting`: the last analysis found nothing. If this returns False, the model must get the frame."""
        if not resting or time < self._restless_until or frame.decoded.format.name not in _PLANAR:
            self._reference = []
            return False
        cells = [_cells(plane, width / CELL) for plane in frame.decoded.planes]
        if self._reference and time - self._given < REFRESH:
            if all(map(_alike, cells, self._reference)):
                self._changes = 0
                return True
            self._changes += 1
            if self._changes >= PATIENCE:
                self._restless_until = time + RESTLESS_FOR
        self._reference, self._given = cells, time
        return False


def _cells(plane: Any, least_width: float) -> Picture:
    """Halving is the one kind of averaging that OpenCV vectorises."""
    cells: Any = np.ndarray((plane.height, plane.width), np.uint8, plane, strides=(plane.line_size, 1))
    while cells.shape[1] >= 2 * least_width and cells.shape[0] >= 2:
        cells = cv2.resize(cells, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(cells)


def _alike(cells: Picture, reference: Picture) -> bool:
    return cells.shape == reference.shape and cv2.norm(cells, reference, cv2.NORM_INF) <= UNCHANGED
