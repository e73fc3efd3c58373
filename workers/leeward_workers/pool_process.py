"""A worker's handle on one pool process. Nothing here can block on a pool that hangs."""

import contextlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pipe

from leeward_workers.config import WorkerConfig
from leeward_workers.orders import Assignment, Orders, Report

# Cameras are the unit of parallel work, and each of malloc's arenas keeps its own freed memory.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
STARTING_SECONDS = 120.0
SILENT_SECONDS = 6.0


class PoolProcess:
    def __init__(self, config: WorkerConfig, wake: threading.Event) -> None:
        self.report = Report()
        self.orders = Orders(0, {}, {})
        self._ordered: set[str] = set()
        self._patience = STARTING_SECONDS
        self._wake = wake
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "leeward_workers.pool", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={**ENVIRONMENT, **os.environ},
            )
        self._sender = ThreadPoolExecutor(1)
        self._sender.submit(self._pipe.send, config)
        self._receiver = threading.Thread(target=self._receive, daemon=True)
        self._receiver.start()

    @property
    def cameras(self) -> set[str]:
        """All that it runs, is about to run or has not finished stopping."""
        report = self.report
        if report.orders == self.orders.number:
            self._ordered = set(self.orders.cameras)
        return self._ordered | report.cameras.keys()

    def order(self, cameras: dict[str, Assignment], reasons: dict[str, str]) -> None:
        if _leases(cameras) != _leases(self.orders.cameras):
            self._ordered |= cameras.keys()
            self.orders = Orders(self.orders.number + 1, cameras, reasons)
            self._sender.submit(self._pipe.send, self.orders)

    def failure(self, watched_seconds: float) -> str | None:
        """How it has failed, if it has. Silence counts only while the worker itself was running to hear."""
        if (code := self._process.poll()) is not None:
            return f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"
        self._patience -= watched_seconds
        if self._patience < 0 or any(camera.stuck for camera in self.report.cameras.values()):
            return "hung"
        return None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.join()
        self._pipe.close()

    def _receive(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                before, self.report = self.report, self._pipe.recv()
                self._patience = SILENT_SECONDS
                if before.orders != self.report.orders or before.cameras.keys() != self.report.cameras.keys():
                    self._wake.set()


def _leases(cameras: dict[str, Assignment]) -> set[object]:
    return {assignment.lease for assignment in cameras.values()}
