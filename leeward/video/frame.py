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

    def picture(self, max_width: int) -> Picture:
        """The frame in BGR, shrunk to `max_width` if it is wider."""
        width = min(max_width, self.decoded.width)
        height = max(1, round(self.decoded.height * width / self.decoded.width))
        if width not in _reformatters.by_width:
            _reformatters.by_width[width] = VideoReformatter()
        shrunk = _reformatters.by_width[width].reformat(
            self.decoded, width, height, "bgr24", interpolation="AREA", threads=1
        )
        return np.ascontiguousarray(shrunk.to_ndarray(), np.uint8)
