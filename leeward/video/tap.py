"""What a source tells its reader besides the frames."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Coding:
    """What it takes to put a stream's packets into a file."""

    codec: str
    extradata: bytes | None
    size: tuple[int, int]
    reorder_depth: int
    """How many packets may come ahead of one that is shown before them."""


@dataclass(frozen=True, slots=True)
class Packet:
    """One compressed picture."""

    data: bytes
    time: float
    """When it is shown, on the clock of the source's frames."""
    keyframe: bool
    coding: Coding


class Tap:
    """Called on the reading thread. This one ignores everything, so frames come as fast as they can."""

    def opened(self, codec: str) -> None:
        """The source has video in this codec."""

    def wait(self, seconds: float) -> None:
        """The next frame is not due yet."""

    def decoding(self, time: float, keyframe: bool) -> bool:
        """A packet has been read. False passes over it, and must then hold until a keyframe."""
        return True

    def decoded(self, packet: Packet | None, damaged: bool) -> None:
        """The packet has been dealt with. It is given if it can be copied into an MP4 as it is."""
