"""What clips are made of, and the last few seconds of it."""

from collections import deque
from dataclasses import dataclass

import av
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from leeward.video.frame import Frame
from leeward.video.tap import Packet

PRE_ROLL = 3.0  # seconds; a copied clip goes back further, to a keyframe
MAX_HELD_BYTES = 32 << 20
STILL_SIDE = 640  # pixels; the longer side of a clip that has to be encoded
STILL_FPS = 10.0


@dataclass(frozen=True, slots=True)
class Still:
    """A small yuv420p picture from a source whose packets cannot be copied."""

    picture: av.VideoFrame
    time: float

    @classmethod
    def of(cls, frame: Frame, time: float, reformatter: VideoReformatter) -> "Still":
        decoded = frame.decoded
        scale = min(1, STILL_SIDE / max(decoded.width, decoded.height))
        width, height = (max(2, round(side * scale / 2) * 2) for side in (decoded.width, decoded.height))
        picture = reformatter.reformat(
            decoded,
            width,
            height,
            "yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        return cls(picture, time)


Sample = Packet | Still


def size_of(sample: Sample) -> int:
    if isinstance(sample, Packet):
        return len(sample.data) + 200  # the objects around it
    return sample.picture.width * sample.picture.height * 3 // 2


def starts_anew(sample: Sample) -> bool:
    """Whether a clip can begin here."""
    return isinstance(sample, Still) or sample.keyframe


def same_stream(first: Sample, second: Sample) -> bool:
    """Whether one clip can hold both."""
    if isinstance(first, Packet) and isinstance(second, Packet):
        return first.coding == second.coding
    if isinstance(first, Still) and isinstance(second, Still):
        return (first.picture.width, first.picture.height) == (second.picture.width, second.picture.height)
    return False


class PreRoll:
    """Runs of samples that each begin with a keyframe, reaching back PRE_ROLL if memory allows."""

    def __init__(self) -> None:
        self._runs: deque[list[Sample]] = deque()
        self._bytes = 0

    def add(self, sample: Sample) -> None:
        runs = self._runs
        if starts_anew(sample):
            if runs and not same_stream(runs[0][0], sample):
                self.clear()
            runs.append([])
        elif not runs:
            return
        runs[-1].append(sample)
        self._bytes += size_of(sample)
        while self._bytes > MAX_HELD_BYTES or (len(runs) > 1 and sample.time - runs[1][0].time >= PRE_ROLL):
            self._bytes -= sum(map(size_of, runs.popleft()))

    def samples(self) -> list[Sample]:
        return [sample for run in self._runs for sample in run]

    def clear(self) -> None:
        self._runs.clear()
        self._bytes = 0
