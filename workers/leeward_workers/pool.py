"""A pool: the child process in which a worker's cameras run, each on its own threads.

Streams are decoded only here, so one that crashes or hangs the process costs the worker no lease.
"""

import contextlib
import faulthandler
import gc
import os
import signal
import sys
import threading
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection

import cv2

from leeward import logs
from leeward.schema.detection import Detection
from leeward.store.connection import connect
from leeward.store.publishing import Publishing
from leeward_workers.camera.run import CameraRun
from leeward_workers.config import WorkerConfig
from leeward_workers.load import LoadMeter
from leeward_workers.orders import Assignment, CameraReport, Latencies, Orders, Report, total
from leeward_workers.outlet import Outlet
from leeward_workers.publisher import Feed, Publisher
from leeward_workers.warm_up import warm_up

REPORT_SECONDS = 1.0
STOPPING_POLL_SECONDS = 0.02
EXIT_SECONDS = 1.5  # to end events and close clips once the worker has gone


@dataclass
class _Slot:
    feed: Feed
    meter: LoadMeter
    stopping: bool = False


class Pool:
    def __init__(self, config: WorkerConfig) -> None:
        self._config = config
        self._slots: dict[str, _Slot] = {}
        self._past_latencies: Latencies = {}
        self._publisher = Publisher(Publishing(connect(config.redis_url)))
        self._publisher.start()

    def serve(self, worker: Connection) -> None:
        """Follow orders until the worker hangs up or dies."""
        orders, report, due = Orders(0, {}, {}), Report(-1), 0.0
        with contextlib.suppress(EOFError, OSError):
            while self._publisher.is_alive():
                self._follow(orders)
                changed = report.orders != orders.number or set(report.cameras) != set(self._slots)
                if changed or time.monotonic() >= due:
                    worker.send(report := self._report(orders.number))
                    due = time.monotonic() + REPORT_SECONDS
                stopping = any(slot.stopping for slot in self._slots.values())
                if worker.poll(STOPPING_POLL_SECONDS if stopping else REPORT_SECONDS):
                    orders = worker.recv()
        deadline = time.monotonic() + EXIT_SECONDS
        while self._slots and time.monotonic() < deadline:
            self._follow(Orders(0, {}, {}))
            time.sleep(STOPPING_POLL_SECONDS)

    def _follow(self, orders: Orders) -> None:
        for camera, slot in list(self._slots.items()):
            wanted, feed = orders.cameras.get(camera), slot.feed
            if feed.drained:
                self._past_latencies = total([self._past_latencies, feed.outlet.times.latencies()])
                del self._slots[camera]
            elif slot.stopping:
                self._publisher.wake.set()
            elif wanted is None or wanted.lease.token != feed.lease.token:
                slot.stopping = True
                feed.run.stop(orders.reasons.get(camera, "its worker stopped"))
            elif wanted.lease != feed.lease:
                feed.lease = wanted.lease
                feed.run.update(wanted.registration)
        for camera in orders.cameras.keys() - self._slots.keys():
            self._slots[camera] = self._start(orders.cameras[camera])
            self._publisher.feeds += (self._slots[camera].feed,)
            self._publisher.wake.set()
        self._publisher.feeds = tuple(slot.feed for slot in self._slots.values())

    def _start(self, assignment: Assignment) -> _Slot:
        outlet = Outlet(self._publisher.wake)
        run = CameraRun(assignment.registration, outlet, self._config.media_dir, self._config.recordings_dir)
        run.start()
        return _Slot(Feed(assignment.lease, run, outlet), LoadMeter(time.monotonic()))

    def _report(self, number: int) -> Report:
        now = time.monotonic()
        cameras = {
            camera: CameraReport(
                cores=slot.meter.read(slot.feed.run.cpu_seconds, now),
                motion=slot.feed.outbox.open_event is not None,
                stuck=slot.feed.run.stuck,
            )
            for camera, slot in self._slots.items()
        }
        running = [slot.feed.outlet.times.latencies() for slot in self._slots.values()]
        return Report(number, cameras, total([self._past_latencies, *running]))


def _prepare() -> None:
    warm_up(Detection())
    gc.collect()
    gc.freeze()  # or each full collection walks all of Numba's objects while every camera waits


def main() -> None:
    for number in signal.SIGINT, signal.SIGTERM:  # sent to the whole group, they are the worker's to act on
        signal.signal(number, signal.SIG_IGN)
    if sys.platform == "linux":  # a woken thread then lets the running one finish, and its caches stay warm
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    faulthandler.enable(all_threads=False)
    worker = Connection(int(sys.argv[1]))
    config: WorkerConfig = worker.recv()
    logs.configure(config.log_level)
    cv2.setNumThreads(1)
    threading.Thread(target=_prepare, name="warm-up", daemon=True).start()
    Pool(config).serve(worker)
    os._exit(0)  # threads may be deep in a read or a compile, where an orderly exit would wait or crash


if __name__ == "__main__":
    main()
