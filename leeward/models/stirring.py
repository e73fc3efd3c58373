"""Finds someone who was already in the first frame and has only swayed or crept since.

Whoever comes later is caught on arrival, so this runs only for a while after a start. A branch can
creep as well as a person, so it gives up as soon as much of the picture is seen to move.
"""

import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.models.runs import Runs
from leeward.models.view import Bytes, Floats, View, halve, square

# Lengths are in pixels of the half-size picture, and differences in grey levels.
_INTERVAL = 0.19  # seconds between looks
_GRAIN = 4  # of each difference is put down to noise
_ASTIR, _TOO_MANY = 10, 0.2  # the drift of a cell that has moved, and the share of such cells that ends it
_STRAIGHT = 0.5  # a cell's drift from the first frame, as a share of all the changes that it went through
_CALM = 5.0  # the most that the cells around it may change in a second, on average
_SURROUNDINGS = 15  # cells across
_RUSH = 30.0  # a change between looks that only something passing makes
_RELIT = 0.08  # gain from which the first frame no longer stands for a cell
_DRIFT = 16  # by which a pixel must differ from the first frame
_DETAIL = 10  # and stand out from the difference around it, which light alone does not bring about
_JOIN = 9  # gaps between the edges of one body
_THINNEST = 3  # narrower things are single edges
_LEAST_BODY = 20
_BOLD, _BOLD_SHARE = 55, 0.045  # the drift of a real edge, and the share of a body that must show it
_DETAIL_KEPT = 0.8  # share of the first frame's detail below which something has left, not stirred


class Stirring:
    def __init__(self, view: View, seconds: float) -> None:
        self._first = self._last = view.half[0]
        self._changes = np.zeros(view.cells.shape[1:], np.float32)
        self._spoilt = np.zeros(self._changes.shape, np.bool_)
        self._bodies: Mask | None = None
        self._looked, self._until = 0.0, seconds

    def find(self, view: View, gain: Floats, age: float) -> Mask | None:
        """The mask, if there is any, of those who stir `age` seconds after the first frame."""
        if age > self._until:
            return None
        if age - self._looked >= _INTERVAL:
            self._looked, luma = age, view.half[0]
            drift = np.asarray(cv2.absdiff(luma, self._first), np.uint8)
            if np.count_nonzero(halve(drift) > _ASTIR) > _TOO_MANY * self._changes.size:
                self._until = 0.0
                return None
            self._bodies = self._outline(luma, drift, self._creeping(luma, drift, gain, age))
        return self._bodies

    def forget(self, cells: np.ndarray) -> None:
        """The first frame is known to be wrong about these cells."""
        self._spoilt |= cells

    def _creeping(self, luma: Bytes, drift: Bytes, gain: Floats, age: float) -> Bytes:
        """1 for each cell that has drifted slowly and steadily, in calm surroundings."""
        change = _around(np.asarray(cv2.absdiff(luma, self._last), np.uint8), 3)
        self._last = luma
        self._changes += change
        self._spoilt |= (np.abs(gain) > _RELIT) | (cv2.dilate(change, square(5)) > _RUSH)
        steady = _around(drift, 5) > _STRAIGHT * cv2.blur(self._changes, (5, 5))
        calm = cv2.blur(self._changes, (_SURROUNDINGS, _SURROUNDINGS)) < _CALM * age
        return np.asarray(steady & calm & ~self._spoilt).view(np.uint8)

    def _outline(self, luma: Bytes, drift: Bytes, creeping: Bytes) -> Mask | None:
        """Join the edges that have crept into bodies."""
        allowed = _double(creeping) > 0
        if np.count_nonzero(allowed & (drift > _BOLD)) <= _BOLD_SHARE * _LEAST_BODY:
            return None
        difference = cv2.subtract(luma, self._first, dtype=cv2.CV_16S)
        edges = allowed & (drift > _DRIFT) & (np.abs(difference - cv2.blur(difference, (5, 5))) > _DETAIL)
        room = cv2.copyMakeBorder(edges * np.uint8(255), _JOIN, _JOIN, _JOIN, _JOIN, cv2.BORDER_CONSTANT)
        joined = cv2.morphologyEx(room, cv2.MORPH_CLOSE, square(_JOIN))[_JOIN:-_JOIN, _JOIN:-_JOIN]
        blobs = Runs(np.asarray(cv2.morphologyEx(joined, cv2.MORPH_OPEN, square(_THINNEST)), np.uint8))
        bodies = blobs.areas >= _LEAST_BODY
        if not bodies.any():
            return None
        bodies &= blobs.means((edges & (drift > _BOLD)).view(np.uint8)) > _BOLD_SHARE
        bodies &= blobs.means(_detail(luma)) > _DETAIL_KEPT * blobs.means(_detail(self._first))
        return _double(blobs.paint(bodies, np.zeros_like(luma))) if bodies.any() else None


def _around(difference: Bytes, side: int) -> Floats:
    """The mean, less noise, over a square of cells around each cell."""
    signal = halve(np.asarray(cv2.subtract(difference, np.array([_GRAIN], float)), np.uint8))
    return np.asarray(cv2.boxFilter(signal, cv2.CV_32F, (side, side)), np.float32)


def _detail(luma: Bytes) -> Bytes:
    return np.asarray(cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, square(3)), np.uint8)


def _double(image: Bytes) -> Bytes:
    return np.asarray(cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST), np.uint8)
