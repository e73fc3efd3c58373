"""A worker's main process: it holds the leases, and leaves all decoding and compiling to its pools."""

import contextlib
import logging
import os
import secrets
import threading
import time
from dataclasses import dataclass

from leeward.schema.camera import Camera
from leeward.schema.status import Status
from leeward.schema.worker import Worker
from leeward.store.connection import Client, StoreError
from leeward.store.leases import Lease, Leases
from leeward.store.publishing import Publishing
from leeward_workers import placement
from leeward_workers.config import WorkerConfig
from leeward_workers.orders import Assignment
from leeward_workers.pools import Pools
from leeward_workers.probing import Prober

log = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
SURVEY_SECONDS = 2.0
MOVE_PATIENCE_SECONDS = 10.0  # how long a move waits for a camera with no motion
LEAVE_SECONDS = 2.0  # for cameras to end their events and close their clips


@dataclass
class _Held:
    assignment: Assignment
    cost: float
    giving_up: str | None = None
    """Why, once it is."""

    @property
    def camera(self) -> Camera:
        return self.assignment.registration.camera


class WorkerProcess:
    def __init__(self, config: WorkerConfig, client: Client) -> None:
        self.id = f"{config.node}-{secrets.token_hex(3)}"
        self._config = config
        self._leases, self._publishing = Leases(client), Publishing(client)
        self._wake = threading.Event()
        self._pools = Pools(config, self._wake)
        self._prober = Prober(self._leases, config.media_dir)
        self._held: dict[str, _Held] = {}
        self._vacancies = -1
        self._survey_due = self._even_at = self._watched_at = time.monotonic()
        self._leave_by: float | None = None
        self._outage = False

    def leave(self) -> None:
        """Hand the cameras over and return from `run`. Safe in a signal handler."""
        self._leave_by = self._leave_by or time.monotonic() + LEAVE_SECONDS

    def run(self) -> None:
        log.info("Worker %s is ready", self.id)
        try:
            while not self._leave_by or (self._held and time.monotonic() < self._leave_by):
                self._wake.clear()
                self._beat(time.monotonic())
                self._wake.wait(BEAT_SECONDS)
        finally:
            self._pools.close()
            if not self._outage:
                with contextlib.suppress(StoreError):
                    self._leases.retire(self.id)

    def _beat(self, now: float) -> None:
        crashed = self._pools.bury_failed(min(now - self._watched_at, 2 * BEAT_SECONDS), now)
        self._watched_at = now
        try:
            self._renew(now)
            self._report_crashes(crashed, now)
            self._release(now)
        except StoreError as error:
            if not self._outage:
                log.warning("Redis is away; detection goes on and events wait (%s)", error)
            self._outage = True
        else:
            if self._outage:
                log.info("Redis is back")
            self._outage = False
        reasons = {camera: why for camera, held in self._held.items() if (why := self._why_give_up(held))}
        wanted = {camera: held.assignment for camera, held in self._held.items() if camera not in reasons}
        self._pools.assign(wanted, reasons, now)
        if self._config.health_file:
            self._config.health_file.touch()

    def _renew(self, now: float) -> None:
        """Tell Redis that we live, learn what we hold, and take or give up cameras if it is time to look."""
        due = now >= self._survey_due
        for camera, report in self._pools.reports().items():
            if report.cores is not None and camera in self._held:
                self._held[camera].cost = report.cores
        costs = {camera: round(held.cost, 4) for camera, held in self._held.items()} if due else {}
        beat = self._leases.heartbeat(self._describe(), costs, self._pools.latencies() if due else None)
        if beat.probe:
            self._prober.start(beat.probe)
        self._held = {camera: held for camera, lease in beat.held.items() if (held := self._hold(lease))}
        if (due or beat.vacancies != self._vacancies) and not self._leave_by:
            self._place(now)
            self._vacancies = beat.vacancies

    def _hold(self, lease: Lease) -> _Held | None:
        held = self._held.get(lease.camera)
        if held and held.assignment.lease == lease:
            return held
        if registration := self._leases.registration(lease.camera):
            return _Held(
                Assignment(lease, registration), held.cost if held else self._leases.cost(lease.camera)
            )
        return None

    def _place(self, now: float) -> None:
        workers, waiting = self._leases.survey()
        me, others = self._describe(), [worker for worker in workers if worker.id != self.id]
        self._survey_due = now + SURVEY_SECONDS
        if mine := placement.share(me, others, waiting):
            for _, cost in mine:
                me = me.taking(cost)
            self._leases.claim(me, [camera.id for camera, _ in mine])
            self._survey_due = now
            self._wake.set()
        elif not any(self._why_give_up(held) for held in self._held.values()):
            self._even_out(me, others, now)

    def _even_out(self, me: Worker, others: list[Worker], now: float) -> None:
        """A suspect stays: it would crash the next worker's shared process too."""
        movable = [
            (held.camera, held.cost) for name, held in self._held.items() if not self._pools.is_suspect(name)
        ]
        surplus, reports = placement.surplus(me, others, movable), self._pools.reports()
        if not surplus:
            self._even_at = now
        elif now - self._even_at < MOVE_PATIENCE_SECONDS:
            surplus = [camera for camera in surplus if camera in reports and not reports[camera].motion]
        if surplus:
            log.info("Giving up camera %s to even out the load", surplus[0])
            self._held[surplus[0]].giving_up = "it moved to another worker"

    def _why_give_up(self, held: _Held) -> str | None:
        if self._leave_by:
            return "its worker stopped"
        if not held.camera.enabled:
            return "the camera was disabled"
        if held.camera.node not in (None, self._config.node):
            return "it moved to another worker"
        return held.giving_up

    def _release(self, now: float) -> None:
        for camera, held in list(self._held.items()):
            if self._why_give_up(held) and not self._pools.runs(camera):
                del self._held[camera]
                self._leases.release(self._describe(), held.assignment.lease)
                self._wake.set()

    def _report_crashes(self, crashed: set[str], now: float) -> None:
        for camera in crashed & self._held.keys():
            status = Status(state="connecting", worker=self.id)
            if self._pools.is_paused(camera, now):
                error = "its stream crashes or hangs the decoder, so it runs apart from other cameras"
                status = Status(state="offline", worker=self.id, error=error)
            self._publishing.status(self._held[camera].assignment.lease, status, None)

    def _describe(self) -> Worker:
        return Worker(
            id=self.id,
            node=self._config.node,
            pid=os.getpid(),
            cameras=len(self._held),
            max_cameras=self._config.max_cameras,
            load=round(sum(held.cost for held in self._held.values()), 4),
            capacity=self._config.cores,
            leaving=bool(self._leave_by),
        )
