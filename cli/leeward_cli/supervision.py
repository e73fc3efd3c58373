"""Child processes that are restarted when they die, and that die with us however we do."""

import contextlib
import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence

log = logging.getLogger(__name__)

# The shell becomes the program, and leaves behind a watcher that ends it when our end of its input closes.
TETHER = 'exec 3<&0; (read _ <&3; kill $$; kill -CONT $$) 2>/dev/null & exec "$@" </dev/null 3<&-'
MAX_PAUSE_SECONDS = 30.0
STOP_SECONDS = 10.0


class Child:
    """Runs in a session of its own, so that Ctrl-C reaches only us and we choose the order of stopping."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        env: Mapping[str, str] | None = None,
        keep: Sequence[int] = (),
    ) -> None:
        self._name, self._command, self._keep = name, command, keep
        self._env = {**os.environ, **(env or {})}
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._process = self._spawn()
        self.deaths = 0
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def ask_to_stop(self) -> None:
        with self._lock:
            self._stopping.set()
            self._process.terminate()

    def stop(self) -> None:
        self.ask_to_stop()
        self._watcher.join(STOP_SECONDS)
        self._process.kill()
        self._watcher.join()

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["/bin/sh", "-c", TETHER, self._name, *self._command],
            stdin=subprocess.PIPE,
            env=self._env,
            pass_fds=self._keep,
            start_new_session=True,
        )

    def _watch(self) -> None:
        pause = 0.0
        while True:
            started = time.monotonic()
            code = self._process.wait()
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # the watcher, and whatever else it left
            if self._process.stdin:
                self._process.stdin.close()
            if self._stopping.is_set():
                return
            self.deaths += 1
            log.error("%s ended with status %s; starting it again", self._name, code)
            short_lived = time.monotonic() - started < MAX_PAUSE_SECONDS
            pause = min(2 * pause + 0.1, MAX_PAUSE_SECONDS) if short_lived else 0.0
            self._stopping.wait(pause)
            with self._lock:
                if self._stopping.is_set():
                    return
                self._process = self._spawn()
