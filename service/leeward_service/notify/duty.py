"""Running a notifier on one API replica at a time."""

import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import anyio

from leeward.store.connection import AsyncClient, StoreError
from leeward.store.duties import DutyLease

TERM = 5.0  # seconds until a silent replica's duty passes to another
RENEWAL_INTERVAL = 1.0  # seconds
PARTING = 0.5  # seconds that each last word to a server may delay a shutdown

log = logging.getLogger(__name__)


class Duty:
    def __init__(self, client: AsyncClient, name: str) -> None:
        self.taken = False
        """Whether another replica had it when Redis last answered."""
        self._name = name
        self._lease = DutyLease(client, name)
        self._until = 0.0

    async def perform(self, work: Callable[[], Awaitable[float | None]]) -> None:
        """Run `work` whenever this replica has the duty, until cancelled.

        `work` is cancelled when the duty is lost. It may give the duty up, by returning the seconds for
        which to leave it to others.
        """
        while True:
            await self._renew()
            rest = await self._serve(work) if self._held else None
            await anyio.sleep(rest or RENEWAL_INTERVAL)

    async def confirm(self) -> None:
        """Call before telling anyone anything: a replica that was paused past its term stops here."""
        if not self._held:
            await anyio.sleep_forever()

    @property
    def _held(self) -> bool:
        return time.monotonic() < self._until

    async def _serve(self, work: Callable[[], Awaitable[float | None]]) -> float | None:
        rest = None
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._keep, tasks.cancel_scope)
                rest = await work()
                tasks.cancel_scope.cancel()
        except Exception:
            log.exception("The %s notifier failed, and starts again", self._name)
            rest = TERM
        finally:
            self._until = 0.0
            with anyio.move_on_after(PARTING, shield=True), suppress(StoreError):
                await self._lease.release()
        return rest

    async def _keep(self, work: anyio.CancelScope) -> None:
        """After any gap in the lease, another replica may have acted, so the work must start afresh."""
        while await self._renew():
            await anyio.sleep(RENEWAL_INTERVAL)
        work.cancel()

    async def _renew(self) -> bool:
        """Whether the duty has been held without a gap. A Redis outage shorter than the term makes none."""
        asked, until = time.monotonic(), self._until
        with suppress(StoreError):
            self.taken = not await self._lease.hold(TERM)
            self._until = 0.0 if self.taken else asked + TERM
        return time.monotonic() < min(until, self._until)
