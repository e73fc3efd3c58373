"""A video of each frame beside its mask."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.drawing import overlay
from leeward.schema.base import Box
from leeward.video.frame import Frame

PANE_WIDTH = 960  # pixels at most, so that the pair fits a 1080p screen
TIME_BASE = Fraction(1, 90_000)
BT601 = 6  # FFmpeg converts by this matrix; unless told, players assume BT.709 for large pictures
SUFFIXES = (".mp4", ".mkv", ".mov")


class SideBySide:
    """Writes H.264 at the frames' own times. The first frame sets the size."""

    def __init__(self, path: Path) -> None:
        self._container = av.open(f"file:{path}", "w")
        self._stream = self._container.add_stream("libx264", options={"preset": "veryfast"})
        self._stream.time_base = self._stream.codec_context.time_base = TIME_BASE
        self._stream.codec_context.colorspace = BT601
        self._pane: tuple[int, int] | None = None
        self._tick = -1
        self._flushable = False

    def write(self, frame: Frame, mask: Mask, boxes: Iterable[Box]) -> None:
        picture = frame.picture(PANE_WIDTH)
        if self._pane is None:
            height, width = (side + side % 2 for side in picture.shape[:2])  # 4:2:0 needs even sides
            self._pane, self._stream.width, self._stream.height = (width, height), 2 * width, height
        left = overlay(np.asarray(cv2.resize(picture, self._pane), np.uint8), None, boxes)
        right = cv2.cvtColor(cv2.resize(mask, self._pane), cv2.COLOR_GRAY2BGR)
        pair = av.VideoFrame.from_ndarray(np.asarray(cv2.hconcat([left, right]), np.uint8), "bgr24")
        self._tick = max(self._tick + 1, round(frame.time / TIME_BASE))
        pair.pts, pair.time_base = self._tick, TIME_BASE
        self._flushable = False  # FFmpeg crashes if it is given more after a write has failed
        self._container.mux(self._stream.encode(pair))
        self._flushable = True

    def close(self) -> None:
        with self._container:
            if self._flushable:
                self._container.mux(self._stream.encode(None))
