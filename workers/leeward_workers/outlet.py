"""Where a camera leaves its results. Nothing here blocks, so Redis can never hold up detection."""

import threading
from bisect import bisect_left
from collections import deque
from typing import get_args

from leeward.schema.message import Message
from leeward.schema.status import PreviewKind
from leeward.schema.worker import LATENCY_BOUNDS, Latency, Stage

MAX_WAITING_MESSAGES = 2000
MAX_WAITING_MASKS = 25


class StageTimes:
    """One camera's latency histograms. Each stage is timed by one thread only."""

    def __init__(self) -> None:
        self.counts = {stage: [0] * (len(LATENCY_BOUNDS) + 1) for stage in get_args(Stage)}
        self.seconds = dict.fromkeys(get_args(Stage), 0.0)

    def add(self, stage: Stage, seconds: float) -> None:
        self.counts[stage][bisect_left(LATENCY_BOUNDS, seconds)] += 1
        self.seconds[stage] += seconds

    def latencies(self) -> dict[Stage, Latency]:
        return {
            stage: Latency(counts=tuple(counts), seconds=self.seconds[stage])
            for stage, counts in self.counts.items()
        }


class Outlet:
    """Filled by a camera's threads and emptied by the publisher's."""

    def __init__(self, wake: threading.Event) -> None:
        self.watched: frozenset[PreviewKind] = frozenset()
        """The previews that someone is looking at."""
        self.ended_elsewhere: str | None = None
        """An event that was ended for this camera while it was out of touch."""
        self.times = StageTimes()
        self.masks: deque[tuple[bytes, int, float]] = deque(maxlen=MAX_WAITING_MASKS)
        self.previews: dict[PreviewKind, bytes] = {}
        self.status_is_due = True
        self.dropped = 0
        self._messages: list[Message] = []
        self._lock = threading.Lock()
        self._wake = wake

    def mask(self, png: bytes, seq: int, time: float) -> None:
        """`time` is when the frame arrived, in seconds since the epoch."""
        self.masks.append((png, seq, time))
        self._wake.set()

    def preview(self, kind: PreviewKind, jpeg: bytes) -> None:
        self.previews[kind] = jpeg
        self._wake.set()

    def message(self, message: Message) -> None:
        with self._lock:
            self._messages.append(message)
            if len(self._messages) > MAX_WAITING_MESSAGES:
                self._make_room()
        self.status_changed()

    def status_changed(self) -> None:
        """Have the status read now, not at the next second."""
        self.status_is_due = True
        self._wake.set()

    def take_messages(self) -> list[Message]:
        with self._lock:
            messages, self._messages = self._messages, []
        return messages

    def _make_room(self) -> None:
        """Updates go first, then the oldest messages. The store drops an end whose start it never saw."""
        kept = [message for message in self._messages if message.type != "motion.updated"]
        kept = kept[-MAX_WAITING_MESSAGES * 9 // 10 :]
        self.dropped += len(self._messages) - len(kept)
        self._messages = kept
