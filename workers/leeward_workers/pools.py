"""A worker's pool processes: starting them, replacing those that fail, and giving each its cameras."""

import logging
import threading

from leeward_workers.config import WorkerConfig
from leeward_workers.isolation import SHARED, Isolation
from leeward_workers.orders import Assignment, CameraReport, Latencies, total
from leeward_workers.pool_process import PoolProcess

log = logging.getLogger(__name__)


class Pools:
    def __init__(self, config: WorkerConfig, wake: threading.Event) -> None:
        self._config, self._wake = config, wake
        self._processes: dict[int, PoolProcess] = {}
        self._isolation = Isolation()
        self._past_latencies: Latencies = {}

    def runs(self, camera: str) -> bool:
        """Whether it may still publish."""
        return any(camera in process.cameras for process in self._processes.values())

    def is_suspect(self, camera: str) -> bool:
        return self._isolation.group(camera) != SHARED

    def is_paused(self, camera: str, now: float) -> bool:
        return self._isolation.paused(self._isolation.group(camera), now)

    def reports(self) -> dict[str, CameraReport]:
        return {
            camera: report
            for process in self._processes.values()
            for camera, report in process.report.cameras.items()
        }

    def latencies(self) -> Latencies:
        return total(
            [self._past_latencies, *(process.report.latencies for process in self._processes.values())]
        )

    def bury_failed(self, watched_seconds: float, now: float) -> set[str]:
        """Returns the cameras that went down with them."""
        lost: set[str] = set()
        for group, process in list(self._processes.items()):
            if failure := process.failure(watched_seconds):
                cameras = process.cameras
                stuck = [camera for camera, report in process.report.cameras.items() if report.stuck]
                log.error("The process running %s %s", ", ".join(sorted(cameras)) or "no camera", failure)
                self._isolation.failed(group, cameras, stuck, now)
                self._close(group)
                lost |= cameras
        return lost

    def assign(self, wanted: dict[str, Assignment], reasons: dict[str, str], now: float) -> None:
        """Run exactly these. A camera that changes process starts only once the old one has let go."""
        self._isolation.forgive(wanted, now)
        running = {camera: group for group, process in self._processes.items() for camera in process.cameras}
        groups: dict[int, dict[str, Assignment]] = {group: {} for group in (SHARED, *self._processes)}
        for camera, assignment in wanted.items():
            group = self._isolation.group(camera)
            if running.get(camera, group) == group:
                groups.setdefault(group, {})[camera] = assignment
        for group, cameras in groups.items():
            if group not in self._processes:
                if self._isolation.paused(group, now):
                    continue
                self._processes[group] = PoolProcess(self._config, self._wake)
            self._processes[group].order(cameras, reasons)
            if group != SHARED and not self._processes[group].cameras:
                self._close(group)

    def close(self) -> None:
        for group in list(self._processes):
            self._close(group)

    def _close(self, group: int) -> None:
        process = self._processes.pop(group)
        process.close()
        self._past_latencies = total([self._past_latencies, process.report.latencies])
