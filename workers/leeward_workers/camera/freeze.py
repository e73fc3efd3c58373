"""Tells a repeated picture from a still scene.

Between keyframes an encoder may repeat a still scene exactly, and may keep refining a frozen one. But each
keyframe of a live scene has new noise, while those of a frozen one agree to the last bit almost everywhere.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.video.frame import Frame

FROZEN_AFTER = 10.0  # seconds
CHECK_INTERVAL = 1.0  # seconds
GRID, BLOCK = 8, 16  # blocks sampled along each side, and the pixels along each side of one
DETAIL = 16  # grey levels; a block with less contrast may have lost its noise to the encoder
SUSPECT_SHARE = 0.9  # of detailed blocks that repeat; an encoder's rate control changes a few
CLEARED_SHARE = 0.4  # live scenes stay well below this
THUMBNAIL_WIDTH = 80
REFINEMENT = 12  # grey levels in a thumbnail; a larger difference is something new in the picture


class Freeze:
    def __init__(self) -> None:
        self.frozen = False
        self._blocks: NDArray[np.uint8] | None = None
        self._changed = self._checked = self._keyframe_checked = -float("inf")
        self._suspect: Picture | None = None

    def watch(self, frame: Frame, time: float) -> None:
        if self._suspect is not None and time - self._checked >= CHECK_INTERVAL / 2:
            self._checked = time
            thumbnail, suspect = frame.picture(THUMBNAIL_WIDTH), self._suspect
            if thumbnail.shape != suspect.shape or cv2.norm(thumbnail, suspect, cv2.NORM_INF) > REFINEMENT:
                self._change(time)
        if frame.decoded.key_frame and time - self._keyframe_checked >= CHECK_INTERVAL:
            self._keyframe_checked = time
            previous, self._blocks = self._blocks, _sample_blocks(frame)
            least = SUSPECT_SHARE if self._suspect is None else CLEARED_SHARE
            if previous is None or _repeated_share(previous, self._blocks) < least:
                self._change(time)
            elif self._suspect is None:
                self._suspect = frame.picture(THUMBNAIL_WIDTH)
            else:
                self.frozen = time - self._changed >= FROZEN_AFTER

    def _change(self, time: float) -> None:
        self.frozen, self._changed, self._suspect = False, time, None


def _sample_blocks(frame: Frame) -> NDArray[np.uint8]:
    """Shape (GRID², BLOCK²), from the first plane as it was decoded."""
    plane: Any = frame.decoded.planes[0]
    pixels: NDArray[np.uint8] = np.ndarray((plane.height, plane.line_size), np.uint8, plane)
    rows, columns = (
        (np.arange(GRID)[:, None] * side // GRID + np.arange(BLOCK)).ravel() % side
        for side in (plane.height, plane.width)
    )
    blocks: NDArray[np.uint8] = pixels[rows].take(columns, 1)
    return blocks.reshape(GRID, BLOCK, GRID, BLOCK).swapaxes(1, 2).reshape(GRID**2, -1)


def _repeated_share(earlier: NDArray[np.uint8], later: NDArray[np.uint8]) -> float:
    same, detailed = (earlier == later).all(axis=1), np.ptp(later, axis=1) > DETAIL
    return float(same[detailed].mean() if detailed.any() else same.all())
