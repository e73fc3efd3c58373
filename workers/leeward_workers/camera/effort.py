"""What a camera's threads cost, and whether one of them hangs. Compiling kernels counts as neither."""

import threading
import time
from typing import Any

from numba.core import event

STUCK_AFTER = 30.0  # seconds inside one call that should take milliseconds


class _Thread(threading.local):
    charged = 0.0
    """The CPU time of this thread that has been accounted for."""
    effort: "Effort | None" = None
    depth = 0
    paused_at = 0.0


_thread = _Thread()


class Effort:
    def __init__(self) -> None:
        self.cpu_seconds = 0.0
        self.compiling = False
        self._calls: dict[int, float] = {}

    @property
    def stuck(self) -> bool:
        oldest = min(self._calls.copy().values(), default=None)
        return oldest is not None and not self.compiling and time.monotonic() - oldest > STUCK_AFTER

    def begin(self) -> float:
        """This thread starts a call that must not hang. Returns the time."""
        _thread.effort = self
        now = self._calls[threading.get_ident()] = time.monotonic()
        return now

    def end(self) -> float:
        """Returns the seconds since `begin`."""
        now = time.monotonic()
        return now - self._calls.pop(threading.get_ident(), now)

    def charge(self) -> None:
        """Add the CPU that this thread has used since it was last charged."""
        used, _thread.charged = _thread.charged, time.thread_time()
        self.cpu_seconds += _thread.charged - used

    def pause(self) -> None:
        """This thread starts loading or compiling code. Pauses nest."""
        _thread.depth += 1
        if _thread.depth == 1:
            self.compiling, _thread.paused_at = True, time.thread_time()

    def resume(self) -> None:
        _thread.depth -= 1
        if not _thread.depth:
            _thread.charged += time.thread_time() - _thread.paused_at
            if threading.get_ident() in self._calls:
                self.begin()
            self.compiling = False


class _CompilerListener(event.Listener):
    """Numba calls it on the thread that compiles, or that waits for another to."""

    def on_start(self, _: Any) -> None:
        if _thread.effort:
            _thread.effort.pause()

    def on_end(self, _: Any) -> None:
        if _thread.effort:
            _thread.effort.resume()


event.register("numba:compiler_lock", _CompilerListener())
