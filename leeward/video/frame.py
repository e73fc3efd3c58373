"""A decoded picture that is converted only if someone looks at it."""

import threading
from dataclasses import dataclass

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from leeward.arrays import Picture


class _Reformatters(threading.local):
    """A thread's reformatters by output width: setting one up costs more than using it."""

    def __init__(self) -> None:
        self.by_width: dict[int, VideoReformatter] = {}


_reformatters = _Reformatters()


@dataclass(frozen=True, slots=True)
class Frame:
    decoded: av.VideoFrame
    time: float
    """Seconds on the source's own clock."""
    damaged: bool = False
    """Decoded from broken or missing data."""

    @property
    def turns(self) -> int:
        """The anticlockwise quarter turns that stand the decoded picture upright."""
        return round(self.decoded.rotation / 90) % 4

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, upright."""
        size = self.decoded.width, self.decoded.height
        return size[::-1] if self.turns % 2 else size

    def picture(self, max_width: int) -> Picture:
        """The frame upright and in BGR, shrunk to `max_width` if it is wider."""
        turns, (full_width, full_height) = self.turns, self.size
        width = min(max_width, full_width)
        height = max(1, round(full_height * width / full_width))
        if width not in _reformatters.by_width:
            _reformatters.by_width[width] = VideoReformatter()
        reformatter = _reformatters.by_width[width]
        if turns % 2:
            width, height = height, width
        shrunk = reformatter.reformat(self.decoded, width, height, "bgr24", interpolation="AREA", threads=1)
        pixels = shrunk.to_ndarray()
        return np.ascontiguousarray(np.rot90(pixels, turns) if turns else pixels, np.uint8)
