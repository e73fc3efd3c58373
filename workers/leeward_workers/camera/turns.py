"""A process's cameras analyse one at a time.

An analysis gives up Python's interpreter lock for each of its many short kernels. Two at once hand it back and
forth every time, which costs more CPU than the second core gains.
"""

import threading
import time
from math import inf

BRIEF = 0.008  # seconds of CPU; a longer analysis is mostly kernels, and would keep the others waiting
PATIENCE = 0.1  # seconds; whoever keeps the turn longer is compiling or hangs, and is not waited for


class Turn:
    """One camera's, to be entered for each frame."""

    _lock = threading.Lock()
    _overdue_at = inf

    def __init__(self) -> None:
        self._usual = 0.0

    def __enter__(self) -> None:
        waits = self._usual < BRIEF and time.monotonic() < Turn._overdue_at
        self._taken = waits and Turn._lock.acquire(timeout=PATIENCE)
        if self._taken:
            Turn._overdue_at = time.monotonic() + PATIENCE
        self._began = time.thread_time()

    def __exit__(self, *_: object) -> None:
        self._usual += (min(time.thread_time() - self._began, 4 * BRIEF) - self._usual) / 8
        if self._taken:
            Turn._overdue_at = inf
            Turn._lock.release()
