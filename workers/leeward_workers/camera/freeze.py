"""Tells a repeated picture from a still scene.

Between keyframes an encoder may repeat a still scene exactly, and may keep refining a frozen one. But
each keyframe of a live scene has new noise, while those of a frozen one are the same to the last bit.
"""

import zlib
from typing import Any

import cv2
import numpy as np

from leeward.arrays import Picture
from leeward.video.frame import Frame

FROZEN_AFTER = 10.0  # seconds
CHECK_INTERVAL = 0.5  # seconds
THUMBNAIL_WIDTH = 80
REFINEMENT = 12  # grey levels in a thumbnail; a larger difference is something new in the picture


class Freeze:
    def __init__(self) -> None:
        self.frozen = False
        self._checksum: int | None = None
        self._changed = self._checked = self._keyframe_checked = -float("inf")
        self._repeated: Picture | None = None

    def watch(self, frame: Frame, time: float) -> None:
        if frame.decoded.key_frame and time - self._keyframe_checked >= CHECK_INTERVAL:
            self._keyframe_checked = time
            previous, self._checksum = self._checksum, _checksum(frame)
            if previous == self._checksum:
                self._repeated = frame.picture(THUMBNAIL_WIDTH)
                self.frozen = time - self._changed >= FROZEN_AFTER
            else:
                self._change(time)
        elif self._repeated is not None and time - self._checked >= CHECK_INTERVAL:
            self._checked = time
            thumbnail, repeated = frame.picture(THUMBNAIL_WIDTH), self._repeated
            if thumbnail.shape != repeated.shape or cv2.norm(thumbnail, repeated, cv2.NORM_INF) > REFINEMENT:
                self._change(time)

    def _change(self, time: float) -> None:
        self.frozen, self._changed, self._repeated = False, time, None


def _checksum(frame: Frame) -> int:
    """Of every other row of the first plane, without the padding, which holds anything."""
    plane: Any = frame.decoded.planes[0]
    rows = np.frombuffer(plane, np.uint8, plane.height * plane.line_size).reshape(plane.height, -1)
    return zlib.crc32(rows[::2, : plane.width].tobytes())
