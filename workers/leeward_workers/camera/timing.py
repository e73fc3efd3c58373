"""When a frame was taken, whether it is wanted, and when to try again."""

import random
import time

LEEWAY = 1.0  # seconds that a source's clock may be ahead of or behind its frames' arrival
FIRST_RETRY = 0.25  # seconds
SLOWEST_RETRY = 5.0
SETTLED_AFTER = 10.0  # seconds without a failure, after which retries are quick again
BACKLOG = 2.0  # seconds behind the camera, for as long, before packets are passed over
DRIFT = 0.001  # the most that a camera's clock is taken to run slow


class Clock:
    """Epoch seconds that rise as the source's do, held near the time of arrival.

    It follows the monotonic clock, so setting the system's clock does not disturb an analysis.
    """

    def __init__(self) -> None:
        self._epoch = time.time() - time.monotonic()
        self._last: tuple[float, float, float] | None = None

    def time(self, source_time: float, arrival: float) -> float:
        now = arrival
        if self._last:
            last, last_source_time, last_arrival = self._last
            step, waited = source_time - last_source_time, arrival - last_arrival
            if not 0 < step < waited + 2 * LEEWAY:
                step = waited
            now = max(last + 1e-4, min(max(last + step, arrival - LEEWAY), arrival + LEEWAY))
        self._last = now, source_time, arrival
        return self._epoch + now


class RateLimit:
    """Lets through `fps` frames a second, evenly, and all of a source that has no more despite jitter."""

    def __init__(self) -> None:
        self._credit = 0.0
        self._last = -float("inf")

    def allows(self, time: float, fps: float) -> bool:
        self._credit = min(1.9, self._credit + (time - self._last) * fps)
        self._last = time
        if self._credit < 1:
            return False
        self._credit -= 1
        return True


class Backoff:
    def __init__(self) -> None:
        self._delay = 0.0
        self._retried = -float("inf")

    def delay(self) -> float:
        """Seconds to wait after a failure, scattered so that cameras that failed together part."""
        now = time.monotonic()
        settled = now - self._retried > SETTLED_AFTER
        self._delay = FIRST_RETRY if settled else min(2 * self._delay, SLOWEST_RETRY)
        self._retried = now + self._delay
        return self._delay * random.uniform(0.7, 1)


class Backlog:
    """Notices packets queueing in the network, as they do when decoding cannot keep up."""

    def __init__(self) -> None:
        self._least_delay = float("inf")
        self._last_arrival = 0.0
        self._late_since: float | None = None
        self._patience = BACKLOG
        self._skipped_at: float | None = None

    def clear(self) -> None:
        """The reader has time to spare, so nothing is queueing."""
        self._least_delay = float("inf")

    def should_skip(self, source_time: float, arrival: float, keyframe: bool) -> bool:
        """Whether to pass over packets from this one to the next keyframe."""
        delay = arrival - source_time
        self._least_delay = min(delay, self._least_delay + DRIFT * (arrival - self._last_arrival))
        self._last_arrival = arrival
        late = delay - self._least_delay
        if self._skipped_at is not None:
            if not keyframe:
                return True
            if late >= self._skipped_at:  # there was no queue: the camera's timestamps run slow
                self._least_delay, self._patience, late = delay, 2 * self._patience, 0
            self._skipped_at = late if late > LEEWAY else None
            self._late_since = None
        elif late < self._patience:
            self._late_since = None
        elif self._late_since is None:
            self._late_since = arrival
        elif arrival - self._late_since > BACKLOG:
            self._skipped_at = late
        return self._skipped_at is not None
