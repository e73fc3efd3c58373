"""Notices packets queueing in the network, as they do when decoding cannot keep up."""

TOO_LATE = 2.0  # seconds behind the camera, for as long, before packets are passed over
CAUGHT_UP = 1.0  # seconds behind it
LEAST_GAIN = 0.02  # seconds; passing over a queued packet gains more
BUSY = 0.5  # the share of its time that a decoder must be at work to be the cause
DRIFT = 0.001  # the most that a camera's clock is taken to run slow


class Backlog:
    def __init__(self) -> None:
        self._least_delay = float("inf")
        self._last_arrival = 0.0
        self._late_since: float | None = None
        self._worked = 0.0
        self._skipping_from: float | None = None
        """How late the stream was when skipping began, or at the last keyframe since."""

    def clear(self) -> None:
        """The reader has time to spare, so nothing is queueing."""
        self._least_delay = float("inf")

    def worked(self, seconds: float) -> None:
        self._worked += seconds

    def should_skip(self, source_time: float, arrival: float, keyframe: bool) -> bool:
        """Whether to pass over this packet. Skipping always ends at a keyframe."""
        delay = arrival - source_time
        self._least_delay = min(delay, self._least_delay + DRIFT * (arrival - self._last_arrival))
        self._last_arrival = arrival
        late = delay - self._least_delay
        if self._skipping_from is not None:
            if keyframe and late > self._skipping_from - LEAST_GAIN:  # no queue: the timestamps fell behind
                self._least_delay, self._skipping_from = delay, None
            elif keyframe:
                self._skipping_from = late if late > CAUGHT_UP else None
        elif late < TOO_LATE:
            self._late_since = None
        elif self._late_since is None:
            self._late_since, self._worked = arrival, 0.0
        elif arrival - self._late_since > TOO_LATE:
            if self._worked > BUSY * (arrival - self._late_since):
                self._skipping_from = late
            self._late_since = None
        return self._skipping_from is not None
