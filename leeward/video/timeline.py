"""Steady times from a source's timestamps, and playing frames at the pace of those times."""

import time
from collections.abc import Callable, Iterable, Iterator

from leeward.video.frame import Frame

REORDERING = 1.0  # seconds; a timestamp further back than this means that the clock was set
LONGEST_GAP = 10.0  # seconds; likewise for one further ahead
LATEST = 0.5  # seconds; frames that are later than this are not hurried to make up for it


class Timeline:
    """Times that start at 0 and go on through timestamps that are missing, repeated or set anew."""

    def __init__(self, interval: float = 1 / 25, longest_gap: float = LONGEST_GAP) -> None:
        self.interval = interval
        """The step to take where timestamps do not tell."""
        self._longest_gap = longest_gap
        self._latest: float | None = None
        self._offset: float | None = None

    def time(self, stamp: float | None, reordered: bool = False) -> float:
        """Times rise, unless the stamps are `reordered`, as those of packets with B-frames are."""
        latest = -self.interval if self._latest is None else self._latest
        time = latest + self.interval
        if stamp is not None:
            earliest = -max(REORDERING, 8 * self.interval)
            if self._offset is None or not earliest < stamp + self._offset - latest < self._longest_gap:
                self._offset = time - stamp
            stamped = stamp + self._offset
            if stamped > latest or (reordered and stamped < latest):
                time = stamped
        self._latest = max(latest, time)
        return time

    def splice(self) -> None:
        """Have the next timestamp follow on from the last, whatever it is."""
        self._offset = None


def paced(frames: Iterable[Frame], wait: Callable[[float], None], speed: float = 1.0) -> Iterator[Frame]:
    """Hold each frame back until it is due."""
    start = None
    for frame in frames:
        elapsed, now = frame.time / speed, time.monotonic()
        if start is None or now - start > elapsed + LATEST:
            start = now - elapsed
        if start + elapsed > now:
            wait(start + elapsed - now)
        yield frame
