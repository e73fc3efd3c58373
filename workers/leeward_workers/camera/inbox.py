"""Between a camera's reading thread and its analysing one."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import NamedTuple

from leeward.video.frame import Frame


@dataclass(slots=True)
class Tally:
    """The status's counters as plain slots: two threads add to them, and a model's setter is not atomic."""

    frames_decoded: int = 0
    frames_analysed: int = 0
    frames_unchanged: int = 0
    frames_skipped: int = 0
    packets_damaged: int = 0
    reconnects: int = 0
    previews_encoded: int = 0


class Arrival(NamedTuple):
    frame: Frame
    time: float
    """For the analysis: epoch seconds that never run backwards."""
    wall_time: float
    """When it was decoded, by the system's clock."""


class Inbox:
    """Holds the newest frame only, so lag cannot build up."""

    def __init__(self) -> None:
        self._slot: deque[Arrival] = deque(maxlen=1)
        self._bell: SimpleQueue[None] = SimpleQueue()

    def put(self, arrival: Arrival) -> bool:
        """Returns whether it overtook a frame that was still waiting."""
        overtaken = self.take() is not None
        self._slot.append(arrival)
        self.ring()
        return overtaken

    def take(self) -> Arrival | None:
        try:
            return self._slot.pop()
        except IndexError:
            return None

    def ring(self) -> None:
        """Wake the thread that waits."""
        if self._bell.empty():
            self._bell.put(None)

    def wait(self, seconds: float) -> None:
        with suppress(Empty):
            self._bell.get(timeout=seconds)
