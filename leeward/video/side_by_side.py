"""A video of each frame beside its mask."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.video.frame import Frame

PANE_WIDTH = 960  # pixels at most, so that the pair fits a 1080p screen
TIME_BASE = Fraction(1, 90_000)
BOX_COLOUR = (60, 220, 255)
SUFFIXES = (".mp4", ".mkv", ".mov")


class SideBySide:
    """Writes H.264 at the frames' own times. The first frame sets the size."""

    def __init__(self, path: Path) -> None:
        self._container = av.open(f"file:{path}", "w")
        self._stream = self._container.add_stream("libx264", options={"preset": "veryfast"})
        self._stream.time_base = self._stream.codec_context.time_base = TIME_BASE
        self._pane: tuple[int, int] | None = None
        self._tick = -1

    def write(self, frame: Frame, mask: Mask, boxes: Iterable[tuple[float, float, float, float]]) -> None:
        """`boxes` are drawn on the frame: left, top, right and bottom, from 0 to 1."""
        picture = frame.picture(PANE_WIDTH)
        if self._pane is None:
            height, width = (side + side % 2 for side in picture.shape[:2])  # 4:2:0 needs even sides
            self._pane, self._stream.width, self._stream.height = (width, height), 2 * width, height
        left = cv2.resize(picture, self._pane)
        for box in boxes:
            x0, y0, x1, y1 = np.rint(np.multiply(box, self._pane * 2)).astype(int).tolist()
            cv2.rectangle(left, (x0, y0), (x1 - 1, y1 - 1), BOX_COLOUR, 1 + self._pane[0] // 640)
        right = cv2.cvtColor(cv2.resize(mask, self._pane), cv2.COLOR_GRAY2BGR)
        pair = av.VideoFrame.from_numpy_buffer(np.asarray(cv2.hconcat([left, right]), np.uint8), "bgr24")
        self._tick = max(self._tick + 1, round(frame.time / TIME_BASE))
        pair.pts, pair.time_base = self._tick, TIME_BASE
        self._container.mux(self._stream.encode(pair))

    def close(self) -> None:
        with self._container:
            if self._pane:
                self._container.mux(self._stream.encode(None))
