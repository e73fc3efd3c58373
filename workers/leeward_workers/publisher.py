"""The thread that carries every camera's results from its outlet to Redis."""

import threading
import time
from dataclasses import dataclass, field

from leeward.store.connection import StoreError
from leeward.store.leases import Lease
from leeward.store.publishing import Outbox, Publishing
from leeward_workers.camera.run import CameraRun
from leeward_workers.outlet import Outlet

STATUS_SECONDS = 1.0
VIEWER_SECONDS = 0.2  # how soon a new viewer is noticed
GATHER_SECONDS = 0.009  # the least time between rounds, so that a busy worker sends several masks in one
RETRY_SECONDS = 0.25


@dataclass
class Feed:
    """One running camera, as the publisher sees it."""

    lease: Lease
    run: CameraRun
    outlet: Outlet
    outbox: Outbox = field(default_factory=Outbox)
    replaying: bool = False
    status_due: float = 0
    drained: bool = False
    """The camera has stopped and all that it said is in Redis."""


class Publisher(threading.Thread):
    def __init__(self, store: Publishing) -> None:
        super().__init__(name="publisher", daemon=True)
        self.wake = threading.Event()
        self.feeds: tuple[Feed, ...] = ()
        self._store = store
        self._viewers_due = 0.0

    def run(self) -> None:
        began = 0.0
        while True:
            self.wake.wait(VIEWER_SECONDS if self.feeds else None)
            if (pause := began + GATHER_SECONDS - time.monotonic()) > 0:
                time.sleep(pause)
            self.wake.clear()
            began = time.monotonic()
            try:
                self._publish(began)
            except StoreError:  # the worker's main process logs the outage
                for feed in self.feeds:
                    feed.replaying = True
                time.sleep(RETRY_SECONDS)

    def _publish(self, now: float) -> None:
        self._send_masks()
        for feed in self.feeds:
            self._empty(feed, now)
        if now >= self._viewers_due and self.feeds:
            self._viewers_due = now + VIEWER_SECONDS
            watched = self._store.watched()
            for feed in self.feeds:
                feed.outlet.watched = frozenset(watched.get(feed.lease.camera, ()))

    def _send_masks(self) -> None:
        waiting = [
            (feed, feed.outlet.masks.popleft()) for feed in self.feeds for _ in range(len(feed.outlet.masks))
        ]
        if waiting:
            began = time.perf_counter()
            self._store.masks((feed.lease, *mask) for feed, mask in waiting)
            seconds = time.perf_counter() - began
            for feed, _ in waiting:
                feed.outlet.times.add("publish", seconds)

    def _empty(self, feed: Feed, now: float) -> None:
        outlet = feed.outlet
        while outlet.previews:
            self._store.preview(feed.lease, *outlet.previews.popitem())
        finished = feed.run.finished
        if (
            outlet.status_is_due
            or now >= feed.status_due
            or feed.replaying
            or (finished and not feed.drained)
        ):
            outlet.status_is_due = False
            self._send_messages(feed)
            self._send_status(feed)
            feed.status_due, feed.replaying, feed.drained = now + STATUS_SECONDS, False, finished

    def _send_messages(self, feed: Feed) -> None:
        """What an outage left in the outbox goes first, so that its numbers stay as they were."""
        outbox = feed.outbox
        while messages := outbox.messages or feed.outlet.take_messages():
            outbox.messages = messages
            self._store.messages(feed.lease, outbox, feed.replaying)

    def _send_status(self, feed: Feed) -> None:
        status = feed.run.status()
        counters = status.counters.model_copy(update={"messages_dropped": feed.outlet.dropped})
        status = status.model_copy(update={"worker": feed.lease.worker, "counters": counters})
        if not self._store.status(feed.lease, status, feed.outbox.open_event):
            feed.outlet.ended_elsewhere = feed.outbox.open_event
