"""Finds someone who was already in the first frame and has only swayed or crept since.

Whoever comes later is caught on arrival, so this runs only for a while after a start.
"""

import math

import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.models.cleanup import square
from leeward.models.learning import Lesson
from leeward.models.runs import Runs
from leeward.models.view import Bytes, Floats, View, halve

# Lengths are in pixels of the half-size picture.
_DRIFT = 16  # grey levels by which a pixel must differ from the first frame
_DETAIL = 10  # and stand out from the difference around it, which light alone does not bring about
_SLOWNESS = 3.0  # a cell must have drifted this many times as far as it ever jumped between frames
_JUMP_MEMORY = 8.0  # seconds
_RELIT = 0.08  # gain from which the first frame no longer stands for a cell
_JOIN = 9  # gaps between the edges of one body
_THINNEST = 3  # narrower things are single edges
_DETAIL_KEPT = 0.8  # share of the first frame's detail below which something has left, not stirred
_LEAST_BODY = 20


class Stirring:
    def __init__(self, view: View) -> None:
        self._first, self._last = view.half[0].copy(), view.half[0]
        self._jumps = np.zeros(view.cells.shape[1:], np.float32)
        self._relit = np.zeros(self._jumps.shape, np.bool_)

    def find(self, view: View, gain: Floats, elapsed: float) -> Mask | None:
        luma, first = view.half[0], self._first
        jump = _around(cv2.absdiff(luma, self._last))
        self._last, self._jumps = (
            luma,
            np.maximum(self._jumps * math.exp(-elapsed / _JUMP_MEMORY), jump + 0.1),
        )
        self._relit |= np.abs(gain) > _RELIT
        drift = cv2.absdiff(luma, first)
        slow = (
            _around(drift) > _SLOWNESS * cv2.blur(cv2.dilate(self._jumps, square(_JW)), (5, 5))
        ) & ~self._relit
        if not slow.any():
            return None
        difference = cv2.subtract(luma, first, dtype=cv2.CV_16S)
        marked = (
            (drift > _DRIFT) & (np.abs(difference - cv2.blur(difference, (5, 5))) > _DETAIL) & _double(slow)
        )
        room = cv2.copyMakeBorder(marked * np.uint8(255), _JOIN, _JOIN, _JOIN, _JOIN, cv2.BORDER_CONSTANT)
        bodies = cv2.morphologyEx(room, cv2.MORPH_CLOSE, square(_JOIN))[_JOIN:-_JOIN, _JOIN:-_JOIN]
        blobs = Runs(cv2.morphologyEx(bodies, cv2.MORPH_OPEN, square(_THINNEST)))
        if not len(blobs):
            return None
        stayed = blobs.means(_detail(luma)) > _DETAIL_KEPT * blobs.means(_detail(first))
        stayed &= (blobs.areas >= _LEAST_BODY) & (blobs.means(drift * marked) > _STRONG)
        return _double(blobs.paint(stayed, np.zeros_like(luma))) if stayed.any() else None

    def learn(self, lesson: Lesson) -> None:
        if lesson.adopted is not None:
            self._relit |= lesson.adopted


_JW = 3
_STRONG = 8.0


def _around(image: Bytes) -> Floats:
    """The mean over the 3x3 cells around each cell."""
    return np.asarray(cv2.boxFilter(halve(image), cv2.CV_32F, (3, 3)), np.float32)


def _detail(luma: Bytes) -> Bytes:
    return np.asarray(cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, square(3)), np.uint8)


def _double(image: np.ndarray) -> np.ndarray:
    return image.repeat(2, axis=1).repeat(2, axis=0)
