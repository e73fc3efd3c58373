"""When a frame was taken, whether it is wanted, and when to try again."""

import random
import time

LEEWAY = 1.0  # seconds that a source's clock may be ahead of or behind its frames' arrival
FIRST_RETRY = 0.25  # seconds
SLOWEST_RETRY = 5.0
SETTLED_AFTER = 10.0  # seconds without a failure, after which retries are quick again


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
