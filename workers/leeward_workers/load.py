"""A camera's use of the CPU, smoothed enough to place it by."""

SETTLING_SECONDS = 2.0  # connecting and the first frames are not typical
AVERAGE_SECONDS = 30.0
MIN_CORES = 0.004  # even an offline camera takes a place


class LoadMeter:
    def __init__(self, now: float) -> None:
        self.cores: float | None = None
        self._settled = now + SETTLING_SECONDS
        self._last: tuple[float, float] | None = None
        self._weight = 0.0

    def read(self, cpu_seconds: float, now: float) -> float | None:
        """Take the CPU time used so far, and return the recent average in cores."""
        if self._last is None:
            self._last = (cpu_seconds, now) if now >= self._settled else None
        elif (elapsed := now - self._last[1]) >= 1:
            self._weight = min(self._weight + elapsed, max(AVERAGE_SECONDS, elapsed))
            average, latest = self.cores or 0, (cpu_seconds - self._last[0]) / elapsed
            self.cores = max(MIN_CORES, average + (latest - average) * elapsed / self._weight)
            self._last = cpu_seconds, now
        return self.cores
